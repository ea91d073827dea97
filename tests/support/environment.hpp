#pragma once

#include <functional>
#include <string>

#include <gmock/gmock.h>

#include "core/compute/device.hpp"
#include "core/io/files/files.hpp"

namespace voxwright::test {

/// The best device, running kernels in its own style or the one given. It is made once for each style.
Device& device(std::optional<KernelStyle> style = std::nullopt);

/// Oclgrind is too slow for all but small volumes.
bool is_simulated();

/// Three types, or with VOXWRIGHT_FULL set, all.
std::vector<VoxelType> voxel_types();

Path source_folder();
/// Real data that lies beside the checkout, where there is any.
Path shared_data();

class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    [[nodiscard]] const Path& path() const { return path_; }
    std::string operator/(const std::string& name) const { return path_ / name; }
    [[nodiscard]] std::vector<std::string> names() const;

private:
    Path path_;
};

/// The sentence of the `Error` that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

/// The base of tests that run for each kernel style and voxel type.
class KernelTest : public testing::TestWithParam<std::tuple<KernelStyle, VoxelType>> {
public:
    static auto cases() {
        return testing::Combine(testing::Values(KernelStyle::cpu, KernelStyle::gpu), testing::ValuesIn(voxel_types()));
    }
    static std::string case_name(const testing::TestParamInfo<ParamType>& info);

protected:
    static Device& styled_device() { return device(std::get<0>(GetParam())); }
    static VoxelType type() { return std::get<1>(GetParam()); }
};

}  // namespace voxwright::test
