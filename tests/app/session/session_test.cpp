#include <semaphore>

#include "app/engine/catalogue.hpp"
#include "app/session/command_text.hpp"
#include "app/session/session.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/step_text.hpp"
#include "tests/app/session/fixture.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(SessionTest, EveryEditOfTheStackShowsAndIsUndone) {
    add("dilate");
    const StepId gaussian = add("gaussian");
    for (const double sigma : {1.2, 1.6, 2.0}) session_.stack.set_value(gaussian, "sigma", Length::uniform(sigma));
    EXPECT_TRUE(shows({"dilate", "gaussian:sigma=2"}));
    session_.stack.move_step(0, 1);
    EXPECT_TRUE(shows({"gaussian:sigma=2", "dilate"}));
    session_.stack.enable_step(0, false);
    EXPECT_TRUE(shows({"dilate"}));
    session_.stack.remove_step(1);
    EXPECT_TRUE(shows({}));

    // The three values were one drag.
    for (int i = 0; i < 4; ++i) session_.project.undo();
    EXPECT_TRUE(shows({"dilate", "gaussian"}));
    session_.project.redo();
    EXPECT_TRUE(shows({"dilate", "gaussian:sigma=2"}));
    session_.project.show(1);
    EXPECT_TRUE(shows({"dilate"}));
}

TEST_F(SessionTest, AnEditRerunsOnlyItsOwnStepAndKeepsTheScanBelowTheLabels) {
    add("gaussian");
    const StepId threshold = add("threshold");
    settle();
    const Outcome before = session_.preview.outcome();
    session_.stack.set_value(threshold, "low", 500.0);
    settle();
    const Outcome& after = session_.preview.outcome();
    // A step that ran again would not take the same number of nanoseconds.
    EXPECT_EQ(after.steps.at(0).milliseconds, before.steps.at(0).milliseconds);
    EXPECT_EQ(after.layers.intensity, before.layers.intensity);
    EXPECT_NE(after.layers.labels, before.layers.labels);
}

TEST_F(SessionTest, ALongStackRunsInLittleMemory) {
    session_.backend.disconnect();
    start({.memory_budget = 9 * block_bytes(VoxelType::int16, scan_.size()), .style = KernelStyle::gpu});
    for (int i = 0; i < 12; ++i) add("dilate");
    EXPECT_TRUE(shows({"dilate:radius=12"}));
    session_.project.show(2);
    EXPECT_TRUE(shows({"dilate:radius=2"}));
}

TEST_F(SessionTest, StrokesTrainAClassifierBeforeAnySegmentationAndOutliveIt) {
    add("gaussian");
    add("threshold");
    paint(2, {31, 24, 20}, {37, 24, 20});
    EXPECT_THAT(stack(), ElementsAre("gaussian", "classify", "threshold"));
    EXPECT_THAT(session_.preview.outcome().steps.back().notes, ElementsAre(HasSubstr("only one class")));

    paint(1, {2, 24, 20}, {18, 24, 20});
    const Volume labels = result();
    EXPECT_EQ(labels.at({34, 24, 17}), 2);
    EXPECT_EQ(labels.at({46, 24, 20}), 0);
    EXPECT_TRUE(session_.preview.outcome().layers.labels->style.hidden.none());

    // Erased strokes no longer train.
    paint(0, {31, 24, 20}, {37, 24, 20});
    EXPECT_TRUE(session_.preview.outcome().steps.back().failed);
    session_.project.undo();
    session_.stack.remove_step(1);
    add("classify");
    EXPECT_TRUE(same_voxels(result(), labels));

    EXPECT_TRUE(session_.exporter.has_unsaved_strokes());
    session_.exporter.export_strokes(folder_ / "strokes.nrrd");
    settle();
    EXPECT_FALSE(session_.exporter.has_unsaved_strokes());
    EXPECT_EQ(
        read_strokes(*open_volume(folder_ / "strokes.nrrd", {}, {.is_strokes = true}), scan_.header().grid).painted,
        flatten(session_.project.current().strokes, scan_.size()));
}

TEST_F(SessionTest, AFailedOrCancelledOpenKeepsWhatWasOpen) {
    add("erode");
    write_text(folder_ / "cut.nrrd", read_text(folder_ / "scan.nrrd").substr(0, 5000));
    session_.loader.open(folder_ / "cut.nrrd");
    settle();
    EXPECT_THAT(notice(), HasSubstr("cut off"));

    write_volume(folder_ / "other.nrrd", noise(VoxelType::uint8, {9, 9, 9}));
    hold_worker_ = true;
    session_.project.show(0);
    while (hold_worker_) std::this_thread::yield();
    session_.scheduler.cancel(session_.loader.open(folder_ / "other.nrrd"));
    release_worker_.release();
    session_.project.show(1);
    settle();
    EXPECT_EQ(session_.scan.path(), folder_ / "scan.nrrd");
    EXPECT_TRUE(shows({"erode"}));
}

TEST_F(SessionTest, EditsAreRefusedUntilTheLastOfTwoOpensHasEnded) {
    write_volume(folder_ / "first.nrrd", noise(VoxelType::uint8, {9, 9, 9}));
    std::binary_semaphore may_go_on{0};
    session_.loader.open(folder_ / "first.nrrd");
    session_.scheduler.add({"Waiting", [&](const Progress&) {
                                may_go_on.acquire();
                                return Scheduler::Delivery();
                            }});
    session_.loader.open(folder_ / "scan.nrrd");
    for (; session_.scan.path() != folder_ / "first.nrrd"; std::this_thread::yield()) session_.scheduler.deliver();

    session_.stack.add_step(find_step(all_steps(), "erode"));
    EXPECT_THAT(stack(), testing::IsEmpty());
    EXPECT_THAT(notice(), HasSubstr("while a scan opens"));
    may_go_on.release();
    settle();
    add("dilate");
    EXPECT_TRUE(shows({"dilate"}));
}

TEST_F(SessionTest, EditsAreRefusedUntilALoadedScanHasBeenDelivered) {
    session_.loader.open(folder_ / "scan.nrrd");
    session_.scheduler.cancel(session_.loader.open(folder_ / "scan.nrrd"));
    while (session_.scheduler.activity()) std::this_thread::yield();
    session_.stack.add_step(find_step(all_steps(), "erode"));
    EXPECT_THAT(stack(), testing::IsEmpty());
    EXPECT_THAT(notice(), HasSubstr("while a scan opens"));
}

TEST_F(SessionTest, AListenerHearsOnlyItsEventAndOnlyWhileItsSubscriptionLives) {
    int edits = 0;
    {
        const Subscription on_edit = session_.project.changed.connect([&] { ++edits; });
        session_.view.change([](View& view) { view.camera.orbit(0.1, 0); });
        add("erode");
        settle();
    }
    add("dilate");
    EXPECT_EQ(edits, 1);
}

TEST_F(SessionTest, AnotherScaleOfValuesGetsItsOwnLookAndTheFirstComesBack) {
    session_.view.change([](View& view) { view.look.window = {-5, 77}; });
    add("threshold");
    session_.stack.set_value(add("treat-as"), "kind", std::string("intensity"));
    add("gaussian");
    settle();
    EXPECT_LT(session_.view.current().look.window.high, 2);
    session_.project.show(0);
    settle();
    EXPECT_EQ(session_.view.current().look.window, (ValueRange{-5, 77}));
}

TEST_F(SessionTest, ARecipeAndTheCopiedCommandHoldTheWholeStack) {
    session_.stack.set_value(add("crop"), "x", Interval{10, 50});
    session_.stack.set_value(add("resample"), "factor", Length::uniform(0.8));
    session_.stack.set_value(add("median"), "as", std::string("it's, calm"));
    add("dilate");
    session_.stack.enable_step(3, false);
    paint(2, {31, 24, 20}, {37, 24, 20});
    paint(1, {12, 24, 20}, {18, 24, 20});
    const Volume labels = result();
    // The strokes found their place on the smaller grid.
    EXPECT_EQ(labels.at({19, 19, 15}), 2);
    EXPECT_EQ(labels.at({4, 19, 15}), 0);
    EXPECT_EQ(command_text(session_.project.current(), "/a b/ct", {.series = "T2 fs", .time = 3}, "/s.nrrd"),
              R"(voxwright-cli segment '/a b/ct' --labels /s.nrrd --background 1 --series 'T2 fs' --time 3 )"
              R"(-o result.nrrd crop:x=10..50 resample:factor=0.8 )"
              R"('median:as=it'\''s\, calm' classify)");

    // The recipe's model is the one for other scans, as the exported model is.
    session_.exporter.export_model(folder_ / "model.json");
    session_.exporter.export_recipe(folder_ / "recipe.json");
    session_.loader.open(folder_ / "scan.nrrd");
    session_.importer.open_recipe(folder_ / "recipe.json");
    settle();
    EXPECT_THAT(stack(), ElementsAre("crop", "resample", "median", "dilate", "classify"));
    EXPECT_EQ(result().at({19, 19, 15}), 2);
    EXPECT_TRUE(shows({"crop:x=10..50", "resample:factor=0.8", "median", "classify:model=" + folder_ / "model.json"}));
}

TEST_F(SessionTest, TheScanUnderLabelsIsCroppedWithThem) {
    add("threshold");
    session_.stack.set_value(add("crop"), "z", Interval{5, 9});
    settle();
    EXPECT_EQ(session_.preview.outcome().layers.intensity->header.grid,
              session_.preview.outcome().layers.labels->header.grid);
    EXPECT_EQ(session_.preview.grid(), scan_.header().grid);
}

TEST_F(SessionTest, AScanTooLongForATextureGetsItsVisibleSlicesInFull) {
    const Volume long_scan = noise(VoxelType::uint8, {2049, 3, 5});
    write_volume(folder_ / "long.nrrd", long_scan);
    session_.loader.open(folder_ / "long.nrrd");
    settle();
    EXPECT_TRUE(session_.preview.outcome().layers.is_reduced());
    session_.view.change([](View& view) { view.cursor[2] = 4; });
    settle();
    const Texels& slice = session_.view.display().slices[2].layers.intensity->texels;
    EXPECT_THAT(slice.size, ElementsAre(2049, 3, 1));
    EXPECT_TRUE(std::ranges::equal(std::span(*slice.on_host).first(3 * 2049), long_scan.bytes().last(3 * 2049)));
}

TEST_F(SessionTest, TheTransferFunctionIsUndoneByWholeGesturesInTurnWithTheSteps) {
    const Look first = session_.view.current().look;
    for (const double value : {100.0, 50.0})
        session_.view.change([&](View& view) { view.look.transfer.points[0].value = value; });
    session_.project.end_gesture();
    add("gaussian");
    session_.view.apply_preset(find_preset("ct-lung"));
    session_.project.undo();
    EXPECT_EQ(session_.view.current().look.transfer.points[0].value, 50);
    EXPECT_EQ(stack().size(), 1);
    session_.project.undo();
    session_.project.undo();
    settle();
    EXPECT_EQ(session_.view.current().look.transfer, first.transfer);
    EXPECT_FALSE(session_.project.history().can_undo());
}

TEST(PreviewBuilder, ASlowStepGivesItsVisibleSlicesFirstAndTheyEqualTheWhole) {
    if (device().info().is_gpu) GTEST_SKIP() << "on a GPU, a step counts as quick until it has proved slow";
    const Index3 cursor{30, 2, 20};
    std::array<Layers, 3> early;
    const Request request{.original = std::make_shared<DeviceVolume>(upload(device(), phantom())),
                          .project = {.stack = {{1, parse_step(all_steps(), "laplacian:sigma=0.5")}}, .shown = 1},
                          .slices = {cursor},
                          .on_early_slices = [&](const std::array<Layers, 3>& slices) { early = slices; }};
    Evaluator evaluator(device());
    const Outcome outcome = PreviewBuilder(evaluator, {}).evaluate(request, {});
    const auto whole = voxels_in<float>(*outcome.layers.intensity->texels.on_host);
    for (int axis = 0; axis < 3; ++axis) {
        const Texels& slice = early.at(axis).intensity->texels;
        ASSERT_EQ(slice.size[axis], 1);
        for_each_voxel(slice.size, [&](Index3 voxel) {
            const float value = voxels_in<float>(*slice.on_host)[offset_of(voxel, slice.size)];
            voxel[axis] = cursor[axis];
            ASSERT_EQ(value, whole[offset_of(voxel, outcome.layers.grid().size)]);
        });
    }
}

TEST(SessionWithoutDevice, SaysWhyItCannotOpenAnything) {
    Session session;
    session.backend.fail_to_connect("Install a driver.");
    session.notices.clear();
    session.loader.open("scan.nrrd");
    EXPECT_EQ(session.notices.current().value_or(Notice{}).text, "Install a driver.");
}

}  // namespace
}  // namespace voxwright::test
