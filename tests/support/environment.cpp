#include "tests/support/environment.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

namespace voxwright::test {

namespace {

/// Devices must go before the drivers unload, which may be before static objects do.
class Devices : public testing::Environment {
public:
    void TearDown() override { by_style.clear(); }

    std::map<std::optional<KernelStyle>, Device> by_style;
};

auto* const devices = static_cast<Devices*>(testing::AddGlobalTestEnvironment(new Devices));

}  // namespace

Device& device(std::optional<KernelStyle> style) {
    DeviceInfo info = choose_devices("").front();
    // Every kernel must fit the least that GPUs offer. NVIDIA's driver counts some local memory of its own.
    info.largest_group = std::min<std::int64_t>(info.largest_group, 256);
    if (!info.is_gpu) info.local_memory_bytes = std::min<std::int64_t>(info.local_memory_bytes, 32 << 10);
    return devices->by_style.try_emplace(style, info, DeviceOptions{.style = style}).first->second;
}

bool is_simulated() {
    return device().info().platform == "Oclgrind";
}

std::vector<VoxelType> voxel_types() {
    if (secure_getenv("VOXWRIGHT_FULL") != nullptr) return {all_voxel_types.begin(), all_voxel_types.end()};
    return {VoxelType::uint8, VoxelType::int16, VoxelType::float32};
}

Path source_folder() {
    return VOXWRIGHT_SOURCE_DIR;
}

Path shared_data() {
    return source_folder().parent_path() / "shared" / "data";
}

TemporaryFolder::TemporaryFolder() {
    // The blank and the accent come with every path that a test uses.
    std::string pattern = std::filesystem::temp_directory_path() / "voxwright tést XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw Error("Cannot make a temporary folder.");
    path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::vector<std::string> TemporaryFolder::names() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(path_)) names.push_back(entry.path().filename());
    return names;
}

std::string error_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& failure) {
        return failure.what();
    }
    return "no error";
}

std::string KernelTest::case_name(const testing::TestParamInfo<ParamType>& info) {
    return fmt::format("{}_{}", std::get<0>(info.param) == KernelStyle::gpu ? "gpu" : "cpu",
                       name_of(std::get<1>(info.param)));
}

}  // namespace voxwright::test
