#include <semaphore>

#include "app/engine/catalogue.hpp"
#include "app/session/command_text.hpp"
#include "app/session/document.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/step_text.hpp"
#include "tests/app/session/fixture.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(DocumentTest, EveryEditOfTheStackShowsAndIsUndone) {
    add("dilate");
    const StepId gaussian = add("gaussian");
    for (const double sigma : {1.2, 1.6, 2.0}) document_.set_value(gaussian, "sigma", Length::uniform(sigma));
    EXPECT_TRUE(shows({"dilate", "gaussian:sigma=2"}));
    document_.move_step(0, 1);
    EXPECT_TRUE(shows({"gaussian:sigma=2", "dilate"}));
    document_.enable_step(0, false);
    EXPECT_TRUE(shows({"dilate"}));
    document_.remove_step(1);
    EXPECT_TRUE(shows({}));

    // The three values were one drag.
    for (int i = 0; i < 4; ++i) document_.undo();
    EXPECT_TRUE(shows({"dilate", "gaussian"}));
    document_.redo();
    EXPECT_TRUE(shows({"dilate", "gaussian:sigma=2"}));
    document_.show(1);
    EXPECT_TRUE(shows({"dilate"}));
}

TEST_F(DocumentTest, AnEditRerunsOnlyItsOwnStepAndKeepsTheScanBelowTheLabels) {
    add("gaussian");
    const StepId threshold = add("threshold");
    settle();
    const Outcome before = document_.outcome();
    document_.set_value(threshold, "low", 500.0);
    settle();
    const Outcome& after = document_.outcome();
    // A step that ran again would not take the same number of nanoseconds.
    EXPECT_EQ(after.steps.at(0).milliseconds, before.steps.at(0).milliseconds);
    EXPECT_EQ(after.layers.intensity, before.layers.intensity);
    EXPECT_NE(after.layers.labels, before.layers.labels);
}

TEST_F(DocumentTest, ALongStackRunsInLittleMemory) {
    document_.disconnect();
    start({.memory_budget = 9 * block_bytes(VoxelType::int16, scan_.size()), .style = KernelStyle::gpu});
    for (int i = 0; i < 12; ++i) add("dilate");
    EXPECT_TRUE(shows({"dilate:radius=12"}));
    document_.show(2);
    EXPECT_TRUE(shows({"dilate:radius=2"}));
}

TEST_F(DocumentTest, StrokesTrainAClassifierBeforeAnySegmentationAndOutliveIt) {
    add("gaussian");
    add("threshold");
    paint(2, {31, 24, 20}, {37, 24, 20});
    EXPECT_THAT(stack(), ElementsAre("gaussian", "classify", "threshold"));
    EXPECT_THAT(document_.outcome().steps.back().notes, ElementsAre(HasSubstr("only one class")));

    paint(1, {2, 24, 20}, {18, 24, 20});
    const Volume labels = result();
    EXPECT_EQ(labels.at({34, 24, 17}), 2);
    EXPECT_EQ(labels.at({46, 24, 20}), 0);
    EXPECT_TRUE(document_.outcome().layers.labels->style.hidden.none());

    // Erased strokes no longer train.
    paint(0, {31, 24, 20}, {37, 24, 20});
    EXPECT_TRUE(document_.outcome().steps.back().failed);
    document_.undo();
    document_.remove_step(1);
    add("classify");
    EXPECT_TRUE(same_voxels(result(), labels));

    EXPECT_TRUE(document_.has_unsaved_strokes());
    document_.export_strokes(folder_ / "strokes.nrrd");
    settle();
    EXPECT_FALSE(document_.has_unsaved_strokes());
    EXPECT_EQ(read_strokes(folder_ / "strokes.nrrd", scan_.header().grid).painted,
              flatten(document_.work().strokes, scan_.size()));
}

TEST_F(DocumentTest, AFailedOrCancelledOpenKeepsWhatWasOpen) {
    add("erode");
    write_text(folder_ / "cut.nrrd", read_text(folder_ / "scan.nrrd").substr(0, 5000));
    document_.open(folder_ / "cut.nrrd");
    settle();
    EXPECT_THAT(notice(), HasSubstr("cut off"));

    write_volume(folder_ / "other.nrrd", noise(VoxelType::uint8, {9, 9, 9}));
    hold_worker_ = true;
    document_.show(0);
    while (hold_worker_) std::this_thread::yield();
    document_.open(folder_ / "other.nrrd");
    document_.cancel_task();
    release_worker_.release();
    document_.show(1);
    settle();
    EXPECT_EQ(document_.path(), folder_ / "scan.nrrd");
    EXPECT_TRUE(shows({"erode"}));
}

TEST_F(DocumentTest, AnotherScaleOfValuesGetsItsOwnLookAndTheFirstComesBack) {
    document_.change_view([](View& view) { view.look.window = {-5, 77}; });
    add("threshold");
    document_.set_value(add("treat-as"), "kind", std::string("intensity"));
    add("gaussian");
    settle();
    EXPECT_LT(document_.view().look.window.high, 2);
    document_.show(0);
    settle();
    EXPECT_EQ(document_.view().look.window, (ValueRange{-5, 77}));
}

TEST_F(DocumentTest, ARecipeAndTheCopiedCommandHoldTheWholeStack) {
    document_.set_value(add("crop"), "x", Interval{10, 50});
    document_.set_value(add("resample"), "factor", Length::uniform(0.8));
    document_.set_value(add("median"), "as", std::string("it's, calm"));
    add("dilate");
    document_.enable_step(3, false);
    paint(2, {31, 24, 20}, {37, 24, 20});
    paint(1, {12, 24, 20}, {18, 24, 20});
    const Volume labels = result();
    // The strokes found their place on the smaller grid.
    EXPECT_EQ(labels.at({19, 19, 15}), 2);
    EXPECT_EQ(labels.at({4, 19, 15}), 0);
    EXPECT_EQ(command_text(document_.work(), "/a b/ct", {.series = "T2 fs", .time = 3}, "/s.nrrd"),
              R"(voxwright-cli segment '/a b/ct' --labels /s.nrrd --background 1 --series 'T2 fs' --time 3 )"
              R"(-o result.nrrd crop:x=10..50 resample:factor=0.8 )"
              R"('median:as=it'\''s\, calm' classify)");

    // The recipe's model is the one for other scans, as the exported model is.
    document_.export_model(folder_ / "model.json");
    document_.save_recipe(folder_ / "recipe.json");
    document_.open(folder_ / "scan.nrrd");
    document_.open_recipe(folder_ / "recipe.json");
    settle();
    EXPECT_THAT(stack(), ElementsAre("crop", "resample", "median", "dilate", "classify"));
    EXPECT_EQ(result().at({19, 19, 15}), 2);
    EXPECT_TRUE(shows({"crop:x=10..50", "resample:factor=0.8", "median", "classify:model=" + folder_ / "model.json"}));
}

TEST_F(DocumentTest, TheScanUnderLabelsIsCroppedWithThem) {
    add("threshold");
    document_.set_value(add("crop"), "z", Interval{5, 9});
    settle();
    EXPECT_EQ(document_.outcome().layers.intensity->header.grid, document_.outcome().layers.labels->header.grid);
    EXPECT_EQ(document_.grid(), scan_.header().grid);
}

TEST_F(DocumentTest, AScanTooLongForATextureGetsItsVisibleSlicesInFull) {
    const Volume long_scan = noise(VoxelType::uint8, {2049, 3, 5});
    write_volume(folder_ / "long.nrrd", long_scan);
    document_.open(folder_ / "long.nrrd");
    settle();
    EXPECT_TRUE(document_.outcome().layers.is_reduced());
    document_.change_view([](View& view) { view.cursor[2] = 4; });
    settle();
    const Texels& slice = document_.display().slices[2].layers.intensity->texels;
    EXPECT_THAT(slice.size, ElementsAre(2049, 3, 1));
    EXPECT_TRUE(std::ranges::equal(std::span(*slice.on_host).first(3 * 2049), long_scan.bytes().last(3 * 2049)));
}

TEST_F(DocumentTest, TheTransferFunctionIsUndoneByWholeGesturesInTurnWithTheSteps) {
    const Look first = document_.view().look;
    for (const double value : {100.0, 50.0})
        document_.change_view([&](View& view) { view.look.transfer.points[0].value = value; });
    document_.end_gesture();
    add("gaussian");
    document_.apply_preset(find_preset("ct-lung"));
    document_.undo();
    EXPECT_EQ(document_.view().look.transfer.points[0].value, 50);
    EXPECT_EQ(stack().size(), 1);
    document_.undo();
    document_.undo();
    settle();
    EXPECT_EQ(document_.view().look.transfer, first.transfer);
    EXPECT_FALSE(document_.history().can_undo());
}

TEST(Evaluator, ASlowStepGivesItsVisibleSlicesFirstAndTheyEqualTheWhole) {
    if (device().info().is_gpu) GTEST_SKIP() << "on a GPU, a step counts as quick until it has proved slow";
    const Index3 cursor{30, 2, 20};
    std::array<Layers, 3> early;
    const Request request{.original = std::make_shared<DeviceVolume>(upload(device(), phantom())),
                          .work = {.stack = {{1, parse_step(all_steps(), "laplacian:sigma=0.5")}}, .shown = 1},
                          .slices = {cursor},
                          .on_early_slices = [&](const std::array<Layers, 3>& slices) { early = slices; }};
    Evaluator evaluator(device(), {});
    const Outcome outcome = evaluator.evaluate(request, {});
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

TEST(DocumentWithoutDevice, SaysWhyItCannotOpenAnything) {
    Document document;
    document.fail_to_connect("Install a driver.");
    document.set_notice(std::nullopt);
    document.open("scan.nrrd");
    EXPECT_EQ(document.notice().value_or(Notice{}).text, "Install a driver.");
}

}  // namespace
}  // namespace voxwright::test
