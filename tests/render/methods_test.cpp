#include <bitset>
#include <ranges>

#include "render/volume/shading.hpp"
#include "tests/render/drawing.hpp"

namespace voxwright::test {

namespace {

constexpr int half_side = side / 2;

Volume filled(const std::function<double(const Index3&)>& value) {
    return make_volume({.type = VoxelType::float32, .grid = {.size = {48, 48, 48}}}, value);
}

View from_afar(View view, const Layers& layers) {
    view.camera = Camera{.is_parallel = true}.turned_to(layers.grid(), Side::anterior);
    return view;
}

Layers phantom_with_labels(Layers layers, const LabelStyle& style) {
    const Volume labels = make_volume({.kind = Kind::labels, .grid = layers.grid()}, [](const Index3& voxel) {
        const double distance = std::hypot(voxel[0] - 28, voxel[1] - 24, voxel[2] - 20);
        return (distance < 15 ? 3 : 0) - (distance < 7 ? 1 : 0);
    });
    layers.labels = Staging().labels(device(), upload(device(), labels), style);
    return layers;
}

TEST_F(Drawing, AUniformSlabHasItsCalculatedOpacityAndColourHoweverItIsSampledAndCut) {
    const Layers layers = layers_of(filled([](const Index3&) { return 5; }));
    View view = from_afar(view_of(layers), layers);
    view.look.transfer.points = {{0, {0.5, 1, 0}, 0.004}, {10, {0.5, 1, 0}, 0.004}};
    for (const Mode mode : {Mode::slicing, Mode::raycast}) {
        for (const double sampling : {0.25, 1.0, 3.0}) {
            view.rendering = {.mode = mode, .light = {.ambient = 1, .gloss = 0}, .sampling = sampling};
            const Picture::Pixel pixel = clear_picture(layers, view).at(half_side, half_side);
            EXPECT_NEAR(pixel[3], 255 * (1 - std::pow(0.996, 256)), 1) << sampling;
            EXPECT_NEAR(pixel[0], 128, 1) << sampling;
            // From a quarter of the depth to the crop box's end at 70%.
            view.rendering.clipping = {.high = {1, 0.7, 1}, .planes = {{{0, 11.5, 0}, {0, -1, 0}}}};
            EXPECT_NEAR(clear_picture(layers, view).at(half_side, half_side)[3],
                        255 * (1 - std::pow(0.996, 0.45 * 256)), 1);
        }
    }
}

TEST_F(Drawing, ACameraWithinTheVolumeSeesOnlyWhatLiesBeforeIt) {
    const Layers layers = layers_of(filled([](const Index3&) { return 5; }));
    View view = view_of(layers);
    view.look.transfer.points = {{0, {1, 1, 1}, 0.004}, {10, {1, 1, 1}, 0.004}};
    while (view.camera.eye()[1] < 30) view.camera.zoom(1.15, layers.grid());
    const double thickness = (47.5 - view.camera.eye()[1]) / 48 * 256;
    for (const Mode mode : {Mode::slicing, Mode::raycast}) {
        view.rendering.mode = mode;
        EXPECT_NEAR(clear_picture(layers, view).at(half_side, half_side)[3], 255 * (1 - std::pow(0.996, thickness)), 1);
    }
}

TEST_F(Drawing, APeakOfTheTransferFunctionFarThinnerThanAStepIsNeverMissed) {
    // The value rises by 3 in a layer, and the peak is 0.6 wide: 0.2 layers.
    const Layers layers = layers_of(filled([](const Index3& voxel) { return 16 * voxel[1]; }));
    View view = from_afar(view_of(layers), layers);
    view.look.transfer.points = {
        {300, {1, 1, 1}, 0}, {300, {1, 1, 1}, 0.95}, {300.6, {1, 1, 1}, 0.95}, {300.6, {1, 1, 1}, 0}};
    for (const Mode mode : {Mode::slicing, Mode::raycast}) {
        view.rendering = {.mode = mode, .sampling = 0.25};
        const Picture picture =
            picture_of(layers, view, {.width = side, .height = side, .is_transparent = true, .passes = 1});
        for (int x = 10; x < side - 10; ++x)
            ASSERT_NEAR(picture.at(x, half_side)[3], 255 * (1 - std::pow(0.05, 0.2)), 4) << x;
    }
}

TEST_F(Drawing, ARegionPicksByTheGradient) {
    // Both halves pass through the same values, one twice as steeply.
    const Layers layers = layers_of(filled([](const Index3& voxel) { return (voxel[0] < 24 ? 2 : 4) * voxel[1]; }));
    View view = from_afar(view_of(layers), layers);
    view.look.transfer = {.points = {{0, {1, 1, 1}, 1}, {200, {1, 1, 1}, 1}},
                          .regions = {{{40, 80}, {3, 5}, {1, 1, 1}, 0.02}}};
    view.look.transfer.set_regions_only(true);
    for (const Mode mode : {Mode::slicing, Mode::raycast}) {
        view.rendering.mode = mode;
        const Picture picture = clear_picture(layers, view);
        EXPECT_EQ(picture.at(20, half_side)[3], 0);
        // A tent over 10 voxels holds as much as 5 at its top.
        EXPECT_NEAR(picture.at(76, half_side)[3], 255 * (1 - std::pow(0.98, 5 * 256 / 48.0)), 2);
    }
}

TEST_F(Drawing, TheProjectionIsTheMaximumAlongAnAxis) {
    const Volume volume = noise(VoxelType::uint8, {48, 9, 48});
    const Layers layers = layers_of(volume);
    View view = from_afar(view_of(layers), layers);
    view.rendering = {.mode = Mode::mip, .sampling = 4};
    view.look.projection = {0, 255};
    view.camera.distance = 24 / view.camera.half_view;
    const Picture picture = picture_of(layers, view, {.width = 48, .height = 48, .is_transparent = true, .passes = 1});
    for_each_voxel({48, 1, 48}, [&](Index3 voxel) {
        double largest = 0;
        for (; voxel[1] < 9; ++voxel[1]) largest = std::max(largest, volume.at(voxel));
        ASSERT_NEAR(picture.at(narrow(voxel[0]), narrow(47 - voxel[2]))[3], largest, 4);
    });
}

TEST_F(Drawing, SignedValuesGetASurfaceOfEachColour) {
    const Layers layers = layers_of(filled([](const Index3& voxel) {
        const auto bump = [&](int x) {
            return std::max(10 - std::hypot(voxel[0] - x, voxel[1] - 24, voxel[2] - 24), 0.0);
        };
        return bump(36) - bump(12);
    }));
    View view = from_afar(View::of(layers.grid(), diverging_look(layers.intensity->histogram)), layers);
    view.look.iso = 4;
    for (const Mode mode : {Mode::iso, Mode::mip}) {
        view.rendering.mode = mode;
        const Picture picture = volume_picture(layers, view);
        EXPECT_GT(picture.at(25, half_side)[2], picture.at(25, half_side)[0] + 80);
        EXPECT_GT(picture.at(71, half_side)[0], picture.at(71, half_side)[2] + 80);
    }
}

TEST_F(Drawing, BothMethodsGiveOnePictureAndSkippingChangesNothing) {
    const Layers scan = layers_of(phantom());
    for (const auto& [layers, preset] : {std::pair(scan, "ct-bone"),
                                         {scan, "ct-skin-and-bone"},
                                         {phantom_with_labels(scan, {.opacities = {{3, 0.3}}}), "ct-bone"}}) {
        View view = View::of(layers.grid(), find_preset(preset).look);
        view.camera.orbit(0.5, 0.3);
        std::vector<Picture> pictures;
        for (const Mode mode : all_modes) {
            view.rendering = {.mode = mode, .skips_empty_space = false};
            const Picture slow = volume_picture(layers, view);
            view.rendering.skips_empty_space = true;
            EXPECT_LT(mismatch(pictures.emplace_back(volume_picture(layers, view)), slow).first, 0.1)
                << preset << static_cast<int>(mode);
            EXPECT_GT(bright_part(slow).first, 100);
        }
        EXPECT_LT(mismatch(pictures[0], pictures[1]).first, 0.5) << preset;
    }
}

TEST_F(Drawing, TilesJoinIntoTheWholePicture) {
    const Layers layers = layers_of(phantom());
    View view = View::of(layers.grid(), find_preset("ct-skin-and-bone").look);
    view.annotations = {true, true, true, true, "Phantom"};
    figure_.show(Content{.layers = layers, .measurements = {{{.points = {{5, 5, 5}, {50, 20, 30}}}, "53.6 mm"}}});
    for (const Rendering& rendering :
         {Rendering{.has_shadows = true}, {.mode = Mode::raycast, .has_occlusion = true}}) {
        view.rendering = rendering;
        for (const std::optional<Plane> slice : {std::optional<Plane>(), {Plane::coronal}}) {
            const Picture whole = figure_.draw(view, {151, 117, false, slice, 2});
            EXPECT_LE(mismatch(figure_.draw(view, {151, 117, false, slice, 2, 64}), whole).second, 2);
        }
    }
}

TEST_F(Drawing, TheEdgeOfATransparentFigureKeepsTheColourOfItsMatter) {
    const Layers layers = layers_of(ball(plain_axes, {0, 0, 0}, 22));
    View view = view_of(layers);
    view.look.transfer.points = {{90, {0, 0, 0}, 0}, {90, {1, 0.5, 0}, 0.7}, {200, {1, 0.5, 0}, 0.7}};
    view.rendering.light = {.ambient = 1, .gloss = 0};
    int partial = 0;
    for (const auto& [red, green, blue, alpha] : clear_picture(layers, view).pixels) {
        partial += alpha > 0 && alpha < 255 ? 1 : 0;
        ASSERT_TRUE(alpha == 0 || (red >= 254 && std::abs(green - 128) <= 1 && blue == 0));
    }
    EXPECT_GT(partial, 100);
}

TEST_F(Drawing, APlateShadesTheWallBehindItAwayFromTheLightAndDarkensItAllRound) {
    const Layers layers = layers_of(filled([](const Index3& at) {
        const bool is_plate = std::abs(at[0] - 24) < 6 && std::abs(at[2] - 24) < 12 && at[1] > 34 && at[1] < 38;
        return is_plate || at[1] > 41 ? 100 : 0;
    }));
    View view = from_afar(view_of(layers), layers);
    view.look.transfer.points = {{45, {1, 1, 1}, 0}, {55, {1, 1, 1}, 1}};
    const auto reds = [&](const Rendering& rendering) {
        view.rendering = rendering;
        const Picture picture = volume_picture(layers, view);
        return std::array<int, 3>{picture.at(half_side - 12, half_side)[0], picture.at(half_side + 15, half_side)[0],
                                  picture.at(6, half_side)[0]};
    };
    const Light from_left{.azimuth = -45, .elevation = 0};
    const auto plain = reds({.light = from_left});
    const auto shadowed = reds({.has_shadows = true, .light = from_left});
    EXPECT_NEAR(plain[0], plain[1], 2);
    EXPECT_NEAR(shadowed[0], plain[0], 3);
    EXPECT_LT(shadowed[1], 0.6 * plain[1]);
    const auto occluded = reds({.mode = Mode::raycast, .has_occlusion = true, .light = from_left});
    EXPECT_LT(occluded[0], 0.9 * occluded[2]);
    EXPECT_GE(occluded[2], plain[2] - 3);
}

TEST_F(Drawing, EachClassHasItsOwnOpacityAndAHiddenOneCutsTheScan) {
    const Layers scan = layers_of(make_volume(phantom().header(), [](const Index3& voxel) {
        return std::abs(std::hypot(voxel[0] - 28, voxel[1] - 24, voxel[2] - 20) - 12) < 2.5 ? 900 : 0;
    }));
    View view = from_afar(View::of(scan.grid(), find_preset("ct-bone").look), scan);
    view.rendering.light = {.ambient = 1, .gloss = 0};
    const auto pixel_at = [&](int x, const LabelStyle& style) {
        return clear_picture(phantom_with_labels(scan, style), view).at(x, half_side);
    };
    view.scan_opacity = 0;
    EXPECT_NEAR(pixel_at(half_side + 17, {.opacities = {{3, 0.4}}})[3], 0.4 * 255, 2);
    EXPECT_NEAR(pixel_at(half_side, {.opacities = {{3, 0.4}}})[1],
                255 * (0.4 * label_colour(3)[1] + 0.6 * label_colour(2)[1]), 2);
    view.scan_opacity = 1;
    EXPECT_EQ(clear_picture(scan, view).at(half_side + 17, half_side)[3], 255);
    EXPECT_EQ(pixel_at(half_side + 17, {0b1000})[3], 0);
}

TEST_F(Drawing, WhereLabelsMeetNoThirdColourShows) {
    const Volume labels = make_volume({.kind = Kind::labels, .grid = {.size = {30, 21, 25}}}, [](const Index3& voxel) {
        if (std::hypot(voxel[0] - 15, voxel[1] - 10, voxel[2] - 12) > 9) return 0;
        return voxel[0] + voxel[2] / 3 < 19 ? 1 : 7;
    });
    const Layers layers{.labels = Staging().labels(device(), upload(device(), labels), LabelStyle{})};
    View view = View::of(layers.grid(), {});
    view.rendering.light = {.ambient = 1, .gloss = 0};
    std::map<int, int> blues;
    for (const Picture::Pixel& pixel : picture_of(layers, view, {side, side, true, {}, 1}).pixels)
        blues[pixel[2]] += pixel[3] > 0 ? 1 : 0;
    blues.erase(0);
    EXPECT_THAT(blues, testing::ElementsAre(testing::Pair(56, testing::Gt(300)), testing::Pair(250, testing::Gt(300))));
}

TEST_F(Drawing, OnlyTheLatestShaderProgramsAreKeptAndTheOthersAreBuiltAgain) {
    const Layers layers = layers_of(ball(plain_axes));
    const auto picture_with = [&](Mode mode, std::bitset<3> switches) {
        View view = view_of(layers);
        view.rendering = {.mode = mode, .has_shadows = true};
        view.look.diverges = switches[0];
        if (switches[1]) view.rendering.clipping.planes = {{}};
        if (switches[2]) view.look.transfer.gradient_points = {{0, 0.25}, {50, 1}};
        return picture_of(layers, view, {side, side, false, {}, 1});
    };
    const auto program_count = [] {
        return std::ranges::count_if(std::views::iota(1U, 1000U), [](GLuint name) { return glIsProgram(name) != 0; });
    };
    const Picture first = picture_with(Mode::raycast, 0);
    const auto others = program_count() - 1;
    // Slicing with shadows takes four programs each time, so 32 in all.
    for (unsigned switches = 0; switches < 8; ++switches) picture_with(Mode::slicing, switches);
    EXPECT_EQ(picture_with(Mode::raycast, 0).pixels, first.pixels);
    EXPECT_EQ(program_count() - others, Shading::most_idle_programs + 1);
}

TEST_F(Drawing, TheScaleBarHasItsLength) {
    const Layers layers = layers_of(ball(plain_axes));
    View view = from_afar(view_of(layers), layers);
    view.annotations.has_scale_bar = true;
    view.camera.distance = 50 / view.camera.half_view;
    // 100 mm span 300 pixels, so the longest round bar within a quarter of the width is 20 mm.
    const Picture picture = picture_of(layers, view, {300, 300, true});
    int length = 0;
    for (int x = 0; x < 300; ++x) length += picture.at(x, 284)[3] > 128 ? 1 : 0;
    EXPECT_NEAR(length, 60, 1);
}

}  // namespace

}  // namespace voxwright::test
