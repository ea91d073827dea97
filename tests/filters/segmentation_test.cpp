#include <cmath>

#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

/// Floods from each unlabelled voxel in storage order.
Volume flooded(const Volume& mask, int connectivity) {
    Volume labels({.type = VoxelType::uint32, .grid = mask.header().grid});
    const int most_steps = connectivity == 6 ? 1 : connectivity == 18 ? 2 : 3;
    const auto is_open = [&](const Index3& voxel) {
        return mask.header().grid.voxel_nearest(centre_of(voxel)) && std::abs(mask.at(voxel)) > 0 &&
               labels.at(voxel) == 0;
    };
    int count = 0;
    for_each_voxel(mask.size(), [&](const Index3& seed) {
        if (!is_open(seed)) return;
        labels.set(seed, ++count);
        for (std::vector<Index3> front{seed}; !front.empty();) {
            const Index3 from = front.back();
            front.pop_back();
            for_each_voxel({3, 3, 3}, [&](const Index3& step) {
                const Index3 to{from[0] + step[0] - 1, from[1] + step[1] - 1, from[2] + step[2] - 1};
                if (3 - std::ranges::count(step, 1) > most_steps || !is_open(to)) return;
                labels.set(to, count);
                front.push_back(to);
            });
        }
    });
    return labels;
}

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

INSTANTIATE_TEST_SUITE_P(Kernels, Label, KernelTest::cases(), KernelTest::case_name);

TEST(LabelSteps, ACheckerboardHasMoreLabelsThanSixteenBitsHold) {
    const Volume board = make_volume(VoxelType::uint8, {65, 57, 41},
                                     [](const Index3& voxel) { return (voxel[0] + voxel[1] + voxel[2] + 1) % 2; });
    const Volume labels = run_steps(device(), board, {"label:connectivity=6"});
    EXPECT_EQ(labels.at({64, 56, 40}), 75953);
    EXPECT_TRUE(same_voxels(labels, flooded(board, 6)));
    EXPECT_EQ(run_steps(device(), board, {"label"}).at({64, 56, 40}), 1);
}

TEST(LabelSteps, ManyThreadsAgreeOnALargeTangle) {
    const Volume mask = random_mask(VoxelType::uint8, {161, 131, 101}, 0.32);
    EXPECT_TRUE(same_voxels(run_steps(device(), mask, {"label:connectivity=6"}), flooded(mask, 6)));
}

}  // namespace
}  // namespace voxwright::test
