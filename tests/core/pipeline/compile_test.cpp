#include "app/engine/catalogue.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/step_text.hpp"
#include "core/table.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/particles.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Recipe recipe_of(const std::vector<std::string>& steps) {
    return parse_steps(all_steps(), steps);
}

TEST(Compile, PlansEachStepOnceForARun) {
    int plans = 0;
    const Step& gaussian = find_step(all_steps(), "gaussian");
    Step counted = gaussian;
    counted.plan = [&](const Invocation& given, const Header& input) {
        ++plans;
        return gaussian.plan(given, input);
    };
    const Volume scan = phantom();
    const TemporaryFolder folder;
    const Graph graph = compile_for(scan, {Invocation(counted)});
    perform(device(), Task::of(graph, folder / "whole.nrrd"), {});
    stream(device(), Task::of(graph, folder / "slabs.nrrd"), {.scratch_folder = folder.path(), .most_depth = 9});
    EXPECT_EQ(plans, 1);
    EXPECT_TRUE(same_voxels(read_volume(folder / "slabs.nrrd"), read_volume(folder / "whole.nrrd")));
}

TEST(Compile, GraphsOfOnePoolShareWhatTheyHaveInCommon) {
    const Inputs inputs{source_of(DeviceVolume{phantom().header()})};
    const auto pool = std::make_shared<NodePool>();
    const auto graph_of = [&](const std::vector<std::string>& steps) {
        Graph graph(inputs, {}, pool);
        for (const Invocation& step : recipe_of(steps)) graph.add(step);
        return graph;
    };
    const Graph first = graph_of({"gaussian", "median", "threshold:from=input,low=3"});
    const Graph second = graph_of({"gaussian:as=smooth", "median:radius=2", "threshold:from=input,low=3"});
    EXPECT_EQ(first.stages()[0].step, second.stages()[0].step);
    EXPECT_NE(first.stages()[1].step, second.stages()[1].step);
    EXPECT_EQ(first.stages()[2].step, second.stages()[2].step);
}

TEST(Compile, KeptResultsFollowTheStepsThatChangeTheGrid) {
    const Volume scan = phantom();
    const Volume expected = run_steps(
        device(), scan, {"threshold:low=0,as=body", "mask:from=input,with=body,fill=7", "crop:x=5..", "crop:z=..30"});
    EXPECT_TRUE(same_voxels(
        run_steps(device(), scan,
                  {"threshold:low=0,as=body", "crop:from=input,x=5..", "crop:z=..30", "mask:with=body,fill=7"}),
        expected));
    EXPECT_TRUE(same_voxels(
        run_steps(device(), scan,
                  {"crop:x=5..", "crop:z=..30", "threshold:low=0,as=body", "mask:from=input,with=body,fill=7"}),
        expected));
}

class SecondFile : public KernelTest {
protected:
    static double ramp(const Vector3& position) { return 20 + 2 * position[0] + position[1] + 3 * position[2]; }

    TemporaryFolder folder_;
    std::string file_ = folder_ / "other.nrrd";
    Grid scan_{.size = {19, 5, 4}, .oriented = true, .physical = true};
};

TEST_P(SecondFile, OnAnotherGridIsResampledLinearlyInPatientSpace) {
    const Grid own{
        .size = {8, 4, 3}, .spacing = {2, 2, 2}, .origin = {-0.5, -1, -0.25}, .oriented = true, .physical = true};
    write_volume(file_, make_volume({.type = type(), .grid = own, .states_kind = true},
                                    [&](const Index3& at) { return std::ceil(ramp(own.position_of(centre_of(at)))); }));
    const Volume blank({.type = type(), .grid = scan_});
    const Volume result = run_steps(styled_device(), blank, {"combine:with=" + file_});
    // The file's last voxel lies at 13.5, and ends at 14.5.
    EXPECT_TRUE(close_to(
        result,
        [](const Index3& at) {
            return at[0] > 14 ? 0
                              : 0.75 + ramp({std::min(static_cast<double>(at[0]), 13.5),
                                             1.0 * static_cast<double>(at[1]), 1.0 * static_cast<double>(at[2])});
        },
        type() == VoxelType::float32 ? 1e-3 : 0.51));
    EXPECT_THAT(reports_of(styled_device(), blank, {"combine:with=" + file_}).front().warnings,
                ElementsAre(HasSubstr("does not cover the whole scan")));
}

INSTANTIATE_TEST_SUITE_P(Kernels, SecondFile, KernelTest::cases(), KernelTest::case_name);

TEST(SecondFiles, OnTheScansGridFollowItsStepsAndMasksAreNotBlended) {
    const TemporaryFolder folder;
    const Volume scan = phantom();
    const auto inside = [](const Index3& at) { return at[0] > 20 ? 255 : 0; };
    write_volume(folder / "mask.nii", make_volume({.grid = scan.header().grid}, inside));
    const std::string take = "treat-as:kind=intensity,from=" + folder / "mask.nii";
    EXPECT_TRUE(close_to(
        run_steps(device(), scan, {"crop:x=9..", "resample:factor=2x1x1", take}),
        [](const Index3& at) { return at[0] / 2 + 9 > 20 ? 255 : 0; }, 0));
}

TEST(SecondFiles, WithoutPatientSpaceMustHaveTheScansSize) {
    const TemporaryFolder folder;
    write_volume(folder / "small.nrrd", noise(VoxelType::int16, {9, 8, 7}));
    EXPECT_THAT(error_of([&] { run_steps(device(), phantom(), {"combine:with=" + folder / "small.nrrd"}); }),
                HasSubstr("must be equal"));
}

TEST(SecondFiles, ThatLookLikeLabelsAreNotComputedWith) {
    const TemporaryFolder folder;
    const Volume mask =
        make_volume({.kind = Kind::mask, .grid = {.size = {30, 9, 9}}}, [](const Index3& at) { return at[1] > 4; });
    write_volume(folder / "labels.nii",
                 make_volume(VoxelType::uint16, mask.size(), [](const Index3& at) { return at[0] / 10 * 150; }));
    EXPECT_THAT(error_of([&] { run_steps(device(), mask, {"combine:op=max,with=" + folder / "labels.nii"}); }),
                HasSubstr("look like labels"));
}

TEST(SecondFiles, AsAnInputHaveTheirOwnSample) {
    const TemporaryFolder folder;
    const Volume scan = phantom();
    write_volume(folder / "other.nrrd", scan);
    write_volume(folder / "left.nrrd", make_volume({.kind = Kind::mask, .grid = scan.header().grid},
                                                   [](const Index3& at) { return at[0] < 9; }));
    const std::string otsu = "otsu:from=" + folder / "other.nrrd";
    const std::vector<std::string> steps{"mask:with=" + folder / "left.nrrd", otsu, "measure"};
    EXPECT_TRUE(same_voxels(run_steps(device(), scan, steps), run_steps(device(), scan, {"otsu"})));
    const auto fraction = [](const std::vector<StepReport>& reports) {
        return reports.back().result.as<Table>()->fraction.value_or(VolumeFraction{}).value;
    };
    EXPECT_EQ(fraction(reports_of(device(), scan, steps)), fraction(reports_of(device(), scan, {"otsu", "measure"})));
}

TEST(Tables, OfTheSameLabelsAreJoinedByColumnName) {
    Table table{{{"label", "", 0, {2, 5}}, {"a", "", 0, {1, 2}}}};
    table.join({{{"label", "", 0, {2, 5}}, {"b", "", 0, {3, 4}}}});
    EXPECT_EQ(table.columns.size(), 3);
    EXPECT_THAT(table.values("b"), ElementsAre(3, 4));
    EXPECT_EQ(table.row_of(5), 1);
    EXPECT_EQ(table.row_of(3), std::nullopt);
    EXPECT_THAT(error_of([&] { table.join({{{"label", "", 0, {2, 6}}}}); }), HasSubstr("cannot be joined"));
    EXPECT_THAT(error_of([&] {
                    table.join({{{"label", "", 0, {2, 5}}, {"a", "", 0, {1, 3}}}});
                }),
                HasSubstr("different columns 'a'"));
}

}  // namespace

}  // namespace voxwright::test
