#include "app/engine/project_exports.hpp"
#include "app/session/step_roles.hpp"
#include "classify/model/model_file.hpp"
#include "classify/steps.hpp"
#include "core/io/picture/movie.hpp"
#include "tests/app/session/fixture.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/process.hpp"
#include "tests/support/series.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

/// A bright bar that moves along x, and grows brighter.
class SessionTime : public SessionTest {
protected:
    static constexpr int times = 4;

    static bool is_in_bar(const Index3& voxel, int time) { return voxel[0] / 5 == time; }
    [[nodiscard]] Volume frame(int time) const {
        return make_volume({.type = VoxelType::float32, .grid = grid_}, [&](const Index3& at) {
            return (is_in_bar(at, time) ? 100 + time : 0) + static_cast<double>((at[1] * 7 + at[2] * 3) % 5) / 4;
        });
    }
    [[nodiscard]] Volume bar(int time) const {
        return make_volume({.grid = grid_}, [&](const Index3& at) { return is_in_bar(at, time) ? 2 : 0; });
    }
    void SetUp() override {
        SessionTest::SetUp();
        write_4d_nrrd(series_, {frame(0), frame(1), frame(2), frame(3)}, "time");
        write_4d_nrrd(labels_, {bar(0), bar(1), bar(2), bar(3)}, "time");
        session_.loader.open(series_);
        settle();
    }
    void go_to(int time) {
        session_.project.show_time(time);
        settle();
    }

    Grid grid_ = centred_grid({20, 16, 8}, {1, 1, 1});
    std::string series_ = folder_ / "series.nrrd";
    std::string labels_ = folder_ / "labels.nrrd";
};

TEST_F(SessionTime, AnotherTimePointKeepsTheStepsAndTheViewAndIsNoEdit) {
    EXPECT_EQ(session_.project.times(), times);
    go_to(1);
    EXPECT_FALSE(session_.scene.has_unsaved_work());
    EXPECT_FALSE(session_.project.history().can_undo());
    add("gaussian");
    session_.view.change([](View& view) { view.look.window = {3, 4}; });
    go_to(2);
    EXPECT_TRUE(same_voxels(result(), run_steps(device(), frame(2), {"gaussian"})));
    EXPECT_EQ(session_.view.current().look.window, (ValueRange{3, 4}));

    session_.scene.save(folder_ / "work.vxscene");
    settle();
    ASSERT_EQ(run_cli({"run", folder_ / "work.vxscene", "-o", folder_ / "out.nrrd"}).status, 0);
    EXPECT_TRUE(same_voxels(read_volume(folder_ / "out.nrrd"), run_steps(device(), frame(2), {"gaussian"})));
}

TEST_F(SessionTime, LabelsFollowTheTimePointInTheWindowInASceneAndOnTheCommandLine) {
    session_.importer.open_labels(labels_);
    settle();
    go_to(3);
    const auto is_bar = [&](const Volume& volume, int time) {
        return close_to(
            volume, [own = bar(time)](const Index3& at) { return own.at(at); }, 0);
    };
    EXPECT_TRUE(is_bar(result(), 3));
    for (const auto& words : {std::vector<std::string>{series_, "--time", "2"}, {series_ + "@time=2"}}) {
        std::vector<std::string> command{"run", "-o", folder_ / "out.nrrd"};
        command.insert(command.end(), words.begin(), words.end());
        command.push_back("labels:file=" + labels_);
        ASSERT_EQ(run_cli(command).status, 0);
        EXPECT_TRUE(is_bar(read_volume(folder_ / "out.nrrd"), 2));
    }
    session_.scene.save(folder_ / "work.vxscene");
    settle();
    std::filesystem::remove(labels_);
    session_.loader.open(folder_ / "work.vxscene");
    settle();
    EXPECT_TRUE(is_bar(result(), 3));
    go_to(1);
    EXPECT_TRUE(is_bar(result(), 1));

    write_4d_nrrd(labels_, {bar(0), bar(1)}, "time");
    session_.importer.open_labels(labels_);
    settle();
    EXPECT_THAT(notice(), testing::HasSubstr("has 2 time points, but the scan has 4"));
}

TEST_F(SessionTime, StrokesTrainAtTheirOwnTimePointAndHandEditsStayThere) {
    go_to(1);
    paint(2, {7, 2, 4}, {7, 13, 4});
    paint(1, {2, 2, 4}, {2, 13, 4});
    paint(1, {12, 2, 4}, {17, 13, 4});

    go_to(2);
    EXPECT_TRUE(session_.paint.visible_strokes().empty());
    // Trained here, the strokes would call the dark voxels at x = 7 class 2.
    const Volume labelled = result();
    EXPECT_EQ(labelled.at({12, 7, 4}), 2);
    EXPECT_NE(labelled.at({7, 7, 4}), 2);
    paint(2, {12, 2, 4}, {12, 13, 4});
    EXPECT_THAT(notice(), testing::HasSubstr("time point 1"));
    EXPECT_EQ(session_.project.current().strokes.size(), 3);

    go_to(1);
    session_.edits.set_editing(true);
    paint(3, {2, 2, 0}, {3, 2, 0});
    EXPECT_EQ(result().at({2, 2, 0}), 3);
    go_to(2);
    EXPECT_TRUE(same_voxels(result(), labelled));
}

TEST_F(SessionTime, AClassifierThatAlsoLearnsFromALayerIsNotTrainedAgainAtAnotherTimePoint) {
    write_4d_nrrd(folder_ / "second.nrrd", {frame(0), frame(1), frame(2), frame(3)}, "time");
    session_.layers.add_file(folder_ / "second.nrrd");
    settle();
    go_to(1);
    paint(2, {7, 2, 4}, {7, 13, 4});
    paint(1, {2, 2, 4}, {2, 13, 4});
    paint(1, {12, 2, 4}, {17, 13, 4});
    session_.stack.take_input(session_.project.current().selected()->id, "also", {.name = "second"});
    settle();
    go_to(2);
    const Volume labelled = result();
    EXPECT_EQ(labelled.at({12, 7, 4}), 2);
    EXPECT_NE(labelled.at({7, 7, 4}), 2);
}

TEST_F(SessionTime, APlotReadsEveryTimePointAndAMovieHasAFrameForEach) {
    session_.measuring.begin(Measurement::Shape::landmark, grid_.position_of({12, 0, 0}), {});
    session_.measuring.end();
    session_.measuring.plot_over_time();
    settle();
    EXPECT_EQ(curves_csv(session_.measuring.curves().value_or(Curves{})),
              "time_point,\"input\"\n0,0\n1,0\n2,102\n3,0\n");
    session_.measuring.grab({0}, {});
    session_.measuring.move_to({1, 0, 0});
    session_.measuring.end();
    EXPECT_FALSE(session_.measuring.curves());

    session_.exporter.export_animation(folder_ / "a.png", {.figure = {40, 32, false, Plane::axial}, .times = times});
    settle();
    const Finished done =
        run_cli({"render", series_, "--play", "--slice", "z=4", "--size", "40x32", "-o", folder_ / "b.png"});
    ASSERT_EQ(done.status, 0) << done.error;
    for (const char* name : {"a.png", "b.png"}) {
        for (int time = 0; time < times; ++time) {
            const Picture picture = read_png(frame_path(folder_ / name, time));
            EXPECT_GT(picture.pixels.at(31 * 40 + 10 * time + 5)[0], 200) << name << time;
            EXPECT_LT(picture.pixels.at(31 * 40 + (10 * time + 25) % 40)[0], 20) << name << time;
        }
    }
}

TEST_F(SessionTime, SecondVolumesOfCommandsTakeTheScansTimePoint) {
    ASSERT_EQ(run_cli({"run", series_, "--time", "2", "-o", folder_ / "out.nrrd", "mask:with=" + labels_}).status, 0);
    EXPECT_EQ(read_volume(folder_ / "out.nrrd").at({12, 0, 0}), 102);

    const auto drawn = [&](const std::string& layer) {
        const Finished done = run_cli({"render", series_, "--time", "2", "--also", "b=" + layer, "--slice", "z=4",
                                       "--size", "40x32", "-o", folder_ / "a.png"});
        EXPECT_EQ(done.status, 0) << done.error;
        return read_png(folder_ / "a.png").pixels;
    };
    EXPECT_EQ(drawn(series_), drawn(series_ + "@time=2"));
    EXPECT_NE(drawn(series_), drawn("@time=0"));
}

TEST_F(SessionTime, FramesAreKeptOnlyWithinTheMemoryBudget) {
    const std::int64_t bytes = device_bytes(frame(0).header());
    Device small(device().info(), {.memory_budget = 10 * bytes});
    VolumeCache cache(small);
    const Source source{.path = series_, .times = times};
    std::vector<std::weak_ptr<const DeviceVolume>> loaded(times);
    for (const int time : {0, 1, 0, 2, 0, 3}) {
        cache.begin_round();
        loaded.at(time) = cache.load(source.at_time(time), {});
        EXPECT_LE(cache.bytes(), 2 * bytes);
    }
    EXPECT_FALSE(loaded[0].expired());
    EXPECT_TRUE(loaded[1].expired());
    EXPECT_TRUE(same_voxels(download(small, *loaded[3].lock()), frame(3)));
}

}  // namespace
}  // namespace voxwright::test
