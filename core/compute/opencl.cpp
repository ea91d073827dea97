#include "core/compute/opencl.hpp"

#include "core/compute/pocl_cache.hpp"
#include "core/error.hpp"

namespace voxwright {

namespace {

std::vector<cl::Device> search_platforms() {
    // The first platform can be PoCL on a machine with a GPU, so all are searched. A failure means there are none.
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    std::vector<cl::Device> usable;
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        for (const cl::Device& device : devices) {
            if (device.getInfo<CL_DEVICE_AVAILABLE>() == CL_TRUE) usable.push_back(device);
        }
    }
    return usable;
}

}  // namespace

std::vector<cl::Device> opencl_devices() {
    // PoCL initialises during the first platform query, and keeps the cache folder that is set at that time.
    static const PoclCache cache(search_platforms);
    return search_platforms();
}

bool is_out_of_memory(cl_int status) {
    return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
}

void check_opencl(cl_int status, std::string_view action) {
    if (status == CL_SUCCESS) return;
    if (is_out_of_memory(status)) {
        throw OutOfMemory("The device has too little free memory to {}; close other programs or choose another device.",
                          action);
    }
    throw Error("The device failed to {} (OpenCL error {}).", action, status);
}

}  // namespace voxwright
