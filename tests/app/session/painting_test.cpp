#include "classify/model/model_file.hpp"
#include "tests/app/session/fixture.hpp"

namespace voxwright::test {

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SessionPainting : public SessionTest {
protected:
    void paint_edits_on(Volume& labels) {
        for (const EditList& edits : session_.edits.current().at(0).edits.beginnings()) {
            for (const PaintedVoxel voxel : std::get<shape::Brush>(edits.back().shape).voxels)
                labels.set(voxel_at(voxel.offset, labels.size()), edits.back().label);
        }
    }

    void paint_bone() {
        paint(2, {31, 22, 20}, {37, 22, 20});
        paint(2, {31, 28, 20}, {37, 28, 20});
        paint(1, {2, 24, 20}, {18, 24, 20});
        paint(1, {30, 4, 20}, {30, 10, 20});
    }
};

TEST_F(SessionPainting, TheOrderOfStrokesDoesNotMatterAndTheirSlicesComeFirst) {
    paint_bone();
    const Volume labels = result();
    session_.paint.clear_strokes();
    paint(1, {30, 10, 20}, {30, 4, 20});
    paint(2, {37, 28, 20}, {31, 28, 20});
    paint(1, {18, 24, 20}, {2, 24, 20});
    paint(2, {31, 22, 20}, {37, 22, 20});
    EXPECT_TRUE(same_voxels(result(), labels));
    if (device().info().is_gpu) return;

    std::array<Layers, 3> early;
    Evaluator evaluator(device());
    PreviewBuilder(evaluator, {})
        .evaluate({.original = std::make_shared<DeviceVolume>(upload(device(), scan_)),
                   .project = session_.project.current(),
                   .slices = {{34, 24, 17}},
                   .on_early_slices = [&](const std::array<Layers, 3>& slices) { early = slices; }},
                  {});
    const std::size_t slice = scan_.size()[0] * scan_.size()[1];
    EXPECT_TRUE(std::ranges::equal(*early[2].labels->labels.on_host, labels.bytes().subspan(17 * slice, slice)));
}

TEST_F(SessionPainting, EachClassGetsItsVolumeAndItsValues) {
    session_.options.change_requested_outputs(
        [](RequestedOutputs& requested_outputs) { requested_outputs.classes = true; });
    session_.paint.set_class({2, "Bone", {1, 1, 0.5}});
    paint_bone();
    const Volume labels = result();
    double voxels = 0;
    double sum = 0;
    for_each_voxel(labels.size(), [&](const Index3& voxel) {
        if (labels.at(voxel) != 2) return;
        ++voxels;
        sum += scan_.at(voxel);
    });
    const Diagnostics& diagnostics = session_.preview.diagnostics();
    ASSERT_EQ(diagnostics.tables.measured->rows(), 1);
    EXPECT_NEAR(diagnostics.tables.measured->values("volume")[0], voxels * scan_.header().grid.voxel_volume(), 1e-6);
    EXPECT_NEAR(diagnostics.tables.measured->values("mean")[0], sum / voxels, 1e-3);

    EXPECT_FALSE(diagnostics.importances.empty());
    EXPECT_EQ(session_.preview.outcome().layers.labels->header.names.at(0).name, "Bone");

    session_.updater.go_to_uncertainty();
    settle();
    EXPECT_EQ(centre_of(session_.view.current().cursor), session_.preview.diagnostics().most_uncertain);
    EXPECT_FALSE(session_.view.display().uncertainty.is_empty());
}

TEST_F(SessionPainting, AResultIsEditedWithoutTrainingAndItsSceneHoldsThat) {
    paint_bone();
    Volume expected = result();
    const auto trained = session_.preview.outcome().steps.at(0).training_milliseconds;
    session_.edits.set_editing(true);
    paint(3, {50, 40, 9}, {50, 40, 9});
    paint(0, {34, 24, 17}, {34, 24, 17});
    EXPECT_EQ(session_.preview.outcome().steps.at(0).training_milliseconds, trained);
    ASSERT_EQ(expected.at({34, 24, 17}), 2);
    paint_edits_on(expected);
    EXPECT_TRUE(same_voxels(result(), expected));
    EXPECT_EQ(expected.at({34, 24, 17}), 0);

    session_.scene.save(folder_ / "scene.vxscene");
    session_.loader.open(folder_ / "scan.nrrd");
    session_.loader.open(folder_ / "scene.vxscene");
    settle();
    EXPECT_TRUE(same_voxels(result(), expected));
}

TEST_F(SessionPainting, ALabelFileBringsItsClassesAndStrokesOnAnotherGridAreRefused) {
    Header header = scan_.header().regridded({10, 10, 10}, {.offset = {20, 20, 15}});
    header.type = VoxelType::uint8;
    header.kind = Kind::labels;
    header.names = {{1, "Liver", {1, 0, 0}, false, "liver"}};
    write_volume(folder_ / "liver.seg.nrrd", make_volume(header, [](const Index3&) { return 1; }));
    session_.importer.open_labels(folder_ / "liver.seg.nrrd");
    settle();
    EXPECT_THAT(stack(), ElementsAre("labels", "retouch"));
    EXPECT_EQ(session_.project.current().classes, header.names);
    EXPECT_TRUE(session_.preview.outcome().layers.labels->style.hidden.none());
    paint(1, {5, 5, 5}, {5, 5, 5});
    const Volume labels = result();
    EXPECT_THAT((std::array{labels.at({20, 20, 15}), labels.at({19, 20, 15}), labels.at({5, 5, 5})}),
                ElementsAre(1, 0, 1));

    header.grid.origin[0] += 0.5;
    write_volume(folder_ / "between.seg.nrrd", Volume(header));
    session_.importer.import_strokes(folder_ / "between.seg.nrrd");
    settle();
    EXPECT_THAT(notice(), HasSubstr("but the scan is"));
    EXPECT_EQ(session_.edits.current().at(0).edits.size(), 1);
}

TEST_F(SessionPainting, AStrokeEditsTheLabelsOfAChosenModel) {
    session_.paint.set_class({2, "Bone", {1, 1, 0.5}});
    paint_bone();
    session_.exporter.export_model(folder_ / "model.json");
    session_.loader.open(folder_ / "scan.nrrd");
    settle();
    session_.importer.open_model(folder_ / "model.json");
    settle();
    EXPECT_EQ(session_.project.current().classes.at(1).name, "Bone");
    Volume expected = result();
    ASSERT_EQ(expected.at({4, 4, 20}), 0);

    paint(2, {4, 4, 20}, {4, 4, 20});

    EXPECT_THAT(stack(), ElementsAre("classify", "retouch"));
    paint_edits_on(expected);
    EXPECT_EQ(expected.at({4, 4, 20}), 2);
    EXPECT_TRUE(same_voxels(result(), expected));

    session_.importer.open_model(folder_ / "scan.nrrd");
    settle();
    EXPECT_THAT(notice(), HasSubstr("scan.nrrd"));
    EXPECT_TRUE(same_voxels(result(), expected));
}

TEST_F(SessionPainting, StrokesModelsProbabilitiesAndSurfacesLeave) {
    session_.paint.set_class({2, "Bone", {1, 1, 0.5}});
    paint_bone();
    const Volume labels = result();
    session_.exporter.export_model(folder_ / "model.json");
    session_.exporter.export_probabilities(folder_ / "shares.nrrd");
    session_.exporter.export_surfaces(folder_ / "{label}.stl");
    session_.exporter.export_strokes(folder_ / "strokes.seg.nrrd");
    session_.loader.open(folder_ / "scan.nrrd");
    session_.importer.import_strokes(folder_ / "strokes.seg.nrrd");
    settle();
    EXPECT_TRUE(same_voxels(result(), labels));
    EXPECT_EQ(session_.project.current().classes.at(1).name, "Bone");
    EXPECT_FALSE(
        std::get<TreeModel>(model_from_text(read_text(folder_ / "model.json"), "").rule).features.has_position);
    EXPECT_THAT(folder_.names(), testing::IsSupersetOf({"2.stl", "shares.nrrd"}));
    EXPECT_THAT(folder_.names(), testing::Not(testing::Contains("1.stl")));
}

}  // namespace

}  // namespace voxwright::test
