#include <gmock/gmock.h>

#include "classify/steps.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/runner.hpp"
#include "filters/editing/retouch.hpp"
#include "filters/labels/label_file.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using LabelFile = KernelTest;

TEST_P(LabelFile, OnAFlippedPermutedAndCoarserGridEachVoxelTakesTheLabelAtItsPlace) {
    const Grid own{.size = {5, 9, 4},
                   .spacing = {2, 2, 3},
                   .origin = {19.3, 1.2, 7.4},
                   .axes = {{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}},
                   .oriented = true,
                   .physical = true};
    const Volume labels = make_volume({type(), Kind::labels, own}, [](const Index3& voxel) {
        return 1 + offset_of(voxel, {5, 9, 4}) % 101;
    });
    const TemporaryFolder folder;
    write_volume(folder / "labels.nrrd", labels);
    const Volume scan({.type = VoxelType::int16, .grid = {.size = {23, 13, 7}, .oriented = true, .physical = true}});
    const auto expected = [&](const Index3& voxel) {
        const auto nearest = own.voxel_nearest(own.index_of(centre_of(voxel)));
        return nearest ? labels.at(*nearest) : 0;
    };
    EXPECT_TRUE(close_to(run_steps(styled_device(), scan, {"labels:file=" + folder / "labels.nrrd"}), expected, 0));
    EXPECT_GT(expected({10, 5, 3}), 0);
}

INSTANTIATE_TEST_SUITE_P(Kernels, LabelFile, KernelTest::cases(), KernelTest::case_name);

TEST(LabelFileWarnings, TellWhatBecameOfTheLabels) {
    const TemporaryFolder folder;
    const Grid grid{.size = {8, 6, 4}, .oriented = true, .physical = true};
    const auto warnings = [&](const Grid& own) {
        write_volume(folder / "labels.nrrd", make_volume({.grid = own}, [](const Index3&) { return 3; }));
        return reports_of(device(), Volume({.grid = grid}), {"labels:file=" + folder / "labels.nrrd"}).front().warnings;
    };
    EXPECT_THAT(warnings(grid), testing::IsEmpty());
    EXPECT_THAT(error_of([&] { warnings({.size = {4, 3, 2}}); }), HasSubstr("must be equal"));
    EXPECT_THAT(warnings({.size = {8, 6, 4}, .origin = {0, 0, 1}, .oriented = true, .physical = true}),
                ElementsAre(HasSubstr("25% of the labelled voxels lie outside")));
    EXPECT_THAT(warnings({.size = {4, 3, 2}, .spacing = {2, 2, 2}, .oriented = true, .physical = true}),
                ElementsAre(HasSubstr("regridded")));
    EXPECT_THAT(warnings({.size = {4, 3, 2}, .origin = {90, 0, 0}, .oriented = true, .physical = true}),
                ElementsAre(HasSubstr("outside")));
}

TEST(Retouch, CoversWholeVoxelsOfTheOriginalAndClearsToTheBackground) {
    const Header original{.kind = Kind::labels, .grid = {.size = {4, 3, 2}}, .quantity = classes_quantity};
    const Header finer = original.regridded({8, 6, 4}, {{-0.25, -0.25, -0.25}, {0.5, 0.5, 0.5}});
    const Invocation step = with_edits(
        Invocation(retouch_step),
        edits_of_touch_ups({4, 3, 2}, {{1, 0}, {2, 7}, {23, 5}}, {{5, "Cyst", {1, 0, 0}}, {7, "Air", {}, true}}));
    const Volume labels = make_volume(finer, [](const Index3&) { return 2; });
    const Volume result = download(device(), run_step(device(), step.plan(finer), upload(device(), labels)).volume);
    const auto expected = [](const Index3& voxel) {
        const std::int64_t offset = offset_of({voxel[0] / 2, voxel[1] / 2, voxel[2] / 2}, {4, 3, 2});
        if (offset == 1 || offset == 2) return 0;
        return offset == 23 ? 5 : 2;
    };
    EXPECT_TRUE(close_to(result, expected, 0));
    EXPECT_THAT(result.header().names, ElementsAre(testing::Field(&LabelName::name, "Cyst")));
    EXPECT_THAT(error_of([&] {
                    static_cast<void>(step.plan({.grid = {.size = {4, 3, 3}}}));
                }),
                HasSubstr("were made on"));
}

}  // namespace

}  // namespace voxwright::test
