#include <numbers>

#include "tests/render/drawing.hpp"

namespace voxwright::test {
namespace {

TEST_F(Drawing, EachSideShowsAMarkerWhereItBelongsHoweverTheVoxelsAreStored) {
    const std::map<Side, std::string> expected{{Side::anterior, "top right"}, {Side::posterior, "top left"},
                                               {Side::left, "top left"},      {Side::right, "top right"},
                                               {Side::superior, "top left"},  {Side::inferior, "top right"}};
    for (const auto& axes : {plain_axes, shuffled_axes}) {
        const Layers layers = layers_of(ball(axes));
        View view = view_of(layers);
        for (const auto& [from, where] : expected) {
            view.camera = Camera::facing(layers.grid(), from);
            for (const Mode mode : all_modes) {
                view.rendering.mode = mode;
                EXPECT_EQ(quadrant(volume_picture(layers, view)), where)
                    << side_names.at(static_cast<int>(from)) << static_cast<int>(mode);
            }
        }
    }
}

TEST_F(Drawing, OnePassOfOneTileCanBeCancelledMidway) {
    const Layers layers = layers_of(ball(plain_axes));
    Figure figure(device());
    figure.show(layers);
    View view = view_of(layers);
    view.rendering.mode = Mode::raycast;
    FigureOptions options{16, 2048};
    options.passes = 1;
    int polls = 0;
    EXPECT_THROW(figure.draw(view, options, {.should_stop = [&] { return ++polls > 20; }}), Cancelled);
}

TEST(Camera, OrbitingUprightNeverLeansAndKeepsItsElevation) {
    Camera camera;
    for (int drag = 0; drag < 200; ++drag) {
        camera.orbit_upright(0.37, 0.11 * (drag % 7 - 2));
        ASSERT_NEAR(camera.right()[2], 0, 1e-9) << drag;
    }
    camera = {};
    camera.orbit_upright(0, std::numbers::pi / 6);
    camera.orbit_upright(std::numbers::pi / 2, 0);
    EXPECT_LT(glm::distance(camera.back, Vector3{-std::sqrt(0.75), 0, 0.5}), 1e-12);
}

TEST_F(Drawing, SlicesFollowRadiologicalConventionHoweverTheVoxelsAreStored) {
    for (const auto& [axes, marker] : {std::pair(plain_axes, Index3{44, 10, 17}), {shuffled_axes, {15, 10, 6}}}) {
        const Layers layers = layers_of(ball(axes));
        View view = view_of(layers);
        view.cursor = marker;
        EXPECT_EQ(quadrant(slice_picture(layers, view, Plane::axial)), "top right");
        EXPECT_EQ(quadrant(slice_picture(layers, view, Plane::coronal)), "top right");
        EXPECT_EQ(quadrant(slice_picture(layers, view, Plane::sagittal)), "top left");
    }
}

TEST_F(Drawing, ABallOnUnequalSpacingHasTheOutlineOfABallAndIsLit) {
    const Layers layers = layers_of(ball(plain_axes, {0, 0, 0}, 22));
    View view = view_of(layers);
    view.look.transfer.points = {{99, {1, 1, 1}, 0}, {101, {1, 1, 1}, 1}};
    view.camera.orbit(0.7, 0.4);
    view.look.iso = 100;
    for (const Mode mode : {Mode::slicing, Mode::raycast, Mode::iso}) {
        for (const bool is_parallel : {true, false}) {
            view.rendering.mode = mode;
            view.camera.is_parallel = is_parallel;
            const double sine = 22 / view.camera.distance;
            const double radius = (is_parallel ? sine : std::tan(std::asin(sine))) / view.camera.half_view * side / 2;
            double area = 0;
            for (const Picture::Pixel& pixel : clear_picture(layers, view).pixels) area += pixel[3] / 255.0;
            EXPECT_NEAR(area / (std::numbers::pi * radius * radius), 1, 0.02) << static_cast<int>(mode) << is_parallel;
        }
    }
    const Picture picture = volume_picture(layers, view);
    // The light comes from the upper left.
    EXPECT_GT(picture.at(side / 2 - 10, side / 2 - 10)[0], picture.at(side / 2 + 15, side / 2 + 15)[0] + 60);
}

TEST_F(Drawing, ASlabHasItsCalculatedOpacityAtAnySliceDistance) {
    // Black matter dims only what lies behind it: an opaque white wall.
    const Layers layers = layers_of(
        make_volume(VoxelType::uint8, {64, 64, 64}, [](const Index3& voxel) { return voxel[1] < 32 ? 100 : 101; }));
    View view = view_of(layers);
    const auto brightness = [&](double opacity, double sampling) {
        view.look.transfer.points = {{100.45, {0, 0, 0}, opacity}, {100.55, {1, 1, 1}, 1}};
        view.rendering.sampling = sampling;
        return static_cast<double>(volume_picture(layers, view).at(side / 2, side / 2)[0]);
    };
    for (const double sampling : {0.5, 1.0, 3.0}) {
        EXPECT_NEAR(brightness(0.005, sampling) / brightness(0, sampling), std::pow(0.995, 128), 0.02) << sampling;
    }
}

TEST_F(Drawing, AnObliqueSliceIsTurnedUprightAndAShearedOneKeepsItsShape) {
    const double turn = 0.6;
    const glm::dmat3 turned{{std::cos(turn), std::sin(turn), 0}, {-std::sin(turn), std::cos(turn), 0}, {0, 0, 1}};
    const glm::dmat3 sheared{{1, 0, 0}, {0.4, std::sqrt(0.84), 0}, {0, 0, 1}};
    for (const auto& axes : {turned, sheared}) {
        const Layers layers = layers_of(ball(axes, {15, 0, 1.25}));
        const View view = view_of(layers);
        const auto [count, middle] = bright_part(slice_picture(layers, view, Plane::axial));
        const double scale = view.frame(layers.grid(), Plane::axial, {0, 0, side, side}).pixels_per_length();
        EXPECT_NEAR(middle.x / scale, 15, 0.5);
        EXPECT_NEAR(middle.y / scale, 0, 0.5);
    }
}

TEST_F(Drawing, AThickSliceShowsTheLargestValueWithinIt) {
    const Layers layers = layers_of(make_volume({.grid = {.size = {3, 3, 9}, .spacing = {1, 1, 2}}},
                                                [](const Index3& voxel) { return 20 * voxel[2]; }));
    View view = view_of(layers);
    view.look.window = {0, 255};
    for (const auto& [thickness, grey] : {std::pair(0.0, 80), {3.9, 80}, {8.0, 120}, {500.0, 160}}) {
        view.slab_thickness = thickness;
        EXPECT_NEAR(slice_picture(layers, view, Plane::axial).at(side / 2, side / 2)[0], grey, 1) << thickness;
    }
}

TEST_F(Drawing, AVolumeLongerThanAnyTextureIsReducedIn3DAndWholeInItsSlices) {
    const Volume comb =
        make_volume(VoxelType::uint16, {20000, 4, 4}, [](const Index3& voxel) { return voxel[0] % 2 * 200; });
    const Layers reduced = layers_of(comb);
    EXPECT_THAT(reduced.drawn_size(), testing::ElementsAre(2000, 4, 4));
    View view = view_of(reduced);
    view.rendering.mode = Mode::mip;
    view.look.projection = view.look.window = {0, 255};
    view.camera.is_parallel = true;
    view.camera.distance = 20;
    EXPECT_NEAR(clear_picture(reduced, view).at(side / 2, side / 2)[3], 100, 1);

    view.pose(Plane::axial).zoom = 20000.0 / side;
    const Picture slice =
        slice_picture({Staging().for_slices().intensity(device(), upload(device(), comb))}, view, Plane::axial);
    for (int x = 0; x < side; ++x) ASSERT_NEAR(slice.at(x, side / 2)[0], x % 2 * 200, 2) << x;
}

TEST_F(Drawing, WindowAndLevelMapEveryTypeToTheSameGrey) {
    for (const VoxelType type : all_voxel_types) {
        const Layers layers =
            layers_of(make_volume(type, {3, 1, 1}, [](const Index3& voxel) { return 20 + 40 * voxel[0]; }));
        View view = view_of(layers);
        view.look.window = {50, 90};
        const Picture picture = slice_picture(layers, view, Plane::axial);
        EXPECT_EQ(picture.at(8, side / 2)[0], 0) << name_of(type);
        EXPECT_NEAR(picture.at(side / 2, side / 2)[0], 68, 6) << name_of(type);
        EXPECT_EQ(picture.at(side - 8, side / 2)[0], 255) << name_of(type);
    }
}

TEST_F(Drawing, LabelsHaveTheirColourAndHiddenOnesAreLeftOut) {
    const Volume labels =
        make_volume({VoxelType::uint32, Kind::labels, {.size = {30, 21, 15}}}, [](const Index3& voxel) {
            return voxel[1] < 5 ? 1 : voxel[0] < 15 ? 3 : 4 + 255 * 400;
        });
    const Layers layers{.labels = Staging().labels(device(), upload(device(), labels), LabelStyle{0b10})};
    const View view = View::of(layers.grid(), {});
    for (const Picture& picture : {volume_picture(layers, view), slice_picture(layers, view, Plane::coronal)}) {
        for (const auto& [x, label] : {std::pair(30, 3U), {66, 4U}}) {
            const Picture::Pixel pixel = picture.at(x, side / 2);
            EXPECT_NEAR(1.0 * pixel[0] / pixel[1], label_colour(label)[0] / label_colour(label)[1], 0.15) << label;
        }
    }
}

TEST_F(Drawing, AnyScaleOfValuesLooksTheSameWhenOpenedDespiteAHotVoxelAndNan) {
    const Volume shape = ball(plain_axes, {0, 0, 0}, 22);
    const Layers plain = layers_of(shape);
    const int expected = bright_part(volume_picture(plain, view_of(plain))).first;
    for (const double scale : {1e-6, 1e5}) {
        Volume volume = make_volume({.type = VoxelType::float32, .grid = shape.header().grid},
                                    [&](const Index3& voxel) { return scale * (shape.at(voxel) - 70); });
        volume.set({30, 20, 12}, 1e30);
        volume.set({1, 1, 1}, std::nan(""));
        const Layers layers = layers_of(volume);
        EXPECT_NEAR(bright_part(volume_picture(layers, view_of(layers))).first, expected, 0.1 * expected) << scale;
    }
    EXPECT_GT(expected, 1500);
}

}  // namespace
}  // namespace voxwright::test
