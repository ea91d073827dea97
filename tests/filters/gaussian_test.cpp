#include <cmath>

#include "core/compute/separable.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

/// In double, and not rounded.
std::vector<double> smoothed(const Volume& input, const Vector3& sigma) {
    const Index3& size = input.size();
    std::vector<double> values;
    for_each_voxel(size, [&](const Index3& voxel) { values.push_back(input.at(voxel)); });
    for (int axis = 0; axis < 3; ++axis) {
        const auto radius = static_cast<int>(std::floor(4 * sigma[axis] + 0.5));
        if (radius == 0) continue;
        const std::vector<double> before = values;
        for_each_voxel(size, [&](const Index3& voxel) {
            double sum = 0;
            double weights = 0;
            for (int offset = -radius; offset <= radius; ++offset) {
                Index3 other = voxel;
                other[axis] = std::clamp<std::int64_t>(voxel[axis] + offset, 0, size[axis] - 1);
                const double weight = std::exp(-offset * offset / (2 * sigma[axis] * sigma[axis]));
                sum += weight * before[offset_of(other, size)];
                weights += weight;
            }
            values[offset_of(voxel, size)] = sum / weights;
        });
    }
    return values;
}

class Gaussian : public KernelTest {
protected:
    static void expect_smoothed(const Volume& input, const Vector3& sigma) {
        const std::string step = fmt::format("gaussian:sigma={}x{}x{}", sigma[0], sigma[1], sigma[2]);
        const Volume result = run_steps(styled_device(), input, {step});
        ASSERT_EQ(result.header().type, type());
        // Sums are in float, and integers are then rounded once.
        const bool real = type() == VoxelType::float32;
        const double tolerance = real ? 2e-6 * 1000 : 0.5 + 2e-6 * highest_value(type());
        const std::vector<double> expected = smoothed(input, sigma);
        for (std::int64_t offset = 0; offset < std::ssize(expected); ++offset) {
            ASSERT_NEAR(result.at(voxel_at(offset, input.size())), expected[offset], tolerance)
                << step << " at " << offset << " of " << describe(input.size());
        }
    }
};

TEST_P(Gaussian, EqualsTheDefinition) {
    for (const Index3& size : awkward_sizes()) {
        for (const Vector3& sigma : {Vector3{1, 1, 1}, {0.3, 0.5, 0.8}, {2, 0, 1.3}, {0, 1.7, 4}}) {
            expect_smoothed(noise(type(), size), sigma);
        }
    }
}

TEST_P(Gaussian, OnePassEqualsTwoAcrossItsTiles) {
    const Volume input = noise(type(), is_simulated() ? Index3{67, 3, 2} : Index3{133, 43, 70});
    for (const char* step : {"gaussian", "unsharp", "derivative:axis=y", "gaussian:sigma=0.7", "mean:radius=2"})
        EXPECT_TRUE(
            same_voxels(run_steps(styled_device(), input, {step}), run_steps(device(KernelStyle::cpu), input, {step})))
            << step;
}

TEST_P(Gaussian, TheWidestFilterAndRowsWiderThanATile) {
    expect_smoothed(noise(type(), {5, 3, 7}), {64, 64, 64});
    expect_smoothed(noise(type(), {2101, is_simulated() ? 1 : 11, 1}), {is_simulated() ? 3.0 : 64.0, 1, 0});
}

TEST_P(Gaussian, KeepsTheEndsOfTheRange) {
    if (type() == VoxelType::float32)
        return expect_smoothed(make_volume(type(), {9, 5, 3}, [](const Index3&) { return 1000; }), {1, 1, 1});
    for (const double end : {lowest_value(type()), highest_value(type())}) {
        expect_smoothed(make_volume(type(), {9, 5, 3}, [&](const Index3&) { return end; }), {1, 1, 1});
    }
}

TEST_P(Gaussian, OfNoWidthChangesNothing) {
    const Volume input = noise(type(), {9, 5, 3});
    EXPECT_TRUE(same_voxels(run_steps(styled_device(), input, {"gaussian:sigma=0"}), input));
}

INSTANTIATE_TEST_SUITE_P(Kernels, Gaussian, KernelTest::cases(), KernelTest::case_name);

TEST(GaussianKernels, NanSpreadsExactlyAsFarAsTheTaps) {
    Volume input = noise(VoxelType::float32, {21, 13, 11});
    input.set({10, 6, 5}, std::nan(""));
    for (const KernelStyle style : {KernelStyle::cpu, KernelStyle::gpu}) {
        const Volume result = run_steps(device(style), input, {"gaussian:sigma=1.2x0.7x0.3"});
        for_each_voxel(input.size(), [&](const Index3& voxel) {
            const bool reached =
                std::abs(voxel[0] - 10) <= 5 && std::abs(voxel[1] - 6) <= 3 && std::abs(voxel[2] - 5) <= 1;
            ASSERT_EQ(std::isnan(result.at(voxel)), reached);
        });
    }
}

TEST(WeightedSumKernels, RoundsTiesToEvenAndSaturates) {
    const std::vector<double> values{1, 3, 5, -1, -3, 127, -128};
    const Volume input = make_volume(VoxelType::int8, {7, 1, 1}, [&](const Index3& voxel) { return values[voxel[0]]; });
    const std::vector<double> wanted{2, 4, 8, -2, -4, 127, -128};
    for (const KernelStyle style : {KernelStyle::cpu, KernelStyle::gpu}) {
        const DeviceVolume volume = upload(device(style), input);
        SeparableFilter::weighted_sum({{{1.5F}, {1}, {1}}}).apply(device(style), volume.block, volume.block);
        EXPECT_TRUE(same_voxels(download(device(style), volume),
                                make_volume(input.header(), [&](const Index3& voxel) { return wanted[voxel[0]]; })));
    }
}

}  // namespace
}  // namespace voxwright::test
