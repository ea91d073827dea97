#include "app/engine/project/strokes.hpp"
#include "app/session/brush.hpp"
#include "render/view.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

const Grid canvas{.size = {41, 31, 21}, .spacing = {1, 1, 2}, .physical = true};

std::shared_ptr<const Stroke> stroke(Plane plane, double radius, std::uint8_t label, const std::vector<Vector3>& path) {
    Brush brush(canvas, SlicePlane::across(SliceAxes(canvas, plane).through, 0).normal, radius, label);
    for (const Vector3& index : path) brush.move_to(index);
    return brush.stroke();
}

TEST(Brush, IsRoundInMillimetresAndStaysInItsSliceAndTheGrid) {
    const Volume painted = as_label_volume(flatten({stroke(Plane::coronal, 6, 2, {{3, 7, 10}})}, canvas.size), canvas);
    const auto disc = [](const Index3& voxel) {
        return voxel[1] == 7 && std::hypot(voxel[0] - 3, 2 * (voxel[2] - 10)) <= 6 ? 2 : 0;
    };
    EXPECT_TRUE(same_voxels(painted, make_volume(VoxelType::uint8, canvas.size, disc)));
}

TEST(Brush, ABallSweepsACapsuleInMillimetresHoweverManyMovesItTakes) {
    const auto capsule = [](const Index3& voxel) {
        return std::hypot(voxel[0] - std::clamp<std::int64_t>(voxel[0], 9, 30), voxel[1] - 7, 2 * (voxel[2] - 10)) <=
                       5.5
                   ? 2
                   : 0;
    };
    for (const int moves : {1, 21}) {
        Brush brush(canvas, std::nullopt, 5.5, 2);
        for (int move = 0; move <= moves; ++move) brush.move_to({9 + 21.0 * move / moves, 7, 10});
        EXPECT_TRUE(close_to(as_label_volume(flatten({brush.stroke()}, canvas.size), canvas), capsule, 0));
    }
}

TEST(Brush, OnAnObliqueSliceItCoversWhatIsSeenWithinItsRadiusAndNothingOffThePlane) {
    View view = View::of(canvas, {});
    view.turn_planes(canvas, Plane::sagittal, 0.6);
    view.turn_planes(canvas, Plane::coronal, -0.3);
    const SliceFrame frame = view.frame(canvas, Plane::axial, {0, 0, 200, 200});
    Brush brush(canvas, frame.plane().normal, 7, 2);
    for (const double x : {80, 100, 120}) brush.move_to(frame.index_at({x, 100}));
    const Volume painted = as_label_volume(flatten({brush.stroke()}, canvas.size), canvas);
    const auto shown = strokes_in_slice({brush.stroke()}, canvas.size, frame.axes(), frame.plane());
    EXPECT_EQ(std::ranges::count(shown, 2), brush.stroke()->voxels.size());
    for (int pixel = 0; pixel < 200 * 200; ++pixel) {
        const auto [y, x] = std::div(pixel, 200);
        const auto voxel = canvas.voxel_nearest(frame.index_at({1.0 * x, 1.0 * y}));
        const double distance = std::hypot(x - std::clamp(x, 80, 120), y - 100) / frame.pixels_per_length();
        // Half the diagonal of a voxel is 1.23.
        if (!voxel || std::abs(distance - 7) < 1.25) continue;
        ASSERT_EQ(painted.at(*voxel), distance < 7 ? 2 : 0) << x << ", " << y;
    }
}

TEST(Brush, AFastThinStrokeHasNoGaps) {
    const Painted painted = flatten({stroke(Plane::axial, 0.01, 1, {{-9.2, 2.4, 5}, {60, 27.3, 5}})}, canvas.size);
    const Volume line = as_label_volume(painted, canvas);
    EXPECT_EQ(run_steps(device(), line, {"label"}).at(voxel_at(painted.voxels().back().offset, canvas.size)), 1);
    EXPECT_EQ(voxel_at(painted.voxels().back().offset, canvas.size)[0], 40);
    EXPECT_LT(painted.size(), 90);
}

TEST(Strokes, TheLastOneWinsAndErasedVoxelsAreGone) {
    const Strokes strokes{stroke(Plane::axial, 0.5, 1, {{0, 0, 0}, {3, 0, 0}}),
                          stroke(Plane::axial, 0.5, 2, {{1, 0, 0}}), stroke(Plane::sagittal, 0.5, 0, {{2, 0, 0}})};
    EXPECT_EQ(flatten(strokes, canvas.size), (Painted{{0, 1}, {1, 2}, {3, 1}}));
    const auto slice =
        strokes_in_slice(strokes, canvas.size, SliceAxes(canvas, Plane::coronal), SlicePlane::across(1, 0));
    EXPECT_THAT(std::vector(slice.begin(), slice.begin() + 5), testing::ElementsAre(1, 2, 0, 1, 0));
}

}  // namespace
}  // namespace voxwright::test
