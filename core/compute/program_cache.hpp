#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "core/compute/opencl.hpp"
#include "core/compute/program.hpp"

namespace voxwright {

/// Builds each program once, and keeps its binary on disk for later runs.
class ProgramCache {
public:
    /// `options` are added to those of every program.
    ProgramCache(const Device::Native& native, const DeviceInfo& info, std::string options);

    /// Throws if the device cannot run it in groups of that size.
    cl::Kernel& kernel(const Program& program, const std::string& name, std::int64_t group_size);
    /// Releases the programs that have not been used since the last call. On PoCL each takes several megabytes.
    void release_unused();
    /// The time spent compiling so far.
    [[nodiscard]] double milliseconds() const { return milliseconds_; }

    [[nodiscard]] int count() const { return static_cast<int>(built_.size()); }

private:
    struct Built {
        cl::Program program;
        std::map<std::string, cl::Kernel> kernels;
        bool is_used = true;
    };

    [[nodiscard]] cl::Program build(const Program& program) const;
    void check_limits(const cl::Kernel& kernel, const std::string& name, std::int64_t group_size) const;

    cl::Context context_;
    cl::Device device_;
    DeviceInfo info_;
    std::string options_;
    bool limits_registers_;
    std::filesystem::path folder_;  // empty where binaries are not kept
    std::map<Program, Built> built_;
    double milliseconds_ = 0;
};

}  // namespace voxwright
