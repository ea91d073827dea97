#include <queue>

#include "core/io/formats.hpp"
#include "tests/support/particles.hpp"
#include "tests/support/structures.hpp"

namespace voxwright::test {
namespace {

/// A priority flood by level, and then by the steps within it.
Volume flooded_from(const Volume& values, const Volume& seeds, const Volume& mask, double sign) {
    using Key = std::pair<double, int>;
    const Index3& size = values.size();
    std::map<Index3, Key> keys;
    std::priority_queue<std::pair<Key, Index3>, std::vector<std::pair<Key, Index3>>, std::greater<>> queue;
    for_each_voxel(size, [&](const Index3& at) {
        if (seeds.at(at) != 0 && mask.at(at) != 0) queue.push({{sign * values.at(at), 0}, at});
    });
    Volume labels({VoxelType::uint32, Kind::labels, values.header().grid});
    for (; !queue.empty(); queue.pop()) {
        const Key key = queue.top().first;
        const Index3 at = queue.top().second;
        if (!keys.emplace(at, key).second) continue;
        Key earliest = key;
        labels.set(at, seeds.at(at));
        for (int face = 0; face < 6; ++face) {
            Index3 next = at;
            next.at(face / 2) += face % 2 * 2 - 1;
            if (next != nearest_voxel(next, {}, size) || mask.at(next) == 0) continue;
            const double height = sign * values.at(next);
            if (!keys.contains(next)) {
                queue.emplace(height > key.first ? Key{height, 0} : Key{key.first, key.second + 1}, next);
            } else if (seeds.at(at) == 0 && keys.at(next) < earliest) {
                earliest = keys.at(next);
                labels.set(at, labels.at(next));
            }
        }
    }
    return labels;
}

class WatershedKernels : public KernelTest {};

TEST_P(WatershedKernels, FloodLikeAPriorityQueue) {
    const TemporaryFolder folder;
    const Index3 size = is_simulated() ? Index3{18, 4, 3} : Index3{37, 19, 11};
    const Volume scattered = random_mask(VoxelType::uint8, size, 0.03, 4);
    const Volume seeds = make_volume({VoxelType::uint16, Kind::labels, {.size = size}}, [&](const Index3& at) {
        return scattered.at(at) != 0 ? 1 + offset_of(at, size) : 0;
    });
    const Volume mask = with_kind(random_mask(VoxelType::uint8, size, 0.8, 9), Kind::labels);
    write_volume(folder / "seeds.nrrd", seeds);
    write_volume(folder / "mask.nrrd", mask);
    const Volume values = noise(type(), size);
    const std::string step = "watershed:seeds=" + folder / "seeds.nrrd";
    EXPECT_TRUE(same_voxels(run_steps(styled_device(), values, {step + ",basins=bright,with=" + folder / "mask.nrrd"}),
                            flooded_from(values, seeds, mask, -1)));
    if (is_simulated()) return;
    const Volume terraces = make_volume(type(), size, [](const Index3& at) { return (at[0] / 9 + at[1] / 6) % 3; });
    const Volume all = make_volume(VoxelType::uint8, size, [](const Index3&) { return 1; });
    EXPECT_TRUE(same_voxels(run_steps(styled_device(), terraces, {step}), flooded_from(terraces, seeds, all, 1)));
}

INSTANTIATE_TEST_SUITE_P(Types, WatershedKernels, KernelTest::cases(), KernelTest::case_name);

TEST(Watershed, LabelsMeetOnTheRidgeOrHalfwayAcrossAPlateau) {
    const Volume ridge = make_volume(VoxelType::uint8, {40, 3, 2}, [](const Index3& at) {
        return at[0] == 0 || at[0] == 39 ? 0 : at[0] == 9 || at[0] == 10 ? 90 : 50;
    });
    const std::string seeds = "threshold:high=0,as=seeds";
    EXPECT_TRUE(close_to(
        run_steps(device(), ridge, {seeds, "watershed:from=input,seeds=seeds"}),
        [](const Index3& at) { return at[0] < 10 ? 1 : 2; }, 0));
    EXPECT_TRUE(close_to(
        run_steps(device(), ridge, {seeds, "watershed:seeds=seeds,basins=bright"}),
        [](const Index3& at) { return at[0] < 20 ? 1 : 2; }, 0));
    // A seed outside the sample floods nothing.
    EXPECT_TRUE(close_to(
        run_steps(device(), ridge, {seeds, "region:from=input,shape=box,x=2..", "watershed:seeds=seeds"}),
        [](const Index3& at) { return at[0] < 2 ? 0 : 2; }, 0));
    EXPECT_THAT(error_of([&] { run_steps(device(), ridge, {"watershed"}); }),
                testing::HasSubstr("it needs seeds; choose an earlier result or a file for seeds="));
}

}  // namespace
}  // namespace voxwright::test
