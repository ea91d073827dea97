#include "core/compute/device_list.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "core/compute/opencl.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

std::uint64_t card_of(const cl::Device& device) {
    if (device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_device_uuid") == std::string::npos) return 0;
    std::array<char, CL_UUID_SIZE_KHR> uuid{};
    if (clGetDeviceInfo(device(), CL_DEVICE_UUID_KHR, uuid.size(), uuid.data(), nullptr) != CL_SUCCESS) return 0;
    return std::hash<std::string_view>{}({uuid.data(), uuid.size()});
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
    std::vector<DeviceInfo> list;
    for (const cl::Device& device : opencl_devices()) {
        const bool is_gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
        list.push_back({
            .index = static_cast<int>(list.size()),
            .name = device.getInfo<CL_DEVICE_NAME>(),
            .platform = cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
            .driver = device.getInfo<CL_DRIVER_VERSION>(),
            .is_gpu = is_gpu,
            .is_discrete = is_gpu && device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() == CL_FALSE,
            .vendor = device.getInfo<CL_DEVICE_VENDOR_ID>(),
            .card = card_of(device),
            .can_round_correctly =
                (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
            .compute_units = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
            .largest_group = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()),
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

void sort_best_first(std::vector<DeviceInfo>& devices) {
    // Makers count compute units differently, so those only decide among devices of one kind. The kernels are tuned
    // for PoCL on a CPU, and for the maker's own driver on a GPU.
    std::ranges::stable_sort(devices, std::greater{}, [](const DeviceInfo& device) {
        const bool is_tuned = device.is_gpu ? device.platform != rusticl_platform : device.platform == pocl_platform;
        return std::tuple(device.is_gpu, device.is_discrete, is_tuned, device.compute_units);
    });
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
    sort_best_first(devices);
    return devices;
}

}  // namespace voxwright
