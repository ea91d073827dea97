#include <cmath>

#include "render/interop/gradient_samples.hpp"
#include "render/interop/staging.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

Volume as_volume(const Texels& texels) {
    Volume volume({.type = storage_of(texels.format), .grid = {.size = texels.size}});
    std::ranges::copy(*texels.on_host, volume.bytes().begin());
    return volume;
}

using Texel = KernelTest;

TEST_P(Texel, IntensitiesLoseOnlyTheirPadding) {
    for (const Index3& size : {Index3{37, 5, 3}, {16, 3, 2}}) {
        const Volume input = noise(type(), size);
        const auto staged = Staging().intensity(styled_device(), upload(styled_device(), input));
        const auto stored = [&](const Index3& voxel) { return input.at(voxel) - staged->unit_range.low; };
        EXPECT_TRUE(
            same_voxels(as_volume(staged->texels), make_volume(storage_of(staged->texels.format), size, stored)));
    }
}

TEST_P(Texel, CoverageIsAboveOneHalfExactlyAtVisibleLabels) {
    const auto label = [](const Index3& voxel) { return voxel[0] > 12 || voxel == Index3{3, 2, 1} ? voxel[0] % 5 : 0; };
    const Volume input = make_volume({type(), Kind::labels, {.size = {37, 5, 3}}}, label);
    const auto staged = Staging().labels(styled_device(), upload(styled_device(), input), LabelStyle{0b100});
    EXPECT_TRUE(
        same_voxels(as_volume(staged->labels), make_volume(storage_of(staged->labels.format), input.size(), label)));
    const Volume coverage = as_volume(staged->solid);
    for_each_voxel(input.size(), [&](const Index3& voxel) {
        ASSERT_EQ(coverage.at(voxel) > 127, label(voxel) != 0 && label(voxel) != 2);
    });
}

TEST_P(Texel, EachBrickKnowsTheRangeOfItsVoxelsAndItsBorder) {
    const Volume input = noise(type(), {37, 6, 5});
    const auto staged = Staging().intensity(styled_device(), upload(styled_device(), input));
    const auto end_of = [&](const Index3& brick) {
        std::vector<double> values;
        for_each_voxel({6, 6, 6}, [&](const Index3& offset) {
            values.push_back(input.at(
                nearest_voxel({4 * brick[0] - 1, 4 * brick[1] - 1, 4 * (brick[2] % 2) - 1}, offset, input.size())));
        });
        return staged->unit_range.fraction_of(brick[2] < 2 ? std::ranges::min(values) : std::ranges::max(values));
    };
    EXPECT_THAT(staged->brick_ranges.size, testing::ElementsAre(10, 2, 4));
    EXPECT_TRUE(close_to(as_volume(staged->brick_ranges), end_of,
                         bytes_per_voxel(type()) == 4 ? 1e-7 * noise_amplitude(type()) : 1e-6));
}

TEST_P(Texel, WhatIsTooLargeIsReducedToMeansOrToSingleLabels) {
    const Staging small{.largest_side = 13, .largest_bytes = 13 * 4 * 3 * bytes_per_voxel(type())};
    const DeviceVolume input = upload(styled_device(), make_volume(type(), {39, 8, 3}, [](const Index3& at) {
                                          return at[0] % 3 * 30 + at[0] / 3 + at[1] % 2 * 2;
                                      }));
    const auto staged = small.intensity(styled_device(), input);
    EXPECT_THAT(staged->texels.size, testing::ElementsAre(7, 4, 3));
    const auto by_side = Staging{.largest_side = 13}.intensity(styled_device(), input);
    EXPECT_TRUE(close_to(
        as_volume(by_side->texels),
        [&](const Index3& at) { return static_cast<double>(30 + at[0] + at[1] % 2 * 2) - by_side->unit_range.low; },
        0));
    const Volume labels = as_volume(Staging{.largest_side = 20}.labels(styled_device(), input, LabelStyle{})->labels);
    EXPECT_EQ(labels.at({1, 0, 0}), 60);
}

TEST_P(Texel, GradientsAreSampledPerUnitOfLength) {
    const Volume ramp = make_volume({.type = type(), .grid = {.size = {19, 7, 5}, .spacing = {2, 1, 0.5}}},
                                    [](const Index3& at) { return 6 * at[0] + 2 * at[2]; });
    const GradientSamples samples = sample_gradients(styled_device(), upload(styled_device(), ramp));
    const auto is_inner = [](const auto& sample) { return std::abs(sample[1] - 5) < 1e-4; };
    EXPECT_NEAR(static_cast<double>(std::ranges::count_if(samples, is_inner)), 17 * 7 * 3, 12);
}

INSTANTIATE_TEST_SUITE_P(Kernels, Texel, KernelTest::cases(), KernelTest::case_name);

}  // namespace
}  // namespace voxwright::test
