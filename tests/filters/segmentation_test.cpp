#include <cmath>
#include <set>

#include "tests/support/particles.hpp"

namespace voxwright::test {
namespace {

class Threshold : public KernelTest {
protected:
    static void expect_mask(const Volume& input, const std::string& bounds, double low, double high) {
        const Volume result = run_steps(styled_device(), input, {"threshold:" + bounds});
        const auto is_within = [&](const Index3& voxel) {
            return input.at(voxel) >= low && input.at(voxel) <= high ? 1 : 0;
        };
        EXPECT_TRUE(same_voxels(result, make_volume(VoxelType::uint8, input.size(), is_within))) << bounds;
        EXPECT_EQ(result.header().kind, Kind::mask);
    }
};

TEST_P(Threshold, IncludesBothBoundsExactly) {
    for (const Index3& size : awkward_sizes()) {
        const Volume input = noise(type(), size);
        const auto [low, high] = std::minmax({input.at({0, 0, 0}), input.at({size[0] - 1, 0, 0})});
        expect_mask(input, fmt::format("low={},high={}", low, high), low, high);
        expect_mask(input, fmt::format("low={}", low + 1e-6), low + 1e-6, 1e300);
        expect_mask(input, fmt::format("high={}", high - 1e-6), -1e300, high - 1e-6);
    }
}

TEST_P(Threshold, BoundsBeyondTheTypeAndNan) {
    Volume input = noise(type(), {19, 5, 3});
    input.set({1, 0, 0}, type() == VoxelType::float32 ? std::nan("") : highest_value(type()));
    input.set({2, 0, 0}, type() == VoxelType::float32 ? -1e30 : lowest_value(type()));
    expect_mask(input, "low=1e40", 1e40, 1e300);
    expect_mask(input, "high=-1e40", -1e300, -1e40);
    expect_mask(input, "low=-1e40,high=1e40", -1e40, 1e40);
    expect_mask(input, "low=9,high=3", 9, 3);
}

INSTANTIATE_TEST_SUITE_P(Kernels, Threshold, KernelTest::cases(), KernelTest::case_name);

class Label : public KernelTest {
protected:
    static void expect_labels(const Volume& mask) {
        for (const int connectivity : {6, 18, 26}) {
            const Volume labels =
                run_steps(styled_device(), mask, {fmt::format("label:connectivity={}", connectivity)});
            EXPECT_TRUE(same_voxels(labels, flooded(mask, connectivity))) << connectivity;
        }
    }
};

TEST_P(Label, EqualsFloodFilling) {
    for (const Index3& size : awkward_sizes()) {
        for (const double share : {0.0, 0.1, 0.3, 0.7, 1.0}) expect_labels(random_mask(type(), size, share));
    }
}

TEST_P(Label, RunsTouchDiagonallyAcrossTheEndOfAWord) {
    expect_labels(make_volume(type(), {65, 7, 3}, [&](const Index3& voxel) {
        if (voxel == Index3{0, 6, 2} && type() == VoxelType::float32) return std::nan("");
        const std::array<Index3, 6> set{{{31, 0, 0}, {32, 1, 0}, {64, 3, 0}, {63, 4, 1}, {32, 6, 1}, {31, 5, 2}}};
        return static_cast<double>(std::ranges::count(set, voxel));
    }));
}

TEST_P(Label, HysteresisKeepsTheComponentsThatReachHigh) {
    for (const Index3& size : awkward_sizes()) {
        const Volume input = noise(type(), size);
        const double low =
            0.6 * noise_amplitude(type()) + (lowest_value(type()) < 0 ? 0 : 0.2 * noise_amplitude(type()));
        const double high = 0.97 * noise_amplitude(type());
        const Volume weak = make_volume(VoxelType::uint8, size, [&](const Index3& at) { return input.at(at) >= low; });
        const Volume components = flooded(weak, 6);
        std::set<double> seeded;
        for_each_voxel(size, [&](const Index3& at) {
            if (input.at(at) >= high) seeded.insert(components.at(at));
        });
        EXPECT_TRUE(same_voxels(
            run_steps(styled_device(), input, {fmt::format("hysteresis:low={},high={},connectivity=6", low, high)}),
            make_volume(VoxelType::uint8, size, [&](const Index3& at) { return seeded.contains(components.at(at)); })));
    }
}

TEST_P(Label, HolesAreTheBackgroundThatNoFacesConnectToTheBorder) {
    for (const Index3& size : awkward_sizes()) {
        const Volume mask = random_mask(type(), size, 0.7);
        const Volume gaps =
            flooded(make_volume(VoxelType::uint8, size, [&](const Index3& at) { return mask.at(at) == 0; }), 6);
        std::set<double> open;
        for_each_voxel(size, [&](const Index3& at) {
            if ((is_on_border(at, size) || voxel_count(size) == 1) && gaps.at(at) != 0) open.insert(gaps.at(at));
        });
        EXPECT_TRUE(same_voxels(
            run_steps(styled_device(), mask, {"fill-holes"}),
            make_volume(VoxelType::uint8, size, [&](const Index3& at) { return !open.contains(gaps.at(at)); })));
    }
}

TEST_P(Label, SelectTakesJustTheLabelsNamed) {
    const Volume labels = make_volume(type(), {37, 5, 3}, [](const Index3& at) { return (at[0] + at[1]) % 6; });
    EXPECT_TRUE(same_voxels(run_steps(styled_device(), labels, {"select:labels=4+2+4+70000"}),
                            make_volume(VoxelType::uint8, labels.size(),
                                        [&](const Index3& at) { return labels.at(at) == 2 || labels.at(at) == 4; })));
}

INSTANTIATE_TEST_SUITE_P(Kernels, Label, KernelTest::cases(), KernelTest::case_name);

TEST(LabelSteps, ACheckerboardHasMoreLabelsThanSixteenBitsHold) {
    const Volume board = make_volume(VoxelType::uint8, {65, 57, 41},
                                     [](const Index3& voxel) { return (voxel[0] + voxel[1] + voxel[2] + 1) % 2; });
    const Volume labels = run_steps(device(), board, {"label:connectivity=6"});
    EXPECT_EQ(labels.at({64, 56, 40}), 75953);
    EXPECT_TRUE(same_voxels(labels, flooded(board, 6)));
    EXPECT_EQ(run_steps(device(), board, {"label"}).at({64, 56, 40}), 1);
}

TEST(LabelSteps, ASpiralIsOneComponent) {
    const Volume mask = spiral(41);
    EXPECT_TRUE(
        same_voxels(run_steps(device(), mask, {"label:connectivity=6"}),
                    make_volume(VoxelType::uint32, mask.size(), [&](const Index3& at) { return mask.at(at); })));
}

TEST(LabelSteps, ManyThreadsAgreeOnALargeTangle) {
    const Volume mask = random_mask(VoxelType::uint8, {161, 131, 101}, 0.32);
    EXPECT_TRUE(same_voxels(run_steps(device(), mask, {"label:connectivity=6"}), flooded(mask, 6)));
}

}  // namespace
}  // namespace voxwright::test
