#include "app/session/box_handles.hpp"
#include "classify/steps.hpp"
#include "tests/app/session/fixture.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

/// Its first half is dark and the second bright, each in stripes, so that a region by itself gives another threshold.
class LargeScan : public SessionTest {
protected:
    void SetUp() override { start_with(VoxelType::int16, 24 << 20); }

    void start_with(VoxelType type, std::int64_t budget) {
        scan_ = make_volume(type, {96, 80, 600}, [](const Index3& at) {
            return (at[2] < 300 ? 0 : 1000) + at[0] / 8 % 2 * 100 + at[1] % 3;
        });
        start({.memory_budget = budget});
    }

    void open_region_around(const Index3& voxel) {
        session_.view.change([&](View& view) { view.cursor = voxel; });
        session_.loader.open_region();
        settle();
    }

    Box open_box() const { return session_.scan.whole()->subvolume.box; }

    Volume whole_result() {
        session_.long_runs.run_on_whole_scan(folder_ / "whole.zarr");
        settle();
        EXPECT_THAT(notice(), testing::HasSubstr("whole scan is in"));
        return read_volume(folder_ / "whole.zarr");
    }
};

TEST_F(LargeScan, ItsTableNeedsNoRoomInTheWorkingFolder) {
    add("otsu");
    add("label");
    settle();
    // A folder that is gone takes no files, even from root.
    const Path before = std::filesystem::current_path();
    std::filesystem::create_directory(folder_ / "gone");
    std::filesystem::current_path(folder_ / "gone");
    std::filesystem::remove(folder_ / "gone");
    session_.long_runs.run_on_whole_scan(folder_ / "table.csv");
    settle();
    std::filesystem::current_path(before);
    EXPECT_THAT(notice(), testing::HasSubstr("whole scan is in"));
}

TEST_F(LargeScan, OpensReducedAndGivesRegionsAtFullResolution) {
    ASSERT_NE(session_.scan.whole(), nullptr);
    EXPECT_EQ(session_.scan.header().grid.size, (Index3{24, 20, 150}));
    session_.view.change([](View& view) { view.rendering.clipping = {{0.25, 0, 0.5}, {0.75, 0.5, 0.625}}; });
    session_.loader.open_region();
    settle();
    EXPECT_EQ(open_box(), (Box{{24, 0, 300}, {48, 40, 75}}));
    EXPECT_TRUE(same_voxels(result(), cut_out(scan_, open_box())));
    EXPECT_EQ(session_.scan.header().grid.origin, (Vector3{24, 0, 300}));

    session_.scene.save(folder_ / "a.vxscene");
    session_.loader.open_overview();
    settle();
    EXPECT_EQ(open_box().size, scan_.size());
    session_.loader.open(folder_ / "a.vxscene");
    settle();
    EXPECT_EQ(open_box(), (Box{{24, 0, 300}, {48, 40, 75}}));
}

TEST_F(LargeScan, NoTableLeavesAReducedOverview) {
    add("otsu");
    add("label");
    session_.options.set_particle_style(ParticleStyle{});
    settle();
    ASSERT_NE(session_.preview.outcome().particles, nullptr);
    session_.exporter.export_table(folder_ / "table.csv", {"voxel"});
    settle();
    EXPECT_THAT(notice(), testing::HasSubstr("reduced overview"));
    EXPECT_FALSE(std::filesystem::exists(folder_ / "table.csv"));
}

TEST_F(LargeScan, ARegionShowsWhatTheWholeScanGives) {
    add("otsu");
    open_region_around({5, 5, 20});
    const Volume whole = run_steps(device(), scan_, {"otsu"});
    EXPECT_TRUE(same_voxels(result(), cut_out(whole, open_box())));
    EXPECT_FALSE(same_voxels(result(), run_steps(device(), cut_out(scan_, open_box()), {"otsu"})));
    EXPECT_TRUE(same_voxels(whole_result(), whole));

    session_.long_runs.run_on_whole_scan(folder_ / "table.csv");
    settle();
    EXPECT_THAT(read_text(folder_ / "table.csv"), testing::HasSubstr(fmt::format("\n1,{},", 96 * 80 * 300)));
}

TEST_F(LargeScan, BoxesCountTheVoxelsOfTheWholeScan) {
    add("crop");
    settle();
    // Behind the overview's slice 9.
    move_side(session_, {2, false}, {0, 0, 9.4});
    EXPECT_EQ(session_.project.current().recipe().front().box(scan_.size()).origin[2], 40);
    add("region");
    open_region_around({23, 0, 10});
    const Volume whole = run_steps(device(), scan_, {"crop:z=40..", "region"});
    const Box box = open_box();
    EXPECT_TRUE(same_voxels(result(), cut_out(whole, {{box.origin[0], box.origin[1], 0},
                                                      {box.size[0], box.size[1], box.origin[2] + box.size[2] - 40}})));
    EXPECT_TRUE(same_voxels(whole_result(), whole));
}

TEST_F(LargeScan, StrokesOnARegionClassifyAllOfIt) {
    // The features of a slab and its overlap take more.
    session_.backend.disconnect();
    start_with(VoxelType::int32, 68 << 20);
    open_region_around({24, 20, 150});
    paint(1, {5, 10, 10}, {70, 60, 10});
    paint(2, {5, 10, 170}, {70, 60, 170});
    const Volume labels = whole_result();
    EXPECT_EQ(labels.at({50, 40, 5}), 0);
    EXPECT_EQ(labels.at({50, 40, 590}), 2);
    session_.loader.open_overview();
    settle();
    EXPECT_FALSE(learns_from_strokes(session_.project.current().recipe().front()));
    EXPECT_EQ(result().at({24, 20, 280}), 2);
    paint(1, {5, 10, 10}, {20, 20, 10});
    EXPECT_THAT(stack(), testing::ElementsAre("classify"));
    EXPECT_TRUE(learns_from_strokes(session_.project.current().recipe().front()));
}

TEST_F(LargeScan, NothingIsLostOrLeftWaitingDuringLongWork) {
    add("median");
    settle();
    hold_worker_ = true;
    session_.loader.open_region();
    session_.stack.add_step(find_step(all_steps(), "otsu"));
    EXPECT_THAT(notice(), testing::HasSubstr("while a scan opens"));
    release_worker_.release();
    settle();
    EXPECT_THAT(stack(), testing::ElementsAre("median"));

    // The worker stops at its next news, with the run still ahead of it.
    hold_worker_ = true;
    session_.options.compare(true);
    while (hold_worker_) std::this_thread::yield();
    session_.long_runs.run_on_whole_scan(folder_ / "whole.zarr");
    session_.scene.save(folder_ / "a.vxscene");
    for (; session_.scene.has_unsaved_work(); std::this_thread::yield()) session_.scheduler.deliver();
    EXPECT_TRUE(session_.long_runs.is_busy());
    release_worker_.release();
    settle();
    EXPECT_FALSE(session_.long_runs.is_busy());
    session_.view.change([](View& view) { view.rendering.light.azimuth = 5; });
    EXPECT_TRUE(session_.scene.has_unsaved_work());
}

}  // namespace
}  // namespace voxwright::test
