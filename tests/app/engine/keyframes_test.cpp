#include <cmath>

#include <gmock/gmock.h>

#include "app/engine/catalogue.hpp"
#include "app/engine/project/keyframes.hpp"
#include "core/pipeline/step_text.hpp"

namespace voxwright::test {

namespace {

const Grid animated_grid{.size = {40, 30, 20}};

TEST(Keyframes, TheCameraPassesThroughEachAndTurnsHalfwayRoundWithoutAJump) {
    std::array<View, 4> views{};
    views[0].camera = Camera::facing(animated_grid, Side::anterior);
    views[1].camera = views[2].camera = Camera::facing(animated_grid, Side::posterior);
    views[3].camera = Camera::facing(animated_grid, Side::superior);
    Keyframes keyframes;
    for (const View& view : views)
        keyframes.push_back(Keyframe::of(2.0 * static_cast<double>(keyframes.size()), view, {}));
    Camera last = views[0].camera;
    for (int frame = 0; frame <= 180; ++frame) {
        const Camera camera = view_at(keyframes, frame / 30.0, {}).camera;
        EXPECT_NEAR(glm::length(camera.right()), 1, 1e-9);
        EXPECT_LT(glm::distance(camera.back, last.back), 0.1) << frame;
        // Between the two that are alike, it stands still.
        if (frame % 60 == 0 || frame / 60 == 1) {
            EXPECT_LT(glm::distance(camera.eye(), views.at(frame / 60).camera.eye()), 1e-9) << frame;
        }
        last = camera;
    }
}

TEST(Keyframes, TransferFunctionClippingAndStepValuesAreBlended) {
    View first;
    View second;
    second.look.transfer.points = {{0, {0, 0, 0}, 0}, {0.5, {0.5, 0.5, 0.5}, 1}, {1, {1, 1, 1}, 0}};
    second.rendering.clipping.high[0] = 0.2;
    const auto steps = [](const std::vector<std::string>& texts) { return parse_steps(all_steps(), texts); };
    const Keyframes keyframes{
        Keyframe::of(1, first, steps({"gaussian:sigma=1mm", "crop:x=0..10", "threshold:low=100"})),
        Keyframe::of(5, second, steps({"gaussian:sigma=3mm", "crop:x=0..21", "threshold:low=500"}))};
    const View view = view_at(keyframes, 2, {});
    EXPECT_DOUBLE_EQ(view.look.transfer.at(0.5).opacity, 0.625);
    EXPECT_DOUBLE_EQ(view.rendering.clipping.high[0], 0.8);
    EXPECT_EQ(recipe_at(keyframes, 2, steps({"gaussian", "crop", "threshold"})),
              steps({"gaussian:sigma=1.5mm", "crop:x=0..13", "threshold:low=200"}));
    EXPECT_EQ(recipe_at(keyframes, 9, steps({"gaussian", "median"})), steps({"gaussian:sigma=3mm", "median"}));
}

}  // namespace

}  // namespace voxwright::test
