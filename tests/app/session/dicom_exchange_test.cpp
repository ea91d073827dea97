#include "core/io/dicom_seg/dicom_source.hpp"
#include "core/io/subvolume.hpp"
#include "core/pipeline/step_text.hpp"
#include "tests/app/session/fixture.hpp"
#include "tests/support/containers.hpp"
#include "tests/support/dicom_segments.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;

class DicomExchange : public SessionTest {
protected:
    void SetUp() override {
        SessionTest::SetUp();
        write_series(ct_, grid_);
        write_rtstruct(contours_, {{3, "Tumour", {rectangle(1.5, 1.5, 4.5, 4.5, 2)}}});
    }

    /// Runs a command on the scan, and returns what it says.
    std::string run(const std::string& command, std::vector<std::string> words) {
        std::filesystem::remove(seg_);
        words.insert(words.begin(), {command, ct_, "-o", seg_});
        const Finished finished = run_cli(words);
        EXPECT_EQ(finished.status, 0) << finished.error;
        return finished.error;
    }

    testing::AssertionResult seg_holds_tumour() {
        const auto tumour = [](const Index3& at) {
            return at[2] == 2 && std::min(at[0], at[1]) >= 2 && std::max(at[0], at[1]) <= 4 ? 3 : 0;
        };
        return same_voxels(read_volume(seg_), make_volume(VoxelType::uint8, grid_.size, tumour));
    }

    Grid grid_{.size = {9, 7, 5}, .oriented = true, .physical = true};
    std::string ct_ = folder_ / "ct";
    std::string contours_ = folder_ / "rs.dcm";
    std::string seg_ = folder_ / "seg.dcm";
};

TEST_F(DicomExchange, TheCommandTurnsContoursIntoASegAndSaysWhatItHolds) {
    EXPECT_THAT(run("run", {"labels:file=" + contours_}), HasSubstr("the patient's name and ID"));
    EXPECT_TRUE(seg_holds_tumour());
    run("run", {"--also", "rois=" + contours_, "treat-as:kind=labels,from=rois"});
    EXPECT_TRUE(seg_holds_tumour());
    write_volume(folder_ / "labels.nrrd", read_volume(seg_));
    run("run", {"treat-as:kind=labels,from=" + (folder_ / "labels.nrrd")});
    EXPECT_TRUE(seg_holds_tumour());
}

TEST_F(DicomExchange, ContoursServeAsStrokes) {
    write_rtstruct(contours_, {{1, "Background", {rectangle(-0.5, -0.5, 3.5, 6.5, 2)}},
                               {2, "Bone", {rectangle(4.5, -0.5, 8.5, 6.5, 2)}}});
    run("segment", {"--labels", contours_});
    const Volume classes = read_volume(seg_);
    EXPECT_EQ(classes.at({0, 3, 2}), 0);
    EXPECT_EQ(classes.at({8, 3, 2}), 2);
    EXPECT_EQ(classes.header().names.back().name, "Bone");
}

TEST_F(DicomExchange, AnotherFrameOfReferenceIsTold) {
    EXPECT_THAT(run("run", {"labels:file=" + contours_}), testing::Not(HasSubstr("frame of reference")));
    write_series(ct_, grid_, {{"FrameOfReferenceUID", "2.25.78"}});
    EXPECT_THAT(run("run", {"labels:file=" + contours_}), HasSubstr("frame of reference is not the scan's"));
}

TEST_F(DicomExchange, TheWindowImportsContoursAndExportsASeg) {
    session_.loader.open(ct_);
    settle();
    session_.importer.open_labels(contours_);
    settle();
    session_.exporter.export_result(seg_);
    settle();
    EXPECT_THAT(session_.notices.current().value_or(Notice{}).text, HasSubstr("the patient's name and ID"));
    EXPECT_TRUE(seg_holds_tumour());
}

TEST_F(DicomExchange, ASceneHoldsTheContoursThatAStepNames) {
    session_.loader.open(ct_);
    settle();
    session_.stack.replace_stack({{parse_step(all_steps(), "labels:file=" + contours_)}});
    session_.scene.save(folder_ / "a.vxscene");
    settle();
    std::filesystem::remove(contours_);
    const Finished finished = run_cli({"run", folder_ / "a.vxscene", "-o", seg_});
    ASSERT_EQ(finished.status, 0) << finished.error;
    EXPECT_TRUE(seg_holds_tumour());
}

TEST_F(DicomExchange, ContoursOverASubvolumeAreFilledOnTheWholeScan) {
    const Header part = subvolume_of(open_volume(ct_), {{{1, 2, 1}, {8, 4, 4}}, {2, 2, 1}})->header();
    EXPECT_EQ(whole_scan_grid(part), grid_);
    EXPECT_EQ(whole_scan_grid(part.regridded({4, 2, 2}, {{0.75, 0, 1}, {0.5, 1, 1}})), grid_);
}

TEST_F(DicomExchange, AFolderOrZipStandsForItsSegmentationWhereLabelsAreWanted) {
    std::filesystem::copy_file(contours_, ct_ + "/rs.dcm");
    write_zip(folder_ / "one.zip", zip_items_of(ct_, "study/"));
    for (const std::string& name : {ct_, folder_ / "one.zip"}) {
        run("run", {"labels:file=" + name});
        EXPECT_TRUE(seg_holds_tumour());
    }
    write_rtstruct(ct_ + "/other.dcm", {{1, "Body", {rectangle(0, 0, 8, 6, 1)}}});
    write_zip(folder_ / "two.zip", zip_items_of(ct_));
    EXPECT_THAT(run_cli({"run", ct_, "-o", folder_ / "a.nrrd", "labels:file=" + (folder_ / "two.zip")}).error,
                HasSubstr("'other.dcm' or 'rs.dcm'"));
    run("run", {"labels:file=" + (folder_ / "two.zip@series=rs.dcm")});
    EXPECT_TRUE(seg_holds_tumour());
}

TEST_F(DicomExchange, LabelsWaitForTheScanThatIsBeingOpenedAndTellTheirWarnings) {
    write_rtstruct(contours_, {{3, "Tumour", {rectangle(1.5, 1.5, 4.5, 4.5, 2)}, "CLOSED_PLANAR", "2.25.5"}});
    session_.loader.open(ct_);
    session_.importer.open_labels(contours_);
    settle();
    EXPECT_THAT(notice(), HasSubstr("frame of reference"));
    session_.exporter.export_result(seg_);
    settle();
    EXPECT_TRUE(seg_holds_tumour());
}

TEST_F(DicomExchange, OverlappingSegmentsKeepTheirNumbersForOtherPrograms) {
    write_rtstruct(contours_, {{1, "Liver", {rectangle(0.5, 0.5, 4.5, 4.5, 2)}},
                               {2, "Tumour", {rectangle(1.5, 1.5, 3.5, 3.5, 2)}},
                               {3, "Bone", {rectangle(5.5, 0.5, 7.5, 4.5, 2)}}});
    run("run", {"labels:file=" + contours_});
    EXPECT_THAT(dicom_values(seg_, "SegmentLabel"), testing::ElementsAre("Liver", "Tumour", "Bone"));
}

}  // namespace
}  // namespace voxwright::test
