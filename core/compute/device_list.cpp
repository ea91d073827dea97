#include "core/compute/device_list.hpp"

#include <algorithm>

#include "core/compute/opencl.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright {

std::vector<DeviceInfo> list_devices() {
    std::vector<DeviceInfo> list;
    for (const cl::Device& device : opencl_devices()) {
        list.push_back({
            .index = static_cast<int>(list.size()),
            .name = device.getInfo<CL_DEVICE_NAME>(),
            .platform = cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
            .driver = device.getInfo<CL_DRIVER_VERSION>(),
            .is_gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0,
            .has_double = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0,
            .can_round_correctly =
                (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
            .compute_units = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
            .local_memory_bytes = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()),
            .memory_bytes = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()),
            .largest_buffer_bytes = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()),
        });
    }
    if (list.empty()) {
        throw Error(
            "No OpenCL device was found; install your GPU's OpenCL driver (such as nvidia-opencl-icd), or "
            "pocl-opencl-icd to compute on the CPU.");
    }
    return list;
}

std::vector<DeviceInfo> choose_devices(std::string_view choice) {
    const auto number = parse_number(choice);
    if (!number && !choice.empty() && choice != "gpu" && choice != "cpu") {
        throw UsageError("The device must be a number, gpu or cpu, not '{}'.", choice);
    }
    std::vector<DeviceInfo> devices = list_devices();
    std::erase_if(devices, [&](const DeviceInfo& device) {
        if (number) return device.index != *number;
        return !choice.empty() && device.is_gpu != (choice == "gpu");
    });
    if (devices.empty()) {
        throw Error("There is no OpenCL device '{}'; 'voxwright-cli devices' lists those that are installed.", choice);
    }
    std::ranges::stable_sort(devices, std::greater{},
                             [](const DeviceInfo& device) { return std::pair(device.is_gpu, device.compute_units); });
    return devices;
}

}  // namespace voxwright
