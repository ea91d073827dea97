#include <cmath>
#include <limits>

#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

/// The definition, voxel by voxel.
Volume extremum(const Volume& input, const Index3& radius, bool maximum) {
    const VoxelType type = input.header().type;
    return make_volume(input.header(), [&](const Index3& voxel) {
        Index3 first{};
        Index3 last{};
        for (int axis = 0; axis < 3; ++axis) {
            first[axis] = std::max<std::int64_t>(voxel[axis] - radius[axis], 0);
            last[axis] = std::min(voxel[axis] + radius[axis], input.size()[axis] - 1);
        }
        double best = maximum ? lowest_value(type) : highest_value(type);
        for (std::int64_t z = first[2]; z <= last[2]; ++z) {
            for (std::int64_t y = first[1]; y <= last[1]; ++y) {
                for (std::int64_t x = first[0]; x <= last[0]; ++x) {
                    const double value = input.at({x, y, z});
                    if (maximum ? value > best : value < best) best = value;
                }
            }
        }
        return best;
    });
}

std::string with_radius(const std::string& step, const Index3& radius) {
    return fmt::format("{}:radius={}x{}x{}", step, radius[0], radius[1], radius[2]);
}

class Morphology : public KernelTest {
protected:
    static void expect_extrema(const Volume& input, const Index3& radius) {
        SCOPED_TRACE(with_radius("", radius));
        EXPECT_TRUE(same_voxels(run_steps(styled_device(), input, {with_radius("dilate", radius)}),
                                extremum(input, radius, true)));
        EXPECT_TRUE(same_voxels(run_steps(styled_device(), input, {with_radius("erode", radius)}),
                                extremum(input, radius, false)));
    }
};

TEST_P(Morphology, DilationAndErosionEqualTheDefinition) {
    for (const Index3& size : awkward_sizes()) {
        const Volume input = noise(type(), size);
        for (const Index3& radius : {Index3{1, 1, 1}, {1, 0, 1}, {0, 1, 0}, {2, 3, 0}, {0, 2, 4}, {5, 0, 3}, {3, 6, 2}})
            expect_extrema(input, radius);
    }
}

TEST_P(Morphology, EveryRadiusIsRightAlongEveryAxis) {
    for (int axis = 0; axis < 3; ++axis) {
        Index3 size{3, 3, 3};
        size[axis] = 151;
        const Volume input = noise(type(), size, axis);
        for (std::int64_t length = 64; length > 0; length -= is_simulated() ? 27 : 1) {
            Index3 radius{};
            radius[axis] = length;
            expect_extrema(input, radius);
        }
    }
}

TEST_P(Morphology, RowsWiderThanATileAndBoxesWiderThanTheVolume) {
    expect_extrema(noise(type(), {2101, is_simulated() ? 1 : 11, 1}), {13, 1, 0});
    expect_extrema(noise(type(), {2101, is_simulated() ? 1 : 11, 1}), {37, 5, 0});
    expect_extrema(noise(type(), {5, 3, 7}), {64, 64, 64});
}

TEST_P(Morphology, OpeningAndClosingEqualTheirTwoSteps) {
    const Index3 radius{2, 1, 3};
    for (const Index3& size : awkward_sizes()) {
        const Volume input = noise(type(), size);
        const Volume opened = run_steps(styled_device(), input, {with_radius("open", radius)});
        EXPECT_TRUE(same_voxels(opened, extremum(extremum(input, radius, false), radius, true)));
        EXPECT_TRUE(same_voxels(run_steps(styled_device(), input, {with_radius("close", radius)}),
                                extremum(extremum(input, radius, true), radius, false)));
        EXPECT_TRUE(same_voxels(run_steps(styled_device(), opened, {with_radius("open", radius)}), opened));
    }
}

TEST_P(Morphology, ATopHatIsTheSameInSlabs) {
    const Volume input = noise(type(), {19, 5, is_simulated() ? 41 : 203});
    const Volume opened = extremum(extremum(input, {1, 1, 2}, false), {1, 1, 2}, true);
    EXPECT_TRUE(close_to(
        run_steps(styled_device(), input, {"tophat:radius=1x1x2"}),
        [&](const Index3& voxel) { return input.at(voxel) - opened.at(voxel); },
        type() == VoxelType::float32 ? 1e-4 : 0));
}

INSTANTIATE_TEST_SUITE_P(Kernels, Morphology, KernelTest::cases(), KernelTest::case_name);

TEST(MorphologyKernels, NanTakesNoPart) {
    Volume input = noise(VoxelType::float32, {21, 7, 5});
    for_each_voxel({9, 7, 5}, [&](const Index3& voxel) { input.set(voxel, std::nan("")); });
    input.set({15, 3, 2}, infinity);
    input.set({18, 1, 1}, -infinity);
    for (const KernelStyle style : {KernelStyle::cpu, KernelStyle::gpu}) {
        const Volume dilated = run_steps(device(style), input, {"dilate"});
        EXPECT_TRUE(same_voxels(dilated, extremum(input, {1, 1, 1}, true)));
        EXPECT_EQ(dilated.at({0, 0, 0}), -infinity);
        EXPECT_TRUE(
            same_voxels(run_steps(device(style), input, {"erode:radius=4"}), extremum(input, {4, 4, 4}, false)));
        EXPECT_TRUE(
            same_voxels(run_steps(device(style), input, {"dilate:radius=0"}), extremum(input, {0, 0, 0}, true)));
    }
}

TEST(MorphologySteps, MillimetresFollowTheSpacing) {
    const Header header{.type = VoxelType::uint8,
                        .grid = {.size = {15, 11, 9}, .spacing = {0.1, 0.2, 0.5}, .physical = true}};
    const Volume point = make_volume(header, [](const Index3& voxel) { return voxel == Index3{7, 5, 4} ? 9 : 0; });
    // In floating point 0.3 / 0.1 is just below 3.
    EXPECT_TRUE(same_voxels(run_steps(device(), point, {"dilate:radius=0.3mm"}), extremum(point, {3, 1, 0}, true)));
    EXPECT_TRUE(same_voxels(run_steps(device(), point, {"dilate:radius=500um"}), extremum(point, {5, 2, 1}, true)));
}

TEST(MorphologySteps, NoSeamShowsBetweenLaunches) {
    const Index3 size{256, 256, 300};
    const auto spikes = [](const Index3& voxel) {
        return voxel[0] == 9 && voxel[1] == 200 && voxel[2] % 11 == 0 ? voxel[2] % 256 : 0;
    };
    const Volume result = run_steps(device(), make_volume(VoxelType::uint8, size, spikes), {"dilate:radius=4"});
    for (std::int64_t z = 0; z < size[2]; ++z) {
        const std::int64_t nearest = (z + 5) / 11 * 11;
        EXPECT_EQ(result.at({12, 197, z}), std::abs(z - nearest) <= 4 ? nearest % 256 : 0) << z;
    }
}

}  // namespace
}  // namespace voxwright::test
