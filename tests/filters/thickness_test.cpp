#include <cmath>

#include "app/engine/catalogue.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/step_text.hpp"
#include "tests/support/structures.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

/// Paints the ball of every voxel.
Volume thickness_by_definition(const Volume& mask) {
    const Volume distances = run_steps(device(), mask, {"distance"});
    const Grid& grid = mask.header().grid;
    Volume thickness(distances.header());
    const std::span<float> values = writable_voxels_in<float>(thickness.bytes());
    for_each_voxel(grid.size, [&](const Index3& centre) {
        const double radius = distances.at(centre);
        const glm::i64vec3 halo(radius / grid.spacing);
        const Box box = widened({centre, {1, 1, 1}}, {halo.x, halo.y, halo.z}, {.size = grid.size});
        for (std::int64_t i = 0; i < voxel_count(box.size); ++i) {
            const Index3 own = voxel_at(i, box.size);
            const Index3 at{box.origin[0] + own[0], box.origin[1] + own[1], box.origin[2] + own[2]};
            float& value = values[offset_of(at, grid.size)];
            if (value < 2 * radius &&
                glm::length((centre_of(at) - centre_of(centre)) * grid.spacing) < radius * (1 - 1e-6))
                value = static_cast<float>(2 * radius);
        }
    });
    return thickness;
}

class ThicknessKernels : public StyleTest {};

TEST_P(ThicknessKernels, FollowTheDefinitionAtAnySpacing) {
    for (const Vector3& spacing : {Vector3(1), Vector3(0.0195), Vector3(0.7, 0.8, 1.9)}) {
        const Grid grid{.size = is_simulated() ? Index3{19, 9, 7} : Index3{45, 29, 23}, .spacing = spacing};
        const Volume balls = random_balls({.size = grid.size}, is_simulated() ? 4 : 25, is_simulated() ? 4 : 9);
        for (const double label : {0, 1}) {
            const Volume phase = make_volume({VoxelType::uint8, Kind::mask, grid},
                                             [&](const Index3& at) { return balls.at(at) == label; });
            EXPECT_TRUE(same_voxels(run_steps(styled_device(), phase, {"thickness"}), thickness_by_definition(phase)));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Styles, ThicknessKernels, StyleTest::cases(), StyleTest::case_name);

TEST(Thickness, IsExactForLargeBallsAndInASingleSlice) {
    for (const Index3& size : {Index3{150, 121, 1}, {75, 61, 5}}) {
        const Volume specks = random_balls({.size = size}, 5, 4, 3);
        const Volume pores = make_volume(specks.header(), [&](const Index3& at) { return 1 - specks.at(at); });
        const Volume expected = thickness_by_definition(pores);
        ASSERT_GT(mean_where(expected, [](const Index3&) { return true; }), 50);
        for (const KernelStyle style : {KernelStyle::cpu, KernelStyle::gpu})
            EXPECT_TRUE(same_voxels(run_steps(device(style), specks, {"thickness:label=0"}), expected));
    }
}

TEST(Thickness, OfAPlateIsItsThicknessAndOfAFullPhaseInfinite) {
    const Volume plate = mask_where({.size = {20, 21, 30}}, [](const Vector3& at) { return at.z >= 9 && at.z < 17; });
    EXPECT_TRUE(close_to(
        run_steps(device(), plate, {"thickness"}), [&](const Index3& at) { return 8 * plate.at(at); }, 0));
    const Volume full = mask_where({.size = {9, 8, 7}}, [](const Vector3&) { return true; });
    EXPECT_EQ(run_steps(device(), full, {"thickness"}).at({4, 4, 4}), infinity);
    EXPECT_EQ(run_steps(device(), full, {"thickness:label=0"}).at({4, 4, 4}), 0);
}

TEST(Thickness, IsTheSameWhereBallsReachBeyondTheSlabsThatFit) {
    const TemporaryFolder folder;
    const Volume specks = random_balls({.size = {96, 64, 120}}, 14, 5);
    write_volume(folder / "in.nrrd", specks);
    const Task task =
        Task::of(compile(parse_steps(all_steps(), {"thickness:label=0"}), {source_of(open_volume(folder / "in.nrrd"))}),
                 folder / "out.nrrd");
    // About 25 slices fit, and the largest ball is over 70 wide.
    Device small(device().info(), {.memory_budget = 6 << 20});
    stream(small, task, {.scratch_folder = folder.path()});
    const Volume whole = run_steps(device(), specks, {"thickness:label=0"});
    EXPECT_GT(std::ranges::max(voxels_in<float>(whole.bytes())), 70);
    EXPECT_TRUE(same_voxels(read_volume(task.output), whole));
}

}  // namespace
}  // namespace voxwright::test
