#include "core/compute/program_cache.hpp"

#include <algorithm>

#include "core/compute/cache_file.hpp"
#include "core/error.hpp"
#include "core/stopwatch.hpp"

namespace voxwright {

ProgramCache::ProgramCache(const Device::Native& native, const DeviceInfo& info, std::string options)
    : context_(native.context),
      device_(native.device),
      info_(info),
      options_(std::move(options)),
      limits_registers_(device_.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_nv_compiler_options") != std::string::npos) {
    // PoCL has a disk cache of its own, and compiles every kernel once more when asked for a binary.
    if (info.platform != pocl_platform && info.platform != "Oclgrind" && !user_cache_folder().empty())
        folder_ = user_cache_folder() / "voxwright";
}

cl::Kernel& ProgramCache::kernel(const Program& program, const std::string& name, std::int64_t group_size) {
    auto built = built_.find(program);
    if (built == built_.end()) {
        const Stopwatch stopwatch;
        built = built_.emplace(program, Built{build(program), {}}).first;
        milliseconds_ += stopwatch.milliseconds();
    }
    built->second.is_used = true;
    cl::Kernel& kernel = built->second.kernels[name];
    if (kernel() == nullptr) {
        cl_int status = CL_SUCCESS;
        const cl::Kernel made(built->second.program, name.c_str(), &status);
        check_opencl(status, "find the kernel " + name);
        check_limits(made, name, group_size);
        kernel = made;
    }
    return kernel;
}

void ProgramCache::check_limits(const cl::Kernel& kernel, const std::string& name, std::int64_t group_size) const {
    // Some drivers would give a bare number, and others abort.
    const auto local_bytes = static_cast<std::int64_t>(kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device_));
    const std::int64_t largest_group =
        std::min<std::int64_t>(info_.largest_group, kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_));
    if (group_size <= largest_group && local_bytes <= info_.local_memory_bytes) return;
    throw Error(
        "The kernel {} needs groups of {} work-items and {} bytes of local memory, but {} allows {} and {}; choose "
        "another device.",
        name, group_size, local_bytes, info_.name, largest_group, info_.local_memory_bytes);
}

void ProgramCache::release_unused() {
    std::erase_if(built_, [](const auto& entry) { return !entry.second.is_used; });
    for (auto& [program, built] : built_) built.is_used = false;
}

cl::Program ProgramCache::build(const Program& program) const {
    const std::string source = program.source();
    std::string options = options_ + program.options;
    if (program.most_registers && limits_registers_)
        options += fmt::format(" -cl-nv-maxrregcount={}", *program.most_registers);
    const std::string driver = info_.platform + info_.name + info_.driver;
    const Path path = folder_ / fmt::format("{:016x}.bin", std::hash<std::string>{}(driver + options + source));

    if (const auto binary = folder_.empty() ? std::nullopt : read_cache_file(path)) {
        cl_int status = CL_SUCCESS;
        const cl::Program::Binaries binaries(1, {binary->begin(), binary->end()});
        cl::Program stored(context_, {device_}, binaries, nullptr, &status);
        if (status == CL_SUCCESS && stored.build(device_, options.c_str()) == CL_SUCCESS) return stored;
    }

    cl_int status = CL_SUCCESS;
    cl::Program compiled(context_, source, false, &status);
    if (status == CL_SUCCESS) status = compiled.build(device_, options.c_str());
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        throw Error("The device's driver could not compile {}: {}", program.files.back(),
                    compiled.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_));
    }
    check_opencl(status, "compile " + program.files.back());
    if (!folder_.empty()) {
        if (const auto binaries = compiled.getInfo<CL_PROGRAM_BINARIES>(); binaries.size() == 1) {
            write_cache_file(path, std::string(binaries.front().begin(), binaries.front().end()));
        }
    }
    return compiled;
}

}  // namespace voxwright
