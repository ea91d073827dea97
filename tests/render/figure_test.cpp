#include "render/figure.hpp"

#include <cmath>

#include "render/gl/context.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

constexpr int side = 96;
constexpr int background = 11;  // its red

class Drawing : public testing::Test {
protected:
    static Scene scene_of(const Volume& volume) {
        return {.intensity = Staging().intensity(device(), upload(device(), volume))};
    }

    static View view_of(const Scene& scene) {
        return View::of(scene.grid(), automatic_look(scene.intensity->histogram));
    }

    static Picture volume_picture(const Scene& scene, const View& view, double sampling = 1) {
        Figure figure(device(), scene, side, side);
        figure.draw_volume(view, sampling);
        return figure.picture();
    }

    static Picture slice_picture(const Scene& scene, const View& view, Plane plane) {
        Figure figure(device(), scene, side, side);
        figure.draw_slice(view, plane);
        return figure.picture();
    }

    /// How many pixels are bright, and where their middle lies from the picture's centre.
    static std::pair<int, Point> bright_part(const Picture& picture) {
        int count = 0;
        Point sum;
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                if (picture.at(x, y)[0] < background + 25) continue;
                ++count;
                sum = {sum.x + x + 0.5 - side / 2.0, sum.y + y + 0.5 - side / 2.0};
            }
        }
        return {count, {sum.x / count, sum.y / count}};
    }

    static std::string quadrant(const Picture& picture) {
        const auto [count, middle] = bright_part(picture);
        if (count == 0) return "nowhere";
        return fmt::format("{} {}", middle.y < 0 ? "top" : "bottom", middle.x < 0 ? "left" : "right");
    }

    /// A ball, by default at the patient's left, front and top, in a cube of 60 mm around the origin.
    static Volume ball(const std::array<Vector3, 3>& axes, const Vector3& centre = {15, -15, 15}, double radius = 9) {
        Grid grid{.size = {60, 40, 24}, .spacing = {1, 1.5, 2.5}, .axes = axes, .oriented = true, .physical = true};
        grid.origin = scaled(grid.position_of({29.5, 19.5, 11.5}), -1);
        return make_volume({.grid = grid}, [&](const Index3& voxel) {
            return std::clamp(100 + 30 * (radius - length_of(difference(grid.position_of(centre_of(voxel)), centre))),
                              0.0, 200.0);
        });
    }

    gl::HeadlessContext context_;
};

const std::array<Vector3, 3> plain_axes = Grid().axes;
const std::array<Vector3, 3> shuffled_axes{{{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}}};

TEST_F(Drawing, EachSideShowsAMarkerWhereItBelongsHoweverTheVoxelsAreStored) {
    const std::map<Side, std::string> expected{{Side::anterior, "top right"}, {Side::posterior, "top left"},
                                               {Side::left, "top left"},      {Side::right, "top right"},
                                               {Side::superior, "top left"},  {Side::inferior, "top right"}};
    for (const auto& axes : {plain_axes, shuffled_axes}) {
        const Scene scene = scene_of(ball(axes));
        View view = view_of(scene);
        for (const auto& [from, where] : expected) {
            view.camera = Camera::facing(scene.grid(), from);
            EXPECT_EQ(quadrant(volume_picture(scene, view)), where) << side_names.at(static_cast<int>(from));
        }
    }
}

TEST_F(Drawing, SlicesFollowRadiologicalConventionHoweverTheVoxelsAreStored) {
    for (const auto& [axes, marker] : {std::pair(plain_axes, Index3{44, 10, 17}), {shuffled_axes, {15, 10, 6}}}) {
        const Scene scene = scene_of(ball(axes));
        View view = view_of(scene);
        view.cursor = marker;
        EXPECT_EQ(quadrant(slice_picture(scene, view, Plane::axial)), "top right");
        EXPECT_EQ(quadrant(slice_picture(scene, view, Plane::coronal)), "top right");
        EXPECT_EQ(quadrant(slice_picture(scene, view, Plane::sagittal)), "top left");
    }
}

TEST_F(Drawing, ABallOnUnequalSpacingHasTheOutlineOfABallAndIsLit) {
    const Scene scene = scene_of(ball(plain_axes, {0, 0, 0}, 22));
    View view = view_of(scene);
    view.look.transfer.points = {{99, {1, 1, 1}, 0}, {101, {1, 1, 1}, 1}};
    view.camera.orbit(0.7, 0.4);
    const Picture picture = volume_picture(scene, view);
    const double radius = std::tan(std::asin(22 / view.camera.distance)) / Camera::half_view * side / 2;
    EXPECT_NEAR(bright_part(picture).first / (std::numbers::pi * radius * radius), 1, 0.03);
    // The light comes from the upper left.
    EXPECT_GT(picture.at(side / 2 - 10, side / 2 - 10)[0], picture.at(side / 2 + 15, side / 2 + 15)[0] + 60);
}

TEST_F(Drawing, ASlabHasItsCalculatedOpacityAtAnySliceDistance) {
    // Black matter dims only what lies behind it: an opaque white wall.
    const Scene scene = scene_of(
        make_volume(VoxelType::uint8, {64, 64, 64}, [](const Index3& voxel) { return voxel[1] < 32 ? 100 : 101; }));
    View view = view_of(scene);
    const auto brightness = [&](double opacity, double sampling) {
        view.look.transfer.points = {{100.45, {0, 0, 0}, opacity}, {100.55, {1, 1, 1}, 1}};
        return static_cast<double>(volume_picture(scene, view, sampling).at(side / 2, side / 2)[0]);
    };
    for (const double sampling : {0.5, 1.0, 3.0}) {
        EXPECT_NEAR(brightness(0.005, sampling) / brightness(0, sampling), std::pow(0.995, 128), 0.02) << sampling;
    }
}

TEST_F(Drawing, WindowAndLevelMapEveryTypeToTheSameGrey) {
    for (const VoxelType type : all_voxel_types) {
        const Scene scene =
            scene_of(make_volume(type, {3, 1, 1}, [](const Index3& voxel) { return 20 + 40 * voxel[0]; }));
        View view = view_of(scene);
        view.look.window = {50, 90};
        const Picture picture = slice_picture(scene, view, Plane::axial);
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
    const Scene scene{.labels = Staging().labels(device(), upload(device(), labels), HiddenLabels(0b10))};
    const View view = View::of(scene.grid(), {});
    for (const Picture& picture : {volume_picture(scene, view), slice_picture(scene, view, Plane::coronal)}) {
        for (const auto& [x, label] : {std::pair(30, 3U), {66, 4U}}) {
            const Picture::Pixel pixel = picture.at(x, side / 2);
            EXPECT_NEAR(1.0 * pixel[0] / pixel[1], label_colour(label)[0] / label_colour(label)[1], 0.15) << label;
        }
    }
}

TEST_F(Drawing, AnyScaleOfValuesLooksTheSameWhenOpenedDespiteAHotVoxelAndNan) {
    const Volume shape = ball(plain_axes, {0, 0, 0}, 22);
    const Scene plain = scene_of(shape);
    const int expected = bright_part(volume_picture(plain, view_of(plain))).first;
    for (const double scale : {1e-6, 1e5}) {
        Volume volume = make_volume({.type = VoxelType::float32, .grid = shape.header().grid},
                                    [&](const Index3& voxel) { return scale * (shape.at(voxel) - 70); });
        volume.set({30, 20, 12}, 1e30);
        volume.set({1, 1, 1}, std::nan(""));
        const Scene scene = scene_of(volume);
        EXPECT_NEAR(bright_part(volume_picture(scene, view_of(scene))).first, expected, 0.1 * expected) << scale;
    }
    EXPECT_GT(expected, 1500);
}

TEST(Presets, HounsfieldUnitsGetBoneAndABadFileIsRefused) {
    EXPECT_EQ(automatic_look(Staging().intensity(device(), upload(device(), phantom()))->histogram),
              find_preset("ct-bone").look);
    EXPECT_THROW(find_preset("bones"), UsageError);
    const TemporaryFolder folder;
    write_text(folder / "p.json", R"({"format": "voxwright-preset", "version": 1, "window": [0, 1], "points": []})");
    EXPECT_THAT(error_of([&] { find_preset(folder / "p.json"); }), testing::HasSubstr("two points"));
}

}  // namespace
}  // namespace voxwright::test
