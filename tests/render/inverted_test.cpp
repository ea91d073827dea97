#include "tests/render/drawing.hpp"

namespace voxwright::test {
namespace {

TEST_F(Drawing, AnInvertedScanLooksLikeItsNegative) {
    const Volume plain = ball(plain_axes);
    Header header = plain.header();
    header.is_inverted = true;
    const Volume inverted = make_volume(header, [&](const Index3& voxel) { return 200 - plain.at(voxel); });
    const auto slice_of = [&](const Volume& volume) {
        const Layers layers = layers_of(volume);
        View view = View::of(layers.grid(), automatic_look(layers));
        view.cursor = {44, 10, 17};
        view.look.window = {0, 200};
        return slice_picture(layers, view, Plane::axial);
    };
    EXPECT_EQ(quadrant(slice_of(inverted)), "top right");
    // The texture's filter rounds to one value, which is more than one grey level.
    EXPECT_LE(mismatch(slice_of(inverted), slice_of(plain)).second, 2);

    const Layers layers = layers_of(inverted);
    const Look look = automatic_look(layers);
    EXPECT_GT(look.transfer.at(10).opacity, 0.4);
    EXPECT_EQ(look.transfer.at(199).opacity, 0);
    const Volume emission = make_volume(header, [&](const Index3& voxel) { return plain.at(voxel); });
    EXPECT_EQ(automatic_look(layers_of(emission)).transfer.at(0).opacity, 0);

    EXPECT_TRUE(run_steps(device(), inverted, {"gaussian"}).header().is_inverted);
    EXPECT_FALSE(run_steps(device(), inverted, {"laplacian"}).header().is_inverted);
}

}  // namespace
}  // namespace voxwright::test
