#include "core/compute/program_cache.hpp"

#include <cstdlib>
#include <fstream>
#include <optional>

#include <unistd.h>

#include "core/error.hpp"
#include "core/stopwatch.hpp"

namespace voxwright {

namespace {

namespace fs = std::filesystem;
using Binary = std::vector<unsigned char>;

fs::path cache_folder() {
    if (const char* cache = secure_getenv("XDG_CACHE_HOME"); cache != nullptr && *cache != '\0') {
        return fs::path(cache) / "voxwright";
    }
    const char* home = secure_getenv("HOME");
    return home != nullptr ? fs::path(home) / ".cache" / "voxwright" : fs::path();
}

std::size_t checksum(const Binary& binary) {
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(binary.data()), binary.size()});
}

// A driver may crash on a damaged binary, so each is stored behind its checksum.
std::optional<Binary> load_binary(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    std::size_t expected = 0;
    if (!(file >> expected) || file.get() != '\n') return std::nullopt;
    Binary binary(std::istreambuf_iterator<char>(file), {});
    if (checksum(binary) != expected) return std::nullopt;
    return binary;
}

// The cache only saves time, so a failure to write it is no error.
void store_binary(const fs::path& path, const Binary& binary) {
    std::error_code ignored;
    fs::create_directories(path.parent_path(), ignored);
    const fs::path partial = fmt::format("{}.{}", path.string(), getpid());
    {
        std::ofstream file(partial, std::ios::binary);
        file << checksum(binary) << '\n';
        file.write(reinterpret_cast<const char*>(binary.data()), static_cast<std::streamsize>(binary.size()));
    }
    fs::rename(partial, path, ignored);
}

}  // namespace

ProgramCache::ProgramCache(const Device::Native& native, const DeviceInfo& info, std::string options)
    : context_(native.context),
      device_(native.device),
      driver_(info.platform + info.name + info.driver),
      options_(std::move(options)),
      limits_registers_(device_.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_nv_compiler_options") != std::string::npos) {
    // PoCL has a disk cache of its own, and compiles every kernel once more when asked for a binary.
    if (info.platform != "Portable Computing Language" && info.platform != "Oclgrind") folder_ = cache_folder();
}

cl::Kernel& ProgramCache::kernel(const Program& program, const std::string& name) {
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
        kernel = cl::Kernel(built->second.program, name.c_str(), &status);
        check_opencl(status, "find the kernel " + name);
    }
    return kernel;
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
    const fs::path path = folder_ / fmt::format("{:016x}.bin", std::hash<std::string>{}(driver_ + options + source));

    if (const auto binary = folder_.empty() ? std::nullopt : load_binary(path)) {
        cl_int status = CL_SUCCESS;
        cl::Program stored(context_, {device_}, {*binary}, nullptr, &status);
        if (status == CL_SUCCESS && stored.build(device_, options.c_str()) == CL_SUCCESS) return stored;
    }

    cl::Program compiled(context_, source);
    if (compiled.build(device_, options.c_str()) != CL_SUCCESS) {
        throw Error("The device's driver could not compile {}: {}", program.files.back(),
                    compiled.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_));
    }
    if (!folder_.empty()) {
        if (const auto binaries = compiled.getInfo<CL_PROGRAM_BINARIES>(); binaries.size() == 1) {
            store_binary(path, binaries.front());
        }
    }
    return compiled;
}

}  // namespace voxwright
