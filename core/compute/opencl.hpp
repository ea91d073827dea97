#pragma once

// The OpenCL objects behind our handles. Only core/compute and render/interop include this.

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <string_view>
#include <vector>

#include <CL/opencl.hpp>

#include "core/compute/device.hpp"

namespace voxwright {

struct Buffer::Native {
    cl::Buffer memory;
    std::int64_t bytes = 0;
};

struct Device::Native {
    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
};

/// The usable devices of all platforms, in the order of `list_devices`.
std::vector<cl::Device> opencl_devices();

/// Whether `status` means that an allocation failed, on the device or on the host.
bool is_out_of_memory(cl_int status);

/// Throws an `Error` or `OutOfMemory` unless `status` is success. `action` completes "The device failed to ...".
void check_opencl(cl_int status, std::string_view action);

}  // namespace voxwright
