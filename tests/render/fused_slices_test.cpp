#include <numbers>

#include "core/io/picture/png.hpp"
#include "core/rigid_motion.hpp"
#include "render/slice_controls.hpp"
#include "tests/render/drawing.hpp"
#include "tests/support/series.hpp"

namespace voxwright::test {
namespace {

class FusedSlices : public Drawing {
protected:
    static FusedLayer fused(const Volume& volume, ColourMap map, double opacity, const ValueRange& window = {0, 100}) {
        return {std::string(colour_map_names.at(static_cast<std::size_t>(map))),
                layers_of(volume),
                volume.header().grid,
                {{.window = window, .colour_map = map}, opacity}};
    }
    static Volume flat(double value) {
        return field_on(centred_grid({8, 8, 8}, {1, 1, 1}), [value](const Vector3&) { return value; });
    }
    Picture draw(const Content& content, const View& view,
                 const FigureOptions& options = {side, side, false, Plane::axial}) {
        figure_.show(content);
        return figure_.draw(view, options);
    }
    static Point centroid(const Picture& picture, int channel) {
        Vector3 sums{};
        for (int y = 0; y < picture.height; ++y) {
            for (int x = 0; x < picture.width; ++x)
                sums += Vector3(x + 0.5, y + 0.5, 1) * (1.0 * picture.at(x, y).at(channel));
        }
        return {sums.x / sums.z, sums.y / sums.z};
    }
    static int count_of(const Picture& picture, const Picture::Pixel& pixel) {
        return static_cast<int>(std::ranges::count(picture.pixels, pixel));
    }

    PlaneAxes tilted_{rotation_about({}, glm::normalize(Vector3{1, 2, 0.5}), 0.6)};
};

TEST_F(FusedSlices, AMarkerInTwoLayersOnDifferentObliqueGridsLandsOnOnePixel) {
    const Vector3 marker{7.3, -4.1, 5.2};
    const auto blob = [&](const Vector3& at) { return 100 * std::exp(-dot(at - marker, at - marker) / 18); };
    const Grid grid = centred_grid({50, 44, 30}, {1, 1.1, 1.5}, 17, {1, 1, 0});
    const Content content{
        layers_of(field_on(grid, blob)),
        {fused(field_on(centred_grid({40, 60, 36}, {1.3, 0.8, 1.2}, -38, {0.3, 1, 2}), blob), ColourMap::green, 1)}};
    View view = View::of(grid, {.window = {0, 100}, .colour_map = ColourMap::red});
    for (const auto& planes : {std::optional<PlaneAxes>(), std::optional(tilted_), std::optional(PlaneAxes(1))}) {
        view.set_planes(planes);
        view.move_cursor(grid.index_of(marker), grid);
        for (const Plane plane : all_planes) {
            const Picture picture = draw(content, view, {side, side, false, plane});
            const Point expected = view.frame(grid, plane, {0, 0, side, side}).pixel_at(marker);
            EXPECT_LT(distance_between(centroid(picture, 0), expected), 0.2);
            EXPECT_LT(distance_between(centroid(picture, 1), expected), 0.2);
        }
    }
}

/// Trilinear interpolation, with the edges repeated.
double interpolated(const Volume& volume, const Vector3& index) {
    const Vector3 low = glm::floor(index);
    double sum = 0;
    for (const Index3& corner : corner_voxels({.size = {2, 2, 2}})) {
        const Index3 first{std::llround(low.x), std::llround(low.y), std::llround(low.z)};
        sum += glm::compMul(1.0 - glm::abs(index - low - centre_of(corner))) *
               volume.at(nearest_voxel(first, corner, volume.size()));
    }
    return sum;
}

TEST_F(FusedSlices, ALayerOfLabelsTakesTheChosenColourAndGetsItsOwnBack) {
    const Grid grid = centred_grid({8, 8, 8}, {1, 1, 1});
    const Layers scan = layers_of(field_on(grid, [](const Vector3&) { return 0; }));
    Header header{.grid = grid};
    header.kind = Kind::labels;
    const DeviceVolume twos = upload(device(), make_volume(header, [](const Index3&) { return 2; }));
    FusedLayer layer{"rater", {.labels = Staging().labels(device(), twos)}, grid};
    const auto middle = [&](ColourMap map) {
        layer.style.look.colour_map = map;
        figure_.show(scan, {layer});
        return figure_.draw(view_of(scan), {side, side, false, Plane::axial}).pixels.at(side * side / 2 + side / 2);
    };
    const Picture::Pixel own = middle(ColourMap::grey);
    const Picture::Pixel blue = middle(ColourMap::blue);
    EXPECT_GT(own[0], own[2] + 30);
    EXPECT_GT(blue[2], blue[0] + 30);
    EXPECT_EQ(middle(ColourMap::grey), own);
}

TEST_F(FusedSlices, AnObliqueSliceEqualsAPlainReference) {
    const Grid grid = centred_grid({24, 20, 12}, {1, 1.2, 2}, 9, {0, 1, 1});
    const Volume values = noise(VoxelType::uint8, grid.size);
    const Volume volume = make_volume({.grid = grid}, [&](const Index3& voxel) { return values.at(voxel); });
    View view = View::of(grid, {.window = {0, 255}});
    // An axial plane that nods by 30 degrees about the patient's left, and passes through (0, 0, 1.7).
    const double angle = std::numbers::pi / 6;
    view.set_planes(PlaneAxes(rotation_about({}, {1, 0, 0}, angle)));
    view.move_cursor(grid.index_of({0, 0, 1.7}), grid);
    const Picture picture = draw({layers_of(volume)}, view);

    const Vector3 down{0, std::cos(angle), std::sin(angle)};
    const Vector3 normal{0, -std::sin(angle), std::cos(angle)};
    const double scale = view.frame(grid, Plane::axial, {0, 0, side, side}).pixels_per_length();
    int inside = 0;
    for (int pixel = 0; pixel < side * side; ++pixel) {
        const auto [y, x] = std::div(pixel, side);
        const Vector3 index = grid.index_of(
            normal * (1.7 * normal.z) + (Vector3{x + 0.5 - side / 2.0, 0, 0} + down * (y + 0.5 - side / 2.0)) / scale);
        const double margin = glm::compMin(glm::min(index + 0.5, centre_of(grid.size) - 0.5 - index));
        if (std::abs(margin) < 1e-3) continue;
        inside += margin > 0 ? 1 : 0;
        // A driver interpolates with weights of eight bits.
        ASSERT_NEAR(picture.at(x, y)[0], margin > 0 ? interpolated(volume, index) : 0, 3) << x << ", " << y;
    }
    EXPECT_GT(inside, side * side / 2);
}

TEST_F(FusedSlices, MapsBlendByTheirOpacityAndSingleColoursAddUp) {
    const Layers scan = layers_of(flat(40));
    View view = View::of(scan.grid(), {.window = {0, 100}});
    const auto middle = [&](const std::vector<FusedLayer>& layers) {
        const Picture::Pixel pixel = draw({scan, layers}, view).at(side / 2, side / 2);
        return Vector3(pixel[0], pixel[1], pixel[2]) / 255.0;
    };
    EXPECT_LT(glm::distance(middle({fused(flat(75), ColourMap::hot, 0.25)}), Vector3(0.55, 0.55, 0.3)), 0.01);
    EXPECT_LT(glm::distance(middle({fused(flat(50), ColourMap::green, 1), fused(flat(60), ColourMap::blue, 0.5)}),
                            Vector3(0.4, 0.9, 0.7)),
              0.01);
    FusedLayer hidden = fused(flat(75), ColourMap::hot, 1);
    hidden.style.is_visible = false;
    EXPECT_LT(glm::distance(middle({hidden}), Vector3(0.4)), 0.01);
    view.is_visible = false;
    EXPECT_LT(glm::distance(middle({fused(flat(50), ColourMap::green, 1)}), Vector3(0, 0.5, 0)), 0.01);
}

TEST_F(FusedSlices, ACheckerboardAlternatesAndSideBySideShowsEachAlone) {
    const Content content{layers_of(flat(100)), {fused(flat(100), ColourMap::red, 0.3)}};
    View view = View::of(content.layers.grid(), {.window = {0, 100}});
    const Picture::Pixel white{255, 255, 255, 255};
    const Picture::Pixel red{255, 0, 0, 255};
    view.fusion = Fusion::checkerboard;
    const Picture board = draw(content, view);
    EXPECT_EQ(count_of(board, white), side * side / 2);
    EXPECT_EQ(count_of(board, red), side * side / 2);
    EXPECT_NE(board.at(5, 5), board.at(5 + side / 8, 5));
    EXPECT_EQ(draw(content, view, {.width = side, .height = side, .slice = Plane::axial, .tile_side = 32}).pixels,
              board.pixels);

    view.fusion = Fusion::side_by_side;
    const Picture pair = draw(content, view);
    EXPECT_EQ(pair.at(side / 4, side / 2), white);
    EXPECT_EQ(pair.at(3 * side / 4, side / 2), red);
}

TEST_F(FusedSlices, ALayoutHoldsTheFourViewsAsEachIsDrawnAlone) {
    const Content content{layers_of(ball(plain_axes, {0, 0, 0}, 20))};
    const View view = view_of(content.layers);
    const Picture whole = draw(content, view, {.width = 150, .height = 110, .layout = Arrangement::coronal});
    const Layout layout(Arrangement::coronal, 150, 110);
    const auto expect_at = [&](const Rectangle& area, std::optional<Plane> slice) {
        const Picture alone = draw(content, view, {area.width, area.height, false, slice});
        for (int pixel = 0; pixel < area.width * area.height; ++pixel)
            ASSERT_EQ(whole.at(area.x + pixel % area.width, area.y + pixel / area.width), alone.pixels[pixel]);
    };
    expect_at(layout.volume, std::nullopt);
    for (const Plane plane : all_planes) expect_at(layout.of(plane), plane);
}

TEST_F(FusedSlices, KeysShowOnBlackAndOnWhiteAndTheLegendLeavesOutHiddenClasses) {
    const FigureOptions options{300, 300, false, Plane::axial};
    for (const double value : {0, 100}) {
        const Content content{layers_of(flat(value))};
        View view = View::of(content.layers.grid(), {.window = {0, 100}});
        view.annotations.has_colour_bar = true;
        // Beside the end of the bar that has the background's own colour, a line of the other shade runs.
        const Picture picture = draw(content, view, options);
        const int y = value == 0 ? 18 + 118 : 18 + 2;
        EXPECT_GT(
            std::max(std::abs(picture.at(282, y)[0] - 2.55 * value), std::abs(picture.at(283, y)[0] - 2.55 * value)),
            180)
            << value;
    }

    const Volume labels(Header{.kind = Kind::labels,
                               .grid = flat(0).header().grid,
                               .names = {{1, "Liver", {1, 0, 0}}, {2, "Cyst", {0, 0, 1}}}});
    LabelStyle style;
    style.hidden.set(2);
    const Content content{{layers_of(flat(0)).intensity, Staging().labels(device(), upload(device(), labels), style)}};
    View view = View::of(content.layers.grid(), {.window = {0, 100}});
    view.annotations.has_legend = true;
    const Picture picture = draw(content, view, options);
    EXPECT_GT(count_of(picture, {255, 0, 0, 255}), 80);
    EXPECT_EQ(count_of(picture, {0, 0, 255, 255}), 0);
    view.annotations.text = "Ωμέγα";
    EXPECT_LT(count_of(draw(content, view, options), {0, 0, 0, 255}), count_of(picture, {0, 0, 0, 255}) - 100);
}

TEST(Png, RecordsItsResolution) {
    const std::string png = encode_png({1, 1, {{1, 2, 3, 255}}, 300});
    // 11811 pixels a metre, and the chunk's CRC-32.
    EXPECT_EQ(png.substr(33, 21), std::string("\0\0\0\x09pHYs\0\0\x2e\x23\0\0\x2e\x23\x01\x78\xa5\x3f\x76", 21));
}

TEST(ObliqueSlices, TurningTheCrosshairTiltsTheOtherPlanesAboutTheCursorAndLeavesItsOwn) {
    const Grid grid = centred_grid({40, 50, 20}, {1, 1, 3});
    const Rectangle area{10, 20, 300, 200};
    for (const Plane plane : all_planes) {
        View view = View::of(grid, {});
        view.move_cursor({11, 32, 7}, grid);
        const SliceFrame before = view.frame(grid, plane, area);
        const Point arm = crosshair_arms(view, before, plane)[0].way;
        view.turn_planes(grid, plane, 0.3);
        const SliceFrame after = view.frame(grid, plane, area);
        EXPECT_LT(glm::distance(after.index_at({77, 99}), before.index_at({77, 99})), 1e-9);
        const Point turned = crosshair_arms(view, after, plane)[0].way;
        EXPECT_NEAR(std::atan2(arm.x * turned.y - arm.y * turned.x, arm.x * turned.x + arm.y * turned.y), 0.3, 1e-9);
        for (const Plane other : all_planes) {
            const SliceFrame frame = view.frame(grid, other, area);
            EXPECT_NEAR(frame.tilt_degrees(), other == plane ? 0 : glm::degrees(0.3), 1e-5);
            EXPECT_LT(glm::distance(frame.index_at(frame.pixel_of({11, 32, 7})), Vector3(11, 32, 7)), 1e-9);
        }
    }
}

TEST(ObliqueSlices, TheSliderReachesBothEndsAndStepsLeaveTheOtherPlanes) {
    const Grid grid = centred_grid({40, 50, 20}, {1, 1, 3});
    const Rectangle area{0, 0, 300, 200};
    View view = View::of(grid, {});
    for (const auto& [y, slice] : {std::pair(0.0, 19), {199.0, 0}, {104.0, 9}}) {
        view.step_slice(grid, Plane::axial, SliceSlider(view.frame(grid, Plane::axial, area), 1).slices_to({295, y}));
        EXPECT_EQ(view.cursor, (Index3{20, 25, slice}));
    }
    view.turn_planes(grid, Plane::sagittal, 0.5);
    const SlicePlane coronal = view.frame(grid, Plane::coronal, area).plane();
    const Vector3 before = view.cursor_index();
    view.step_slice(grid, Plane::axial, 3);
    EXPECT_NEAR(glm::distance(view.cursor_index(), before), 3, 1e-9);
    EXPECT_NEAR(coronal.distance_of(view.cursor_index()), 0, 1e-9);
}

TEST(AutomaticLook, ABodyOpensInASoftTissueWindowAndAHeadInOneForBone) {
    for (const auto& [bone, width] : {std::pair(3, 400), {25, 1700}}) {
        Histogram histogram{{-1000, 2000}, std::vector<double>(300)};
        histogram.counts[0] = 100;
        histogram.counts[104] = 100 - bone;
        histogram.counts[190] = bone;
        EXPECT_EQ(automatic_look(histogram).window.width(), width);
    }
}

}  // namespace
}  // namespace voxwright::test
