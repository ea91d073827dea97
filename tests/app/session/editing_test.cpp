#include "app/engine/result_file.hpp"
#include "app/session/segment_table.hpp"
#include "tests/app/session/fixture.hpp"
#include "tests/support/edits.hpp"
#include "tests/support/particles.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

class SessionEditing : public SessionTest {
protected:
    StepId threshold(double low) {
        const StepId id = add("threshold");
        session_.stack.set_value(id, "low", low);
        settle();
        return id;
    }

    void apply(const Edit& edit) {
        session_.edits.apply(edit);
        settle();
    }

    [[nodiscard]] Vector3 position(const Vector3& index) const { return session_.preview.grid().position_of(index); }

    void reopen_as_scene() {
        session_.scene.save(folder_ / "work.vxscene");
        settle();
        session_.loader.open(folder_ / "work.vxscene");
        settle();
    }

    const Index3 air_{3, 3, 3};
    const Index3 bone_{34, 24, 20};
};

TEST_F(SessionEditing, PaintingOnAThresholdEditsItAndFixesIt) {
    EXPECT_FALSE(session_.edits.is_editing());
    const StepId id = threshold(500);
    EXPECT_TRUE(session_.edits.is_editing());
    const std::int64_t bone = count_of(result(), 1);
    paint(2, centre_of(air_), centre_of(air_));
    EXPECT_THAT(stack(), ElementsAre("threshold", "retouch"));
    const Volume edited = result();
    EXPECT_EQ(edited.at(air_), 2);

    session_.stack.set_value(id, "low", -500.0);
    EXPECT_TRUE(same_voxels(result(), edited));
    reopen_as_scene();
    EXPECT_TRUE(same_voxels(result(), edited));

    session_.edits.follow_steps(true);
    EXPECT_GT(count_of(result(), 1), 2 * bone);
    EXPECT_EQ(result().at(air_), 2);
    session_.project.undo();
    EXPECT_TRUE(same_voxels(result(), edited));
}

TEST_F(SessionEditing, FixedLabelsAndEditsStayInPlaceWhenAnEarlierStepCrops) {
    const StepId crop = add("crop");
    threshold(500);
    paint(2, {30, 24, 20}, {30, 24, 20});
    const Volume edited = result();
    session_.stack.set_value(crop, "x", Interval{25, 45});
    EXPECT_TRUE(close_to(
        result(),
        [&](const Index3& at) {
            return edited.at({at[0] + 25, at[1], at[2]});
        },
        0));
}

TEST_F(SessionEditing, ItBeginsWithNoLabelsAndTrainsAgainOnRequest) {
    session_.edits.set_editing(true);
    paint(1, centre_of(air_), centre_of(air_));
    EXPECT_EQ(count_of(result(), 1) + count_of(result(), 0), voxel_count(scan_.size()));
    EXPECT_EQ(result().at(air_), 1);

    session_.edits.set_editing(false);
    settle();
    paint(1, {2, 2, 17}, {10, 2, 17});
    paint(2, {30, 24, 17}, {36, 24, 17});
    EXPECT_THAT(stack(), ElementsAre("classify", "retouch"));
    EXPECT_EQ(session_.project.current().edits_beyond_shown(), 1);
    EXPECT_EQ(result().at(bone_), 2);
    session_.edits.set_editing(true);
    EXPECT_THAT(notice(), HasSubstr("Follow the steps"));
    EXPECT_EQ(result().at(bone_), 0);
}

TEST_F(SessionEditing, FixedLabelsOutlastTheirStrokesAndAnotherSegmentation) {
    paint(1, {2, 2, 17}, {10, 2, 17});
    paint(2, {30, 24, 17}, {36, 24, 17});
    session_.edits.set_editing(true);
    paint(3, centre_of(air_), centre_of(air_));
    const Volume edited = result();
    session_.paint.clear_strokes();
    reopen_as_scene();
    EXPECT_TRUE(same_voxels(result(), edited));
    const Input input = Input::open(folder_ / "work.vxscene");
    run_to_file(device(), {input, input.steps}, {folder_ / "run.nrrd"});
    EXPECT_TRUE(same_voxels(read_volume(folder_ / "run.nrrd"), edited));

    session_.stack.segment_by_recipe("particles");
    const std::size_t last = stack().size() - 1;
    session_.stack.enable_step(last, true);
    session_.project.show(last + 1);
    EXPECT_TRUE(same_voxels(result(), edited));
}

TEST_F(SessionEditing, ACropBeforeFixedLabelsHoldsWhenTheClassifierBeforeItHasNoModel) {
    paint(1, {2, 2, 17}, {10, 2, 17});
    paint(2, {30, 24, 17}, {36, 24, 17});
    session_.stack.set_value(add("crop"), "x", Interval{25, 45});
    settle();
    session_.edits.set_editing(true);
    paint(3, {30, 24, 20}, {30, 24, 20});
    const Volume edited = result();
    ASSERT_THAT(stack(), ElementsAre("classify", "crop", "retouch"));
    ASSERT_EQ(edited.size()[0], 20);
    session_.paint.clear_strokes();
    reopen_as_scene();
    EXPECT_TRUE(same_voxels(result(), edited));
    const Input input = Input::open(folder_ / "work.vxscene");
    run_to_file(device(), {input, input.steps}, {folder_ / "run.nrrd"});
    EXPECT_TRUE(same_voxels(read_volume(folder_ / "run.nrrd"), edited));
}

TEST_F(SessionEditing, LabelsWithoutNamesAreListedAndNothingIsFixedBeforeTheFirstEdit) {
    const StepId id = add("otsu");
    session_.stack.set_value(id, "classes", find_step(all_steps(), "otsu").parameter("classes").parse("3"));
    settle();
    EXPECT_EQ(session_.segments.entries().size(), 2);
    session_.segments.put(session_.segments.next_entry());
    EXPECT_EQ(session_.segments.entries().back().label, 3);
    EXPECT_FALSE(session_.edits.current().holds_work());
}

TEST_F(SessionEditing, EditsDoNotReachTheNextImportedFile) {
    threshold(500);
    session_.exporter.export_result(folder_ / "bone.nrrd");
    paint(2, centre_of(air_), centre_of(air_));
    session_.importer.open_labels(folder_ / "bone.nrrd");
    settle();
    EXPECT_EQ(result().at(air_), 0);
    session_.project.show(2);
    EXPECT_EQ(result().at(air_), 2);
}

TEST_F(SessionEditing, HiddenAndLockedSegmentsNeverChange) {
    threshold(500);
    session_.edits.set_editing(true);
    const std::int64_t bone = count_of(result(), 1);
    session_.segments.set_hidden(1, true);
    paint(2, {20, 24, 20}, {45, 24, 20});
    session_.segments.set_all_hidden(false);
    session_.segments.set_locked(1, true);
    paint(0, {20, 24, 20}, {45, 24, 20});
    apply({shape::Zone{shape::Zone::Part::rim, 3}, Edit::Action::erase, 1});
    EXPECT_THAT(notice(), HasSubstr("hidden or locked"));
    session_.segments.remove(1);
    // Also from the step before the edits, and from one after them.
    session_.project.show(1);
    paint(0, {20, 24, 20}, {45, 24, 20});
    add("select");
    session_.stack.set_value(session_.project.current().selected()->id, "labels", Numbers{1, 2});
    settle();
    paint(0, {20, 24, 20}, {45, 24, 20});
    reopen_as_scene();
    EXPECT_EQ(count_of(result(), 1), bone);
    EXPECT_TRUE(session_.segments.is_locked(1));
}

TEST_F(SessionEditing, OverlappingSegmentsLeaveWholeAlsoFromTheCommandLine) {
    threshold(-500);
    const std::int64_t body = count_of(result(), 1);
    session_.edits.change_rules([](EditRules& rules) {
        rules = {.intensities = ValueRange{500, 9999}, .overlaps = true};
    });
    apply({.label = 2});
    const std::int64_t bone = count_of(run_steps(device(), scan_, {"threshold:low=500"}), 1);
    session_.options.change_requested_outputs([](RequestedOutputs& outputs) { outputs.classes = true; });
    session_.exporter.export_result(folder_ / "both.seg.nrrd");
    settle();
    EXPECT_THAT(session_.preview.diagnostics().tables.measured->values("voxels"), ElementsAre(body, bone));
    reopen_as_scene();
    const Input input = Input::open(folder_ / "work.vxscene");
    run_to_file(device(), {input, input.steps}, {.path = folder_ / "run.seg.nrrd"}, {.spread = {.most_depth = 7}});
    for (const std::string& file : {folder_ / "both.seg.nrrd", folder_ / "run.seg.nrrd"}) {
        EXPECT_EQ(count_of(read_volume(file + "@layer=0"), 1), body);
        EXPECT_EQ(count_of(read_volume(file + "@layer=1"), 2), bone);
    }
    session_.exporter.export_result(folder_ / "flat.nii");
    settle();
    EXPECT_THAT(notice(), HasSubstr("overlap"));

    session_.project.edit([&](Project& project) { project.compared_file = folder_ / "run.seg.nrrd"; });
    settle();
    EXPECT_THAT(session_.preview.diagnostics().tables.compared->values("dice"), ElementsAre(1, 1));
}

TEST_F(SessionEditing, SegmentsAreMergedReorderedAndDeleted) {
    threshold(500);
    paint(2, centre_of(air_), centre_of(air_));
    paint(3, {9, 3, 3}, {9, 3, 3});
    session_.segments.put({3, "Cyst", {1, 0, 0}});
    session_.segments.move(3, -2);
    const auto has_label = [](std::uint32_t label) { return Field(&LabelName::label, label); };
    EXPECT_THAT(session_.segments.entries(), ElementsAre(Field(&LabelName::name, "Cyst"), has_label(1), has_label(2)));
    session_.segments.merge(2, 3);
    session_.segments.remove(1);
    const Volume labels = result();
    EXPECT_THAT((std::array{labels.at(air_), labels.at({9, 3, 3}), labels.at(bone_)}), ElementsAre(3, 3, 0));
    EXPECT_THAT(session_.segments.entries(), ElementsAre(has_label(3)));
    session_.project.undo();
    EXPECT_EQ(result().at(bone_), 1);
}

TEST_F(SessionEditing, APreviewShowsAnEditThatIsNotExported) {
    session_.edits.set_editing(true);
    paint(1, {9, 9, 3}, {15, 9, 3});
    session_.edits.preview(Edit{shape::Gaps{}, Edit::Action::add, 1});
    settle();
    EXPECT_THAT(notice(), testing::StartsWith("The last edit changed nothing, since the segment is not drawn"));
    const std::int64_t slice = count_of(result(), 1);
    paint(1, {9, 9, 7}, {15, 9, 7});
    EXPECT_EQ(std::ranges::count(*session_.preview.outcome().layers.labels->labels.on_host, std::byte{1}), 5 * slice);
    EXPECT_EQ(count_of(result(), 1), 2 * slice);
    EXPECT_THAT(notice(), HasSubstr("only previewed"));
}

TEST_F(SessionEditing, TheTableOfAPlainMaskHasOneRowWithTheValuesOfAnyLayer) {
    write_volume(folder_ / "dose.nrrd",
                 make_volume(scan_.header(), [](const Index3& at) { return at[0] == 34 ? 900 : 7; }));
    session_.layers.add_file(folder_ / "dose.nrrd");
    session_.stack.set_value(threshold(-200), "high", 200.0);
    session_.options.change_requested_outputs([](RequestedOutputs& outputs) { outputs.classes = true; });
    session_.project.edit([](Project& project) { project.measured_layer = "dose"; });
    settle();
    session_.exporter.export_classes(folder_ / "table.csv");
    settle();
    EXPECT_THAT(
        read_text(folder_ / "table.csv"),
        testing::MatchesRegex("label,class,volume_ml,mean,sd,median,min,max,feret_max_mm\n1,[^\n]*,7,7,900,[0-9.]+\n"));
}

TEST_F(SessionEditing, TheTablesLayerAndSecondSegmentationAreKeptLikeOtherWork) {
    Header dose = scan_.header();
    dose.value_unit = "Gy";
    write_volume(folder_ / "dose.nrrd", make_volume(dose, [](const Index3& at) { return 300 + at[0]; }));
    session_.layers.add_file(folder_ / "dose.nrrd");
    threshold(500);
    const std::string rater = folder_ / "rater.nrrd";
    write_volume(rater, result());
    session_.options.change_requested_outputs([](RequestedOutputs& outputs) { outputs.classes = true; });
    session_.project.edit([&](Project& project) {
        project.measured_layer = "dose";
        project.compared_file = rater;
    });
    session_.view.select_layer("dose");
    session_.layers.rename("plan");
    reopen_as_scene();
    const SegmentRows rows =
        segment_rows(session_.preview.diagnostics().tables, session_.preview.outcome().layers.labels->header);
    EXPECT_EQ(rows.columns.at(1).title, "Mean (Gy)");
    EXPECT_NEAR(rows.columns.at(1).values.at(0), 300 + centre_of(bone_).x, 1);
    EXPECT_THAT(rows.columns,
                testing::Contains(AllOf(Field(&Column::name, "dice"), Field(&Column::values, ElementsAre(1)))));

    const std::string before = read_text(rater);
    threshold(0);
    session_.exporter.export_result(rater);
    settle();
    EXPECT_EQ(read_text(rater), before);

    write_volume(rater, make_volume(result().header(), [](const Index3& at) { return at[0] % 2; }));
    session_.loader.open(folder_ / "work.vxscene");
    settle();
    EXPECT_THAT(notice(), HasSubstr("rater.nrrd' has changed"));
}

TEST_F(SessionEditing, ParticlesAreCutAndMergedAndTheTableFollows) {
    const Grid grid{.size = {44, 20, 20}};
    write_volume(folder_ / "grains.nrrd", mask_of(grid, {{{9, 10, 10}, {6, 6, 6}},
                                                         {{19, 10, 10}, {6, 6, 6}},
                                                         {{35, 10, 10}, {5, 5, 5}},
                                                         {{28, 16, 16}, {2, 2, 2}}}));
    session_.loader.open(folder_ / "grains.nrrd");
    settle();
    add("label");
    session_.stack.set_value(add("keep"), "largest", 2.0);
    add("measure");
    session_.options.set_particle_style(ParticleStyle{});
    settle();
    const auto voxels = [&] { return session_.preview.outcome().particles->table->values("voxels"); };
    const std::vector<double> before = voxels();
    const auto fraction = [&] {
        return session_.preview.outcome().particles->table->fraction.value_or(VolumeFraction{}).value;
    };
    const double all = fraction();
    apply({shape::CutOff{{position({6, 10, 10})}, position({22, 12, 10})}});
    EXPECT_THAT(stack(), ElementsAre("label", "keep", "retouch", "measure"));
    const auto half = testing::DoubleNear(before.at(0) / 2, 30);
    EXPECT_THAT(voxels(), ElementsAre(half, before.at(1), half));
    apply({.shape = shape::Island{position({19, 10, 10})}, .label = 1});
    EXPECT_EQ(voxels(), before);
    paint(0, {9, 10, 10}, {9, 10, 10});
    EXPECT_EQ(fraction(), all);
}

}  // namespace
}  // namespace voxwright::test
