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
    const auto staged = Staging().labels(styled_device(), upload(styled_device(), input), HiddenLabels(0b100));
    EXPECT_TRUE(
        same_voxels(as_volume(staged->labels), make_volume(storage_of(staged->labels.format), input.size(), label)));
    const Volume coverage = as_volume(staged->coverage);
    for_each_voxel(input.size(), [&](const Index3& voxel) {
        ASSERT_EQ(coverage.at(voxel) > 127, label(voxel) != 0 && label(voxel) != 2);
    });
}

INSTANTIATE_TEST_SUITE_P(Kernels, Texel, KernelTest::cases(), KernelTest::case_name);

TEST(Staging, TheLowestLabelIsBackgroundOnlyWhereNoneIsZero) {
    const auto hidden = [](int first, int second) {
        const Volume labels = make_volume({.kind = Kind::labels, .grid = {.size = {2, 1, 1}}},
                                          [&](const Index3& voxel) { return voxel[0] == 0 ? first : second; });
        return Staging().labels(device(), upload(device(), labels), std::nullopt)->hidden;
    };
    EXPECT_EQ(hidden(3, 1), HiddenLabels(0b10));
    EXPECT_EQ(hidden(0, 1), HiddenLabels());
    EXPECT_EQ(hidden(1, 1), HiddenLabels());
}

}  // namespace
}  // namespace voxwright::test
