#include <cmath>

#include <glm/gtc/matrix_transform.hpp>

#include "app/engine/catalogue.hpp"
#include "classify/train_step.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/step_text.hpp"
#include "core/table.hpp"
#include "filters/editing/retouch.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;

constexpr const char* oblique_reslice = "reslice:x=3+1+0.5,y=-1+3+1";

Grid tilted_grid(const Index3& size) {
    glm::dmat3 axes(glm::rotate(glm::dmat4(1.0), 0.4, Vector3(1, 2, 3)));
    axes[2] = glm::normalize(axes[2] + 0.2 * axes[1]);
    return {size, {1, 1.25, 2}, {-7, 30, 4}, axes, true, true};
}

Volume placed_on(const Volume& volume, const Grid& grid, Kind kind = Kind::intensity) {
    return make_volume({volume.header().type, kind, grid}, [&](const Index3& at) { return volume.at(at); });
}

Vector3 index_under(const Volume& input, const Volume& result, const Index3& at) {
    return input.header().grid.index_of(result.header().grid.position_of(centre_of(at)));
}

/// Where float and double may pick different voxels.
bool is_near_a_face(const Vector3& index) {
    return glm::compMin(glm::abs(glm::fract(index) - 0.5)) < 1e-4;
}

double trilinear_at(const Volume& volume, const Vector3& index) {
    const Vector3 low = glm::floor(index);
    double sum = 0;
    for_each_voxel({2, 2, 2}, [&](const Index3& corner) {
        const double weight = glm::compMul(1.0 - glm::abs(low + centre_of(corner) - index));
        sum += weight * volume.at(nearest_voxel({std::llround(low.x), std::llround(low.y), std::llround(low.z)}, corner,
                                                volume.size()));
    });
    return sum;
}

Object object_after(const Volume& input, const std::vector<std::string>& steps) {
    return reports_of(device(), input, steps).back().result;
}

class ResliceKernels : public KernelTest {};

TEST_P(ResliceKernels, InterpolatesLinearlyAndFillsWithTheLowestValue) {
    const Volume input = placed_on(noise(type(), {7, 5, 3}), tilted_grid({7, 5, 3}));
    double lowest = infinity;
    for_each_voxel(input.size(), [&](const Index3& at) { lowest = std::min(lowest, input.at(at)); });
    const Volume result = run_steps(styled_device(), input, {oblique_reslice});
    const auto exact = [&](const Index3& at) {
        const Vector3 index = index_under(input, result, at);
        if (is_near_a_face(index)) return result.at(at);
        return input.header().grid.voxel_nearest(index) ? trilinear_at(input, index) : lowest;
    };
    EXPECT_TRUE(close_to(result, exact, (type() == VoxelType::float32 ? 0 : 1) + 1e-5 * noise_amplitude(type())));
}

TEST_P(ResliceKernels, TakesTheNearestLabel) {
    const Volume input = make_volume({type(), Kind::labels, tilted_grid({7, 5, 3})}, [](const Index3& at) {
        return 1 + offset_of(at, {7, 5, 3});
    });
    const Volume result = run_steps(styled_device(), input, {oblique_reslice});
    const auto exact = [&](const Index3& at) {
        const Vector3 index = index_under(input, result, at);
        if (is_near_a_face(index)) return result.at(at);
        const std::optional<Index3> voxel = input.header().grid.voxel_nearest(index);
        return voxel ? input.at(*voxel) : 0;
    };
    EXPECT_TRUE(close_to(result, exact, 0));
}

INSTANTIATE_TEST_SUITE_P(Styles, ResliceKernels, KernelTest::cases(), KernelTest::case_name);

Header resliced_header(const Header& input, const std::vector<std::string>& steps) {
    return compile_for(input, parse_steps(all_steps(), steps)).result().volume->header();
}

TEST(Reslice, StraightensAScanAndCoversAllOfIt) {
    const Grid input = tilted_grid({20, 15, 9});
    const Grid grid = resliced_header({.grid = input}, {"reslice:through=1.25+-2.5+3.1"}).grid;
    EXPECT_EQ(grid.axes, glm::dmat3(1.0));
    EXPECT_EQ(grid.spacing, Vector3(1));
    const Vector3 through = grid.index_of({1.25, -2.5, 3.1});
    EXPECT_LT(glm::distance(through, glm::round(through)), 1e-9);
    for_each_voxel({2, 2, 2}, [&](const Index3& corner) {
        EXPECT_TRUE(
            grid.voxel_nearest(grid.index_of(input.position_of(centre_of(corner) * centre_of(input.size) - 0.5))));
    });
}

TEST(Reslice, CopiesAStraightScanAndA2DImage) {
    for (const Index3& size : {Index3{9, 7, 5}, Index3{9, 7, 1}}) {
        const Volume input = placed_on(noise(VoxelType::float32, size), {size, Vector3(0.3), {0.1, 7, -3}});
        EXPECT_TRUE(same_voxels(run_steps(device(), input, {"reslice"}), input));
    }
}

TEST(Reslice, BeginsANewOriginalGridAndRemembersTheFirst) {
    const Grid input = tilted_grid({20, 15, 9});
    const Header header =
        resliced_header({.grid = input}, {"crop:x=2..9", oblique_reslice, "crop:y=1..5", "reslice:spacing=0.5x1x2mm"});
    EXPECT_EQ(header.original_grid(), header.grid);
    EXPECT_EQ(header.grid.spacing, Vector3(0.5, 1, 2));
    EXPECT_TRUE(is_same_grid(header.resliced_from.value_or(Grid{}), input));
}

TEST(Reslice, RefusesWhatGivesNoGrid) {
    const auto error = [](const char* step) {
        return error_of([&] { resliced_header({.grid = tilted_grid({9, 9, 9})}, {step}); });
    };
    EXPECT_THAT(error("reslice:x=1+0"), HasSubstr("three numbers"));
    EXPECT_THAT(error("reslice:x=0+0+0"), HasSubstr("cannot be 0+0+0"));
    EXPECT_THAT(error("reslice:x=1+1+0,y=-2+-2+0"), HasSubstr("parallel"));
    EXPECT_THAT(error("reslice:spacing=0.001um"), HasSubstr("too many"));
    EXPECT_THAT(error("reslice:like=input,spacing=2"), HasSubstr("either"));
    EXPECT_THAT(error("reslice:like=nothing"), HasSubstr("neither a kept result nor a file"));
}

TEST(Reslice, TakesTheGridOfAFileOrOfAKeptResult) {
    const TemporaryFolder folder;
    const Volume input = placed_on(noise(VoxelType::int16, {12, 9, 7}), tilted_grid({12, 9, 7}));
    const Volume turned = run_steps(device(), input, {oblique_reslice});
    write_volume(folder / "like.nrrd", turned);
    const auto exact = [&](const Index3& at) { return turned.at(at); };
    EXPECT_TRUE(close_to(run_steps(device(), input, {"reslice:like=" + folder / "like.nrrd"}), exact, 1));
    EXPECT_TRUE(same_voxels(
        run_steps(device(), input, {std::string(oblique_reslice) + ",as=a", "reslice:from=input,like=a"}), turned));
}

TEST(Reslice, IsFollowedByKeptResultsEvenIfTheSizeStays) {
    const Volume input = noise(VoxelType::int16, {9, 9, 5});
    const Volume difference =
        run_steps(device(), input, {"reslice:x=0+1+0,y=-1+0+0", "combine:with=input,op=subtract"});
    EXPECT_TRUE(close_to(
        difference, [](const Index3&) { return 0; }, 0));
}

TEST(Reslice, LeavesItsFillOutOfTheSampleAndMeasuresTheScan) {
    const Volume input =
        make_volume({.grid = tilted_grid({32, 24, 12})}, [](const Index3& at) { return at[0] < 8 ? 10 : 200; });
    const auto table = object_after(input, {oblique_reslice, "threshold:high=100", "label", "measure"}).as<Table>();
    ASSERT_EQ(table->rows(), 1);
    EXPECT_NEAR(table->fraction.value_or(VolumeFraction{}).value, 0.25, 0.01);
    EXPECT_NEAR(table->values("volume")[0] / (8 * 24 * 12 * input.header().grid.voxel_volume()), 1, 0.02);
    EXPECT_NEAR(table->values("mean")[0], 13, 3);
    EXPECT_EQ(table->values("touches_border")[0], 1);

    const auto within =
        object_after(input, {"region:x=0..16", oblique_reslice, "threshold:high=100", "measure"}).as<Table>();
    EXPECT_NEAR(within->fraction.value_or(VolumeFraction{}).value, 0.5, 0.02);
}

TEST(Reslice, KeepsHandEditsOnTheirVoxels) {
    const Volume empty =
        make_volume({VoxelType::uint8, Kind::labels, tilted_grid({12, 9, 7})}, [](const Index3&) { return 0; });
    const Invocation retouch = with_edits(Invocation(retouch_step),
                                          edits_of_touch_ups(empty.size(), {{7, 3}, {300, 2}, {301, 1}, {555, 4}}, {}));
    for (Recipe steps : {parse_steps(all_steps(), {oblique_reslice}),
                         parse_steps(all_steps(), {oblique_reslice, "spacing:size=2x3x1mm", "crop:x=1..99"})}) {
        Recipe before = steps;
        before.insert(before.begin(), retouch);
        steps.push_back(retouch);
        const Volume expected = run_recipe(device(), empty, before);
        EXPECT_FALSE(close_to(
            expected, [](const Index3&) { return 0; }, 0));
        EXPECT_TRUE(same_voxels(run_recipe(device(), empty, steps), expected));
    }
}

TEST(Reslice, KeepsStrokesOnTheirVoxelsAndDropsThoseThatWereCroppedAway) {
    const TemporaryFolder folder;
    // A reader would straighten sheared strokes.
    Grid grid = tilted_grid({24, 16, 8});
    grid.axes[2] = cross(grid.axes[0], grid.axes[1]);
    const Volume input = make_volume({.grid = grid}, [](const Index3& at) { return at[0] < 12 ? 10 : 200; });
    write_volume(folder / "strokes.nrrd", make_volume({.kind = Kind::labels, .grid = grid}, [](const Index3& at) {
                     if (at[1] == 15) return 3;
                     return at[1] == 6 && at[0] % 12 > 2 && at[0] % 12 < 9 && at[2] % 3 == 2
                                ? 1 + static_cast<int>(at[0] / 12)
                                : 0;
                 }));
    const auto trained = object_after(input, {"crop:y=0..13", oblique_reslice,
                                              "train:rounds=1,position=true,labels=" + folder / "strokes.nrrd"})
                             .as<TrainedModel>();
    const Volume resliced = run_steps(device(), input, {"crop:y=0..13", oblique_reslice});
    EXPECT_GE(trained->model.strokes.painted.size(), 20);
    for (const PaintedVoxel voxel : trained->model.strokes.painted)
        EXPECT_EQ(voxel.label, resliced.at(voxel_at(voxel.offset, resliced.size())) == 200 ? 2 : 1);
}

}  // namespace
}  // namespace voxwright::test
