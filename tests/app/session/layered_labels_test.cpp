#include <nlohmann/json.hpp>

#include "app/engine/input.hpp"
#include "app/engine/migration.hpp"
#include "core/pipeline/step_text.hpp"
#include "tests/app/session/fixture.hpp"
#include "tests/support/slicer_files.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class LayeredLabels : public SessionTest {
protected:
    void SetUp() override {
        SessionTest::SetUp();
        write_slicer_file(layered_, scan_.header().grid, segments_);
    }

    void import() {
        session_.importer.open_labels(layered_);
        settle();
    }

    void expect_export(const std::vector<BoxSegment>& segments) {
        session_.exporter.export_result(folder_ / "out.seg.nrrd");
        settle();
        expect_segments(folder_ / "out.seg.nrrd", segments);
    }

    std::vector<BoxSegment> segments_ = liver_kidney_and_tumour();
    std::string layered_ = folder_ / "organs.seg.nrrd";
};

TEST_F(LayeredLabels, AreImportedAndExportedWhole) {
    import();
    EXPECT_EQ(session_.project.current().classes.size(), 3);
    expect_export(segments_);
    session_.exporter.export_surfaces(folder_ / "{name}.stl");
    session_.exporter.export_result(folder_ / "flat.nii");
    settle();
    EXPECT_THAT(notice(), HasSubstr("'Liver' and 'Tumour' overlap"));
    EXPECT_THAT(folder_.names(), testing::IsSupersetOf({"Liver.stl", "Kidney.stl", "Tumour.stl"}));

    add("measure");
    session_.options.set_particle_style(ParticleStyle{});
    settle();
    EXPECT_THAT(session_.preview.outcome().particles->table->values("voxels"), ElementsAre(512, 64, 27));
}

TEST_F(LayeredLabels, OutlastTheirFileInAScene) {
    import();
    session_.scene.save(folder_ / "work.vxscene");
    settle();
    std::filesystem::remove(layered_);
    session_.loader.open(folder_ / "work.vxscene");
    settle();
    expect_export(segments_);

    const Input input = Input::open(folder_ / "work.vxscene");
    run_to_file(device(), {input, input.steps}, {.path = folder_ / "run.seg.nrrd"});
    expect_segments(folder_ / "run.seg.nrrd", segments_);
    const Segmentation& embedded = session_.project.current().segmentations.begin()->second;
    EXPECT_EQ(embedded.json_bytes(), embedded.json().dump().size());
}

TEST_F(LayeredLabels, AnEditGoesIntoTheLayerOfItsSegment) {
    import();
    paint(3, {12, 3, 2}, {12, 3, 2});
    session_.exporter.export_result(folder_ / "out.seg.nrrd");
    settle();
    const Volume organs = read_volume(folder_ / "out.seg.nrrd@layer=0");
    const Volume tumour = read_volume(folder_ / "out.seg.nrrd@layer=1");
    EXPECT_THAT((std::array{organs.at({12, 3, 2}), tumour.at({12, 3, 2})}), ElementsAre(0, 1));
    EXPECT_THAT((std::array{organs.at({4, 4, 4}), tumour.at({4, 4, 4})}), ElementsAre(1, 1));
    EXPECT_THAT(tumour.header().names, ElementsAre(segments_[2].label_name()));
}

TEST_F(LayeredLabels, AreWholeWhenTheyAreOpenedAsTheScan) {
    session_.loader.open(layered_);
    settle();
    EXPECT_FALSE(session_.scene.has_unsaved_work());
    expect_export(segments_);

    write_slicer_file(folder_ / "other.seg.nrrd", scan_.header().grid,
                      {{0, 1, "A", {{}, {7, 1, 1}}}, {1, 1, "B", {{}, {5, 1, 1}}}});
    session_.long_runs.measure_scans({folder_ / "other.seg.nrrd"}, folder_ / "table.csv", "", LongRuns::Rows::others);
    settle();
    EXPECT_THAT(read_text(folder_ / "table.csv"), testing::AllOf(HasSubstr("\",1,7,"), HasSubstr("\",2,5,")));

    session_.loader.open(layered_, {.channel = 1});
    settle();
    EXPECT_THAT(session_.project.current().classes, testing::Contains(testing::Field(&LabelName::name, "Tumour")));
    expect_export({{0, 1, "Tumour", segments_[2].box}});
}

TEST_F(LayeredLabels, ServeAsStrokesThoughCropped) {
    Grid cropped = scan_.header().grid;
    cropped.size = {20, 12, 10};
    cropped.origin = cropped.position_of({2, 5, 7});
    write_slicer_file(layered_, cropped, segments_);
    session_.importer.import_strokes(layered_);
    settle();
    session_.exporter.export_strokes(folder_ / "strokes.seg.nrrd");
    settle();
    expect_segments(folder_ / "strokes.seg.nrrd", {{0, 1, "Liver", {{3, 6, 8}, {8, 8, 8}}},
                                                   {0, 2, "Kidney", {{13, 6, 8}, {4, 4, 4}}},
                                                   {0, 3, "Tumour", {{5, 8, 10}, {3, 3, 3}}}});
}

TEST_F(LayeredLabels, StepsOfVersionOneStillTakeTheFirstLayer) {
    const Migration migration = migrate_steps({{parse_steps(all_steps(), {"labels:file=" + layered_}).front()}}, {});
    EXPECT_EQ(text_of(migration.entries.at(0).invocation.value("file")), layered_ + "@layer=0");
}

}  // namespace
}  // namespace voxwright::test
