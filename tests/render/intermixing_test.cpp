#include <glm/gtc/matrix_transform.hpp>

#include "render/volume/live_view.hpp"
#include "tests/render/drawing.hpp"

namespace voxwright::test {

namespace {

/// Few pixels and samples keep these quick on a software renderer. A pixel is 2 mm wide, and the origin is in the
/// middle.
class Intermixing : public Drawing {
protected:
    static constexpr int pixels = 64;
    static constexpr Colour red{1, 0, 0};
    static constexpr Colour green{0, 1, 0};
    static constexpr Colour blue{0, 0, 1};
    static constexpr std::array sampling_modes{Mode::slicing, Mode::raycast};

    static Grid centred(Grid grid, const Vector3& centre = {}) {
        grid.origin = centre - grid.position_of((centre_of(grid.size) - 1.0) / 2.0);
        return grid;
    }
    static Grid cube(double length, const Vector3& centre = {}) {
        return centred({.size = {16, 16, 16}, .spacing = Vector3(length / 16)}, centre);
    }
    static glm::dmat3 turn(double degrees, const Vector3& axis) {
        return {glm::rotate(glm::dmat4(1), glm::radians(degrees), axis)};
    }
    static Grid oblique() {
        return centred({.size = {41, 29, 23}, .spacing = {1.5, 2, 2.5}, .axes = turn(25, {1, 2, 3})});
    }
    static Grid sheared() {
        const glm::dmat3 tilt{{-1, 0, 0}, {0, 1, 0}, {0, 0.6, 0.8}};
        return centred({.size = {33, 47, 37}, .spacing = {2, 1.4, 1.8}, .axes = turn(-40, {3, 1, 1}) * tilt},
                       {4, 2, 3});
    }

    static Layers uniform(const Grid& grid) {
        return layers_of(make_volume({.grid = grid}, [](const Index3&) { return 200; }));
    }
    /// Its values pass 100 at the radius.
    static Layers marker(const Grid& grid, const Vector3& centre, double radius = 8) {
        return layers_of(make_volume({.grid = grid}, [&](const Index3& voxel) {
            const double distance = glm::distance(grid.position_of(centre_of(voxel)), centre);
            return std::clamp(100 + 25 * (radius - distance), 0.0, 200.0);
        }));
    }
    static Layers labelled(const Grid& grid, const Vector3& centre, const Colour& colour,
                           const LabelStyle& style = {}) {
        Header header{.kind = Kind::labels, .grid = grid};
        header.names.push_back({.label = 3, .colour = colour});
        const Volume labels = make_volume(header, [&](const Index3& voxel) {
            return glm::distance(grid.position_of(centre_of(voxel)), centre) < 8 ? 3 : 0;
        });
        return {.labels = Staging().labels(device(), upload(device(), labels), style)};
    }

    /// Values above 100 have this opacity in each millimetre.
    static Look matter(const Colour& colour, double opacity = 0.999) {
        return {.transfer = {.points = {{99, colour, 0}, {101, colour, opacity}}, .layer = 1},
                .window = {0, 200},
                .iso = 100,
                .projection = ValueRange{0, 200}};
    }
    static FusedLayer fused(const std::string& name, const Layers& layers, const Look& look = {}) {
        return {name, layers, layers.grid(), {look}};
    }
    static View unlit(const Look& look) {
        return {.camera = {.distance = pixels / Camera::usual_half_view, .is_parallel = true},
                .look = look,
                .rendering = {.mode = Mode::raycast, .light = {.ambient = 1, .gloss = 0}, .sampling = 0.25}};
    }

    Picture fusion(const Layers& main, const std::vector<FusedLayer>& others, const View& view, int passes = 1) {
        figure_.show(main, others);
        return figure_.draw(view, {pixels, pixels, true, {}, passes});
    }
    /// The premultiplied colour that a position has from the front, from 0 to 1.
    static glm::dvec4 seen(const Picture& picture, const Vector3& position = {}) {
        const Picture::Pixel pixel =
            picture.at(static_cast<int>((pixels + position.x) / 2), static_cast<int>((pixels - position.z) / 2));
        return glm::dvec4(pixel[0], pixel[1], pixel[2], 255) * (pixel[3] / 255.0 / 255.0);
    }
    static testing::AssertionResult is_about(const glm::dvec4& actual, const glm::dvec4& expected) {
        if (glm::compMax(glm::abs(actual - expected)) < 0.012) return testing::AssertionSuccess();
        const auto listed = [](const glm::dvec4& own) {
            return fmt::format("{:.3f} {:.3f} {:.3f} {:.3f}", own.x, own.y, own.z, own.w);
        };
        return testing::AssertionFailure() << listed(actual) << " is not " << listed(expected);
    }
    static glm::dvec2 centroid(const Picture& picture) {
        glm::dvec3 sum{};
        for (int y = 0; y < pixels; ++y) {
            for (int x = 0; x < pixels; ++x)
                sum += glm::dvec3(x + 0.5, y + 0.5, 1) * static_cast<double>(picture.at(x, y)[3]);
        }
        return glm::dvec2(sum) / sum.z;
    }
};

TEST_F(Intermixing, AMarkerInTwoLayersOnObliqueGridsLandsOnOnePixel) {
    const Vector3 centre{9, -7, 11};
    const Layers main = marker(oblique(), centre);
    // This layer has since been moved to where it belongs.
    const Vector3 move{-5, 3, 8};
    FusedLayer other = fused("other", marker(sheared(), centre - move), matter(green));
    other.grid.origin += move;
    View view = unlit(matter(red));
    view.camera.is_parallel = false;
    view.camera.orbit(0.7, -0.4);
    view.is_visible = false;
    const Point pixel = view.camera.pixel_of(centre, {0, 0, pixels, pixels}).value_or(Point{});
    for (const Mode mode : all_modes) {
        view.rendering.mode = mode;
        View of_main = view;
        of_main.is_visible = true;
        for (const Picture& picture : {fusion(main, {}, of_main, 4), fusion(main, {other}, view, 4)})
            EXPECT_LT(glm::distance(centroid(picture), {pixel.x, pixel.y}), 0.15) << static_cast<int>(mode);
    }
}

TEST_F(Intermixing, OverlappingSlabsHaveTheirCalculatedColour) {
    const Layers main = uniform(cube(40));
    FusedLayer other = fused("other", uniform(cube(40, {10, 15, 0})), matter(green, 0.03));
    View view = unlit(matter(red, 0.02));
    // From the front, a ray passes 15 mm of red, 25 mm of both, and 15 mm of green.
    const auto expected = [](double main_opacity, double other_opacity, bool from_front) {
        const glm::dvec4 of_main = glm::dvec4(1, 0, 0, 1) * -std::log(0.98) * main_opacity;
        const glm::dvec4 of_other = glm::dvec4(0, 1, 0, 1) * -std::log(0.97) * other_opacity;
        glm::dvec4 sum{};
        for (const glm::dvec4& part : {15.0 * (from_front ? of_main : of_other), 25.0 * (of_main + of_other),
                                       15.0 * (from_front ? of_other : of_main)})
            sum += (1 - sum.w) * (1 - std::exp(-part.w)) * part / std::max(part.w, 1e-9);
        return sum;
    };
    for (const Mode mode : sampling_modes) {
        view.rendering.mode = mode;
        for (const glm::dvec2 opacities : {glm::dvec2(1, 1), {0.3, 0.6}, {0, 1}, {1, 0}}) {
            view.opacity = opacities.x;
            other.style.opacity = opacities.y;
            for (const bool from_front : {true, false}) {
                view.camera.back = {0, from_front ? -1 : 1, 0};
                EXPECT_TRUE(
                    is_about(seen(fusion(main, {other}, view)), expected(opacities.x, opacities.y, from_front)));
            }
        }
    }
    view = unlit(view.look);
    other.style = {other.style.look, 1, false};
    EXPECT_TRUE(is_about(seen(fusion(main, {other}, view)), expected(1, 0, true)));
    view.is_visible = false;
    EXPECT_TRUE(is_about(seen(fusion(main, {other}, view)), {}));
}

TEST_F(Intermixing, ALayerKeepsTheOpacityThatItHasAlone) {
    Look look = matter(green, 0.004);
    look.transfer.layer.reset();
    const Picture picture =
        fusion(uniform(cube(60, {-30, 0, 0})), {fused("small", uniform(cube(20, {30, 0, 0})), look)}, unlit(look));
    for (const double x : {-30, 30}) EXPECT_NEAR(seen(picture, {x, 0, 0}).w, 1 - std::pow(0.996, 256), 0.005);
}

TEST_F(Intermixing, ALayerBeyondTheMainGridIsWholeUntilItIsCut) {
    const Layers main = uniform(cube(40));
    const FusedLayer large = fused("large", uniform(cube(100)), matter(green, 0.01));
    const auto through = [](double length) { return glm::dvec4(0, 1, 0, 1) * (1 - std::pow(0.99, length)); };
    const Vector3 beside{-41, 0, 35};
    View view = unlit(matter(red, 0));
    for (const Mode mode : sampling_modes) {
        view.rendering.mode = mode;
        view.rendering.clipping = {};
        EXPECT_TRUE(is_about(seen(fusion(main, {large}, view), beside), through(100)));
        view.rendering.clipping = {.planes = {{{0, -30, 0}, {0, -1, 0}}}};
        EXPECT_TRUE(is_about(seen(fusion(main, {large}, view), beside), through(80)));
        view.rendering.clipping = {.high = {1, 0.75, 1}};
        const Picture cropped = fusion(main, {large}, view);
        EXPECT_TRUE(is_about(seen(cropped, beside), {}));
        EXPECT_TRUE(is_about(seen(cropped), through(30)));
    }
}

TEST_F(Intermixing, TheNearerSurfaceHidesTheOther) {
    // The two balls cut each other in the plane x = 0.
    const Layers main = marker(oblique(), {-4, 0, 0}, 14);
    FusedLayer other = fused("other", marker(sheared(), {4, 0, 0}, 14), matter(green));
    other.style.look.colour_map = ColourMap::green;
    View view = unlit(matter(red));
    view.look.colour_map = ColourMap::red;
    view.rendering.sampling = 1;
    for (const Mode mode : {Mode::slicing, Mode::raycast, Mode::iso}) {
        view.rendering.mode = mode;
        const Picture picture = fusion(main, {other}, view);
        EXPECT_TRUE(is_about(seen(picture, {-5, 0, 0}), {1, 0, 0, 1})) << static_cast<int>(mode);
        EXPECT_TRUE(is_about(seen(picture, {5, 0, 0}), {0, 1, 0, 1})) << static_cast<int>(mode);
    }
}

TEST_F(Intermixing, ProjectionsAddUpThroughTheirColourMaps) {
    const Layers main = uniform(cube(40));
    FusedLayer other = fused("other", uniform(cube(40, {20, 50, 0})), {.projection = ValueRange{0, 350}});
    other.style.look.colour_map = ColourMap::hot;
    other.style.opacity = 0.5;
    View view = unlit({.projection = ValueRange{0, 500}, .colour_map = ColourMap::cyan});
    view.rendering.mode = Mode::mip;
    const glm::dvec3 hot = gl::as_glm(mapped_colour(ColourMap::hot, 200 / 350.0)) / 2.0F;
    const Picture picture = fusion(main, {other}, view);
    EXPECT_TRUE(is_about(seen(picture, {-10, 0, 0}), {0, 0.4, 0.4, 0.4}));
    EXPECT_TRUE(is_about(seen(picture, {30, 0, 0}), {hot, 0.5}));
    EXPECT_TRUE(is_about(seen(picture, {10, 0, 0}), {hot + glm::dvec3(0, 0.4, 0.4), hot.y + 0.4}));
    EXPECT_TRUE(is_about(seen(fusion(main, {}, view)), {0, 0.4, 0.4, 0.4}));
}

TEST_F(Intermixing, FourVolumesAndTwoLabelLayersShowInTheOrderOfDepth) {
    const Layers main = marker(oblique(), {-15, 0, 12});
    std::vector others{fused("a", marker(sheared(), {0, 0, 15}), matter(green)),
                       fused("b", marker(cube(30, {40, 0, 0}), {40, 0, 0}), matter(blue)),
                       fused("c", marker(cube(30, {-20, 0, -40}), {-20, 0, -40}), matter({1, 1, 0})),
                       fused("before", labelled(cube(30, {40, -25, 0}), {40, -25, 0}, {1, 0, 1})),
                       fused("behind", labelled(cube(30, {0, 30, 8}), {0, 30, 8}, {0, 1, 1}))};
    others[3].style.opacity = 0.4;
    View view = unlit(matter(red));
    view.scan_opacity = 1;
    for (const Mode mode : sampling_modes) {
        view.rendering.mode = mode;
        const Picture picture = fusion(main, others, view);
        EXPECT_TRUE(is_about(seen(picture, {-15, 0, 12}), {1, 0, 0, 1}));
        EXPECT_TRUE(is_about(seen(picture, {0, 0, 13}), {0, 1, 0, 1}));
        EXPECT_TRUE(is_about(seen(picture, {0, 0, 4}), {0, 1, 1, 1}));
        EXPECT_TRUE(is_about(seen(picture, {40, 0, 0}), {0.4, 0, 1, 1}));
        EXPECT_TRUE(is_about(seen(picture, {-20, 0, -40}), {1, 1, 0, 1}));
    }
}

TEST_F(Intermixing, TheMostLabelLayersFitTheTextureUnits) {
    Layers main = marker(oblique(), {0, 0, 15});
    main.labels = labelled(oblique(), {0, 0, -15}, blue, {.hidden = 0b10, .opacities = {{3, 0.5}}}).labels;
    std::vector<FusedLayer> others;
    others.reserve(FusedLayer::most + 1);
    const auto place = [](std::size_t i) { return Vector3(17.0 * static_cast<double>(i) - 51, 0, 45); };
    const auto colour = [](std::size_t i) { return Colour{static_cast<float>(i) / 8, 1, 0}; };
    for (std::size_t i = 0; i < FusedLayer::most; ++i)
        others.push_back(fused("labels", labelled(cube(24, place(i)), place(i), colour(i))));
    View view = unlit(matter(red));
    for (const Mode mode : sampling_modes) {
        view.rendering.mode = mode;
        const Picture picture = fusion(main, others, view);
        for (std::size_t i = 0; i < FusedLayer::most; ++i)
            EXPECT_TRUE(is_about(seen(picture, place(i)), {colour(i)[0], 1, 0, 1})) << i;
        EXPECT_TRUE(is_about(seen(picture, {0, 0, -15}), {0, 0, 0.5, 0.5}));
    }
    others.push_back(others.front());
    EXPECT_THAT(error_of([&] { figure_.show(main, others); }), testing::HasSubstr("At most 7 layers"));
}

TEST_F(Intermixing, FusedLabelsDimTheIntensitiesWhileTheyShow) {
    const Layers main = uniform(cube(40));
    FusedLayer labels = fused("labels", labelled(cube(30, {40, 0, 0}), {40, 0, 0}, green));
    View view = unlit(matter(red, 0.05));
    view.scan_opacity = 0.25;
    EXPECT_NEAR(seen(fusion(main, {labels}, view)).w, 1 - std::pow(0.95, 10), 0.005);
    labels.style.opacity = 0;
    EXPECT_NEAR(seen(fusion(main, {labels}, view)).w, 1 - std::pow(0.95, 40), 0.005);
}

TEST_F(Intermixing, BothMethodsAgreeAndSkippingChangesNothing) {
    const Layers main = marker(oblique(), {-6, 0, 0}, 16);
    const FusedLayer other = fused("other", marker(sheared(), {8, 5, 6}, 14), matter(green, 0.3));
    View view = unlit(matter(red, 0.06));
    view.camera = Camera::facing(main.grid(), Side::anterior);
    view.camera.orbit(0.5, 0.3);
    std::vector<Picture> pictures;
    for (const Mode mode : all_modes) {
        view.rendering = {.mode = mode, .sampling = 0.25, .skips_empty_space = false};
        const Picture slow = fusion(main, {other}, view);
        view.rendering.skips_empty_space = true;
        EXPECT_LT(mismatch(pictures.emplace_back(fusion(main, {other}, view)), slow).first, 0.1);
        EXPECT_GT(seen(slow).w, 0.9);
    }
    EXPECT_LT(mismatch(pictures[0], pictures[1]).first, 0.5);
}

TEST_F(Intermixing, ALayerShadesAndOccludesAnother) {
    const Layers wall = uniform(centred({.size = {40, 4, 40}, .spacing = {2, 2, 2}}, {0, 14, 0}));
    // The plate lies outside the wall's grid, 10 mm before it.
    const FusedLayer plate =
        fused("plate", uniform(centred({.size = {10, 2, 20}, .spacing = {2, 2, 2}})), matter({1, 1, 1}));
    View view = unlit(matter({1, 1, 1}));
    const Light from_left{.azimuth = -45, .elevation = 0};
    view.rendering = {.mode = Mode::slicing, .has_shadows = true, .light = from_left, .sampling = 0.5};
    const Picture shadowed = fusion(wall, {plate}, view);
    EXPECT_LT(seen(shadowed, {15, 0, 0}).x, 0.6 * seen(shadowed, {-15, 0, 0}).x);
    EXPECT_NEAR(seen(shadowed, {33, 0, 0}).x, seen(shadowed, {-15, 0, 0}).x, 0.02);
    view.rendering = {.mode = Mode::raycast, .has_occlusion = true, .light = from_left, .sampling = 0.5};
    FusedLayer nearer = plate;
    nearer.grid.origin.y += 5;
    const Picture occluded = fusion(wall, {nearer}, view, 16);
    EXPECT_LT(seen(occluded, {-11, 0, 0}).x, 0.9 * seen(occluded, {-35, 0, 0}).x);
}

TEST_F(Intermixing, PicksAreInTheMainLayersOriginalIndices) {
    const Grid original = cube(32);
    Header header{.grid = oblique()};
    header.resliced_from = original;
    LayerTextures textures(device());
    textures.show(layers_of(make_volume(header, [](const Index3&) { return 0; })));
    textures.fuse({fused("labels", labelled(cube(24, {50, 0, 0}), {50, 0, 0}, green))});
    LiveView live;
    live.update(textures, Shot::of(textures, unlit(matter(red)), glm::ivec2(pixels)));
    const auto hits = live.pick(textures, std::vector<Point>{{57, 32}, {32, 32}});
    const Hit hit = hits.at(0).value_or(Hit{.label = 1});
    // A pick lies most of a voxel beneath the surface.
    EXPECT_LT(glm::distance(original.position_of(hit.index), {50, -6.5, 0}), 1);
    EXPECT_EQ(hit.label, 0);
    EXPECT_FALSE(hits.at(1));
}

TEST_F(Intermixing, OnlyAVisibleChangeRedrawsAndItRefillsNoTexture) {
    LayerTextures textures(device());
    textures.show(uniform(cube(40)));
    FusedLayer other = fused("other", uniform(cube(20)), matter(green));
    textures.fuse({other});
    const int revision = textures.revision();
    LiveView live;
    const auto redraws = [&] {
        textures.fuse({other});
        live.update(textures, Shot::of(textures, unlit(matter(red)), {16, 16}));
        const bool was_final = live.is_final();
        while (!live.is_final()) live.refine(textures);
        return !was_final;
    };
    EXPECT_TRUE(redraws());
    EXPECT_FALSE(redraws());
    other.style.look.window.high = 50;
    EXPECT_FALSE(redraws());
    other.style.opacity = 0.5;
    EXPECT_TRUE(redraws());
    other.grid.origin.x += 1;
    EXPECT_TRUE(redraws());
    EXPECT_EQ(textures.revision(), revision);
    other.layers = uniform(cube(20));
    EXPECT_TRUE(redraws());
    other.name = "renamed";
    EXPECT_TRUE(redraws());
}

TEST_F(Intermixing, TheAutomaticMethodSlicesSmallPicturesAndForShadows) {
    const Layers layers = uniform(cube(40));
    View view = View::of(layers.grid(), matter(red));
    const auto method = [&](int size) { return Shot::alone(layers, view, glm::ivec2(size)).rendering.mode; };
    EXPECT_EQ(view.rendering.mode, Mode::automatic);
    EXPECT_EQ(method(64), Mode::slicing);
    EXPECT_EQ(method(700), Mode::raycast);
    view.rendering.has_occlusion = true;
    EXPECT_EQ(method(64), Mode::raycast);
    view.rendering.has_shadows = true;
    EXPECT_EQ(method(700), Mode::slicing);
    EXPECT_FALSE(view.rendering.occludes());
}

}  // namespace

}  // namespace voxwright::test
