#include "app/session/command_text.hpp"
#include "core/pipeline/step_text.hpp"
#include "tests/app/session/fixture.hpp"
#include "tests/support/process.hpp"
#include "tests/support/series.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

class SessionLayers : public SessionTest {
protected:
    static double ramp(const Vector3& at) { return 100 + 2 * at.x + at.y; }

    void SetUp() override {
        scan_ = field_on(grid_, [](const Vector3& at) { return glm::length(at) < 7 ? 50 + at.z : at.x / 4; });
        SessionTest::SetUp();
        write_volume(pet_, field_on(centred_grid({30, 30, 30}, {2, 2, 2}, 25, {1, 1, 1}), ramp));
    }
    void add_layer(const Path& path) {
        session_.layers.add_file(path);
        settle();
    }
    /// Adds a step whose result is the layer on the scan's grid.
    void take_layer(const std::string& name) {
        const StepId id = add("convert");
        session_.stack.set_value(id, "type", std::string("float32"));
        session_.stack.take_input(id, "from", {.name = name});
        settle();
    }
    void reopen_as_scene() {
        session_.scene.save(folder_ / "work.vxscene");
        settle();
        session_.loader.open(folder_ / "work.vxscene");
        settle();
    }
    [[nodiscard]] const Project& project() const { return session_.project.current(); }
    [[nodiscard]] Content content() const { return session_.view.display().content; }

    Grid grid_ = centred_grid({24, 22, 12}, {1, 1, 2});
    std::string pet_ = folder_ / "2nd scan (pet).nrrd";
};

TEST_F(SessionLayers, ALayerHasItsOwnGridAndLookAndEachChangeIsUndone) {
    add_layer(pet_);
    ASSERT_EQ(content().fused.size(), 1);
    EXPECT_EQ(content().fused[0].name, "layer_2nd_scan_pet_");
    EXPECT_EQ(content().fused[0].grid.size, (Index3{30, 30, 30}));
    EXPECT_EQ(content().fused[0].style.look.colour_map, ColourMap::grey);
    const Look of_scan = session_.view.current().look;
    session_.view.change_look([](Look& look) { look.window = {1, 2}; });
    EXPECT_EQ(content().fused[0].style.look.window, (ValueRange{1, 2}));
    EXPECT_EQ(session_.view.current().look, of_scan);
    EXPECT_TRUE(session_.scene.has_unsaved_work());
    session_.project.undo();
    EXPECT_GT(content().fused[0].style.look.window.width(), 100);
    session_.project.undo();
    settle();
    EXPECT_TRUE(content().fused.empty());
    EXPECT_EQ(session_.view.look(), of_scan);
}

TEST_F(SessionLayers, ALayerOfBrightSpotsOpensInColour) {
    write_volume(pet_, field_on(grid_, [](const Vector3& at) { return 20 * std::exp(-dot(at, at) / 20); }));
    add_layer(pet_);
    EXPECT_EQ(content().fused.at(0).style.look.colour_map, ColourMap::hot);
}

TEST_F(SessionLayers, AStepTakesALayerWhereItHasBeenMovedAndSoDoesTheCommandLine) {
    add_layer(pet_);
    session_.layers.rename("pet");
    take_layer("pet");
    const auto at = [&](const Index3& voxel) { return grid_.position_of(centre_of(voxel)); };
    EXPECT_TRUE(close_to(
        result(), [&](const Index3& voxel) { return ramp(at(voxel)); }, 0.01));
    EXPECT_THAT(command_text(project(), folder_ / "scan.nrrd", {}, {}),
                testing::HasSubstr("--also 'pet=" + pet_ + "'"));

    session_.layers.set_pose({{0, 0, 90}, {3, 0, 0}});
    const auto moved_ramp = [&](const Index3& voxel) { return ramp({at(voxel).y, 3 - at(voxel).x, 0}); };
    EXPECT_TRUE(close_to(result(), moved_ramp, 0.01));
    session_.layers.rename("moved");
    session_.layers.remove();
    EXPECT_THAT(notice(), testing::HasSubstr("A step takes the layer 'moved'"));
    reopen_as_scene();
    EXPECT_TRUE(close_to(result(), moved_ramp, 0.01));
    const Finished done = run_cli({"run", folder_ / "work.vxscene", "-o", folder_ / "out.nrrd"});
    ASSERT_EQ(done.status, 0) << done.error;
    EXPECT_TRUE(close_to(read_volume(folder_ / "out.nrrd"), moved_ramp, 0.01));
}

TEST_F(SessionLayers, ALayerWithoutPatientSpaceMovesForStepsAsItDoesInTheViews) {
    const Volume plain = noise(VoxelType::float32, {12, 10, 4});
    write_volume(folder_ / "plain.tif", plain);
    session_.loader.open(folder_ / "plain.tif");
    settle();
    add_layer(folder_ / "plain.tif");
    take_layer("plain");
    session_.layers.set_pose({.shift = {2, 0, 0}});
    EXPECT_TRUE(close_to(
        result(),
        [&](const Index3& at) {
            return at[0] < 2 ? 0 : plain.at({at[0] - 2, at[1], at[2]});
        },
        1e-3));
    EXPECT_EQ(content().fused.at(0).grid.origin, Vector3(2, 0, 0));
}

TEST_F(SessionLayers, AResultStaysInViewAndFollowsItsStep) {
    const StepId id = add("threshold");
    settle();
    session_.layers.add_result();
    session_.project.show(0);
    settle();
    ASSERT_EQ(content().fused.size(), 1);
    const auto before = content().fused[0].layers.labels;
    EXPECT_NE(before, nullptr);
    EXPECT_EQ(content().layers.labels, nullptr);
    session_.stack.set_value(id, "low", 53.0);
    settle();
    EXPECT_NE(content().fused.at(0).layers.labels, before);
    session_.stack.remove_step(0);
    settle();
    EXPECT_TRUE(content().fused.empty());
    EXPECT_THAT(session_.preview.outcome().fused.at("threshold").failure, testing::HasSubstr("is gone"));
}

TEST_F(SessionLayers, PickingAnEarlierStepNamesItsResult) {
    add("gaussian");
    add("threshold");
    const StepId id = add("invert");
    const std::vector<InputOffer> offers = session_.stack.offers_for(id);
    ASSERT_EQ(offers.size(), 3);
    EXPECT_EQ(offers[1].title, "Step 1: Gaussian");
    session_.stack.take_input(id, "from", offers[1]);
    EXPECT_TRUE(shows({"gaussian", "invert"}));
}

TEST_F(SessionLayers, ChannelsOpenTogetherInTheirUsualColoursAndThatIsNoUnsavedWork) {
    write_4d_nrrd(folder_ / "cells.nrrd", {scan_, field_on(grid_, ramp), scan_}, "vector");
    session_.loader.open(folder_ / "cells.nrrd");
    settle();
    EXPECT_EQ(session_.view.current().look.colour_map, ColourMap::red);
    ASSERT_EQ(content().fused.size(), 2);
    EXPECT_EQ(content().fused[0].style.look.colour_map, ColourMap::green);
    EXPECT_EQ(content().fused[1].style.look.colour_map, ColourMap::blue);
    EXPECT_FALSE(session_.scene.has_unsaved_work());
    EXPECT_EQ(notice(), "");
    take_layer("channel_1");
    EXPECT_TRUE(same_voxels(result(), field_on(grid_, ramp)));

    session_.loader.open(folder_ / "cells.nrrd@channel=2");
    settle();
    EXPECT_TRUE(content().fused.empty());
}

TEST_F(SessionLayers, ALayersFileIsNotReplacedAndASceneOpensWithoutIt) {
    add_layer(pet_);
    session_.exporter.export_result(pet_);
    settle();
    EXPECT_EQ(read_volume(pet_).size(), (Index3{30, 30, 30}));
    take_layer(std::string(project().layers.at(0).name));
    reopen_as_scene();
    std::filesystem::remove(pet_);
    session_.loader.open(folder_ / "work.vxscene");
    settle();
    EXPECT_THAT(notice(), testing::HasSubstr("is missing"));
    EXPECT_EQ(project().layers.size(), 1);
    EXPECT_THAT(session_.preview.outcome().steps.back().notes.back(), testing::HasSubstr("2nd scan (pet).nrrd"));
    EXPECT_EQ(run_cli({"render", folder_ / "work.vxscene", "-o", folder_ / "a.png"}).status, 1);
}

TEST_F(SessionLayers, AFileThatIsWrittenAnewIsReadAnewAndOneThatMovedCanBeFound) {
    add_layer(pet_);
    take_layer(std::string(project().layers.at(0).name));
    write_volume(pet_, field_on(grid_, ramp));
    add("invert");
    session_.project.show(1);
    settle();
    EXPECT_EQ(content().fused.at(0).grid.size, grid_.size);
    EXPECT_TRUE(same_voxels(result(), field_on(grid_, ramp)));

    std::filesystem::rename(pet_, folder_ / "elsewhere.nrrd");
    session_.layers.replace_file(folder_ / "elsewhere.nrrd");
    reopen_as_scene();
    EXPECT_EQ(notice(), "");
    EXPECT_TRUE(same_voxels(result(), field_on(grid_, ramp)));
}

TEST_F(SessionLayers, MeasurementsStayOnTheirVoxelsWhenTheVoxelSizeIsCorrected) {
    session_.measuring.begin(Measurement::Shape::profile, grid_.position_of({2, 3, 4}), {});
    session_.measuring.move_to(grid_.position_of({12, 3, 4}));
    session_.measuring.end();
    settle();
    const auto mean = [&] { return session_.preview.outcome().readings.at(0).of_layers.at(0).mean; };
    const double before = mean();
    session_.project.edit(
        [&](Project& own) { session_.project.insert_after_shown(own, parse_step(all_steps(), "spacing:size=3mm")); });
    settle();
    EXPECT_NEAR(project().measurements.at(0).length().value_or(0), 30, 1e-9);
    EXPECT_NEAR(mean(), before, 1e-4);
    reopen_as_scene();
    EXPECT_NEAR(project().measurements.at(0).length().value_or(0), 30, 1e-9);
    session_.project.show(0);
    settle();
    EXPECT_NEAR(project().measurements.at(0).length().value_or(0), 10, 1e-9);
    EXPECT_NEAR(mean(), before, 1e-4);
}

TEST_F(SessionLayers, HandEditsOfAStillScanStayWhileALayerPlays) {
    write_4d_nrrd(folder_ / "dynamic.nrrd", {scan_, scan_}, "time");
    add_layer(folder_ / "dynamic.nrrd");
    add("threshold");
    settle();
    session_.edits.set_editing(true);
    paint(3, {2, 2, 0}, {3, 2, 0});
    session_.project.show_time(1);
    settle();
    EXPECT_EQ(result().at({2, 2, 0}), 3);
}

TEST_F(SessionLayers, OtherScansBringTheirOwnChannels) {
    write_4d_nrrd(folder_ / "a.nrrd", {scan_, scan_}, "vector");
    write_4d_nrrd(folder_ / "b.nrrd", {scan_, field_on(grid_, [](const Vector3&) { return 123.5; })}, "vector");
    session_.loader.open(folder_ / "a.nrrd");
    settle();
    session_.stack.set_value(add("threshold"), "low", 30.0);
    session_.stack.take_input(add("measure"), "intensity", {.name = "channel_1"});
    session_.long_runs.measure_scans({folder_ / "b.nrrd"}, folder_ / "table.csv", "");
    settle();
    EXPECT_THAT(read_text(folder_ / "table.csv"), testing::HasSubstr(",123.5,"));
}

TEST_F(SessionLayers, BadFilesAndALayerTooManyAreRefused) {
    write_text(folder_ / "bad.nrrd", "NRRD0004\ncut off");
    add_layer(folder_ / "bad.nrrd");
    EXPECT_THAT(notice(), testing::HasSubstr("bad.nrrd"));
    for (std::size_t i = 0; i <= ProjectLayer::most; ++i) add_layer(pet_);
    EXPECT_EQ(project().layers.size(), ProjectLayer::most);
    EXPECT_EQ(notice(), too_many_layers());
}

TEST_F(SessionLayers, RegistrationUndoesAMoveAndScansThatDoNotOverlapAreRefused) {
    const auto blobs = [](const Vector3& at) {
        const auto blob = [&](const Vector3& centre, double size) {
            return std::exp(-dot(at - centre, at - centre) / size);
        };
        return 100 * blob({-8, 2, 0}, 90) + 60 * blob({11, -7, 6}, 40) + 80 * blob({3, 12, -9}, 30);
    };
    write_volume(folder_ / "first.nrrd", field_on(centred_grid({44, 44, 40}, {1.2, 1.2, 1.2}), blobs));
    write_volume(folder_ / "second.nrrd", field_on(centred_grid({48, 48, 36}, {1.2, 1.2, 1.5}),
                                                   [&](const Vector3& at) { return 200 - blobs(at); }));
    session_.loader.open(folder_ / "first.nrrd");
    settle();
    add_layer(folder_ / "second.nrrd");
    session_.layers.set_pose({{4, 0, -8}, {3, -4, 2}});
    session_.layers.register_to_scan();
    settle();
    EXPECT_LT(glm::length(session_.layers.pose().shift), 0.4) << notice();
    EXPECT_LT(glm::length(session_.layers.pose().degrees), 1.5);

    session_.layers.set_pose({.shift = {500, 0, 0}});
    session_.layers.register_to_scan();
    settle();
    EXPECT_THAT(notice(), testing::HasSubstr("overlap"));
    session_.layers.centre();
    EXPECT_LT(glm::length(session_.layers.pose().shift), 1e-6);
}

TEST_F(SessionLayers, MeasurementsAreMovedNamedUndoneExportedAndKept) {
    add_layer(pet_);
    session_.layers.rename("pet");
    paint(2, {3, 3, 6}, {8, 3, 6});
    MeasureTool& tool = session_.measuring;
    const auto draw = [&](Measurement::Shape shape, const Vector3& from, const Vector3& to) {
        tool.begin(shape, from, {.least_length = 0.1});
        tool.move_to(to);
        tool.end();
        settle();
    };
    draw(Measurement::Shape::ruler, {0, 0, 1}, {3, 4, 1});
    draw(Measurement::Shape::ruler, {0, 0, 1}, {0, 0.05, 1});
    EXPECT_EQ(project().measurements.size(), 1);
    session_.project.undo();
    EXPECT_TRUE(project().measurements.empty());
    EXPECT_EQ(project().strokes.size(), 1);

    draw(Measurement::Shape::angle, {5, 0, 1}, {0, 0, 1});
    tool.move_to({4, 4, 1});
    tool.end();
    draw(Measurement::Shape::ellipse, {-3, -2, 1}, {3, 2, 1});
    tool.rename(1, "Core");
    settle();
    EXPECT_EQ(content().measurements.at(0).caption, "45.0°");
    EXPECT_THAT(content().measurements.at(1).caption, testing::StartsWith("Core: 18.85 mm²\n51 ± 0\npet: "));
    tool.grab({1}, {3, 0, 1});
    tool.move_to({4, 0, 1});
    tool.move_to({6, 0, 1});
    tool.end();
    settle();
    EXPECT_NEAR(session_.preview.outcome().readings.at(0).of_layers.at(1).mean, ramp({3, 0, 1}), 1.5);
    session_.project.undo();
    EXPECT_EQ(project().measurements.at(1).centre(), Vector3(0, 0, 1));

    const std::vector<Measurement> drawn = project().measurements;
    reopen_as_scene();
    EXPECT_EQ(project().measurements, drawn);
    session_.exporter.export_measurements(folder_ / "table.csv");
    settle();
    EXPECT_THAT(read_text(folder_ / "table.csv"),
                testing::HasSubstr("\n2,\"Core\",ellipse,0,0,1,,,18.84955592,0,\"input\","));
}

}  // namespace
}  // namespace voxwright::test
