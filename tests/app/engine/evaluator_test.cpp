#include "app/engine/preview/preview.hpp"
#include "core/io/formats.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/particles.hpp"
#include "tests/support/process.hpp"
#include "tests/support/projects.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ProjectSources : public testing::Test {
protected:
    void SetUp() override {
        write_volume(source_.path, scan_);
        original_ = load_source(device(), open_volume(source_.path), source_, {});
    }

    [[nodiscard]] Volume stripes(std::int64_t width) const {
        return make_volume({.kind = Kind::labels, .grid = scan_.header().grid, .names = {{2, "Liver", {1, 0, 0}}}},
                           [&](const Index3& at) { return at[0] / width; });
    }

    void save(const Project& project) const {
        SavedScene scene{source_, project, View::of(scan_.header().grid, {})};
        scene.record_sources();
        write_text(scene_, scene_to_text(scene, scene_));
    }

    TemporaryFolder folder_;
    std::string labels_ = folder_ / "labels.seg.nrrd";
    std::string scene_ = folder_ / "work.vxscene";
    Volume scan_ = phantom();
    Source source_{folder_ / "scan.nrrd"};
    std::shared_ptr<const DeviceVolume> original_;
    Evaluator evaluator_{device()};
};

TEST_F(ProjectSources, AFileThatChangesIsReadAgain) {
    for (const std::string& step : {"labels:file=" + labels_, "treat-as:from=" + labels_}) {
        for (const int width : {9, 14}) {
            write_volume(labels_, stripes(width));
            EXPECT_TRUE(same_voxels(shown_result(evaluator_, {original_, project_of({step})}), stripes(width))) << step;
        }
    }
}

TEST_F(ProjectSources, ASceneHoldsItsLabelsWhenTheirFileIsGone) {
    write_volume(labels_, stripes(9));
    save(project_of({"labels:file=" + labels_}));
    std::filesystem::remove(labels_);
    for (int saves = 0; saves < 2; ++saves) {
        const SavedScene scene = scene_from_text(read_text(scene_), scene_);
        const Volume result = shown_result(scene.project, original_);
        EXPECT_TRUE(same_voxels(result, stripes(9)));
        EXPECT_THAT(result.header().names, testing::Contains(testing::Field(&LabelName::name, "Liver")));
        save(scene.project);
    }
    ASSERT_EQ(run_cli({"run", scene_, "-o", folder_ / "out.nrrd", "select:labels=2"}).status, 0);
    EXPECT_TRUE(close_to(
        read_volume(folder_ / "out.nrrd"), [](const Index3& at) { return at[0] / 9 == 2; }, 0));
}

TEST_F(ProjectSources, ASceneHoldsEveryLayerOfASegmentation) {
    scan_ = Volume({.grid = {.size = {4, 1, 1}}});
    SetUp();
    // Two segments that overlap in the second voxel.
    write_text(
        labels_,
        "NRRD0004\ntype: uint8\ndimension: 4\nsizes: 2 4 1 1\nkinds: list domain domain domain\nencoding: ascii\n\n"
        "1 0 1 2 0 2 0 0\n");
    save(project_of({"labels:file=" + labels_}));
    std::filesystem::remove(labels_);
    Project project = scene_from_text(read_text(scene_), scene_).project;
    ASSERT_EQ(project.segmentations.size(), 1);
    const std::string id = project.segmentations.begin()->first;
    EXPECT_TRUE(close_to(
        shown_result(project, original_), [](const Index3& at) { return at[0] < 2; }, 0));
    project.stack.front().invocation.set("file", id + "@channel=1");
    EXPECT_TRUE(close_to(
        shown_result(project, original_), [](const Index3& at) { return at[0] == 1 || at[0] == 2 ? 2 : 0; }, 0));
}

TEST_F(ProjectSources, LabelsThatAreTooLargeForASceneStayInTheirFile) {
    labels_ = folder_ / "noise.nii";
    write_volume(labels_, with_kind(noise(VoxelType::uint32, {220, 220, 220}), Kind::labels));
    SavedScene scene{source_, project_of({"labels:file=" + labels_}), View::of(scan_.header().grid, {})};
    scene.record_sources();
    EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("keep that file")));
    EXPECT_EQ(scene_from_text(scene_to_text(scene, scene_), scene_).checksums.size(), 1);
}

TEST_F(ProjectSources, ASceneTellsOfAnotherSourceThatHasChanged) {
    write_volume(labels_, stripes(9));
    save(project_of({"mask:with=" + labels_}));
    EXPECT_THAT(scene_from_text(read_text(scene_), scene_).changed_sources(), testing::IsEmpty());
    write_volume(labels_, stripes(10));
    EXPECT_THAT(scene_from_text(read_text(scene_), scene_).changed_sources(),
                ElementsAre(HasSubstr("labels.seg.nrrd' has changed")));
}

TEST_F(ProjectSources, ACommandRefusesASceneWhoseScanHasChangedAndNeverReplacesThat) {
    save(project_of({"threshold:low=0"}));
    EXPECT_EQ(run_cli({"run", scene_, "-o", source_.path}).status, 2);
    EXPECT_EQ(run_cli({"measure", scene_, "-o", folder_ / "table.csv"}).status, 0);
    write_volume(source_.path, make_volume(scan_.header(), [](const Index3&) { return 1; }));
    EXPECT_EQ(run_cli({"measure", scene_, "-o", folder_ / "table.csv"}).status, 1);
}

TEST_F(ProjectSources, AnEditRerunsOnlyWhatDependsOnItAndAFigureRerunsNothing) {
    Project project = project_of({"median", "threshold:low=0"});
    int runs = 0;
    const Step& median = project.stack.front().invocation.step();
    Step counted = median;
    counted.plan = [&](const Invocation& given, const Header& input) {
        Plan plan = median.plan(given, input);
        plan.run = [&runs, own = plan.run](voxwright::Run& run) {
            ++runs;
            own(run);
        };
        return plan;
    };
    project.stack.front().invocation = Invocation(counted);
    Evaluator evaluator(device());
    PreviewBuilder window(evaluator, {});
    window.evaluate({original_, project}, {});
    project.stack.back().invocation.set("low", 300.0);
    window.evaluate({original_, project}, {});
    EXPECT_NE(PreviewBuilder(evaluator, {}).evaluate({original_, project}, {}).layers.labels, nullptr);
    EXPECT_EQ(runs, 1);
}

}  // namespace

}  // namespace voxwright::test
