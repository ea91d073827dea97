#include "app/session/recovery.hpp"
#include "core/compute/opencl.hpp"
#include "tests/app/session/fixture.hpp"

namespace voxwright::test {

namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class SessionScene : public SessionTest {
protected:
    void work_and_save(const Path& path) {
        session_.stack.set_value(add("gaussian"), "sigma", Length::uniform(1.5, LengthUnit::mm));
        session_.paint.set_class({2, "Bone \"é\"", {1, 1, 0.5}});
        paint(2, {31, 22, 20}, {37, 22, 20});
        paint(1, {2, 24, 20}, {18, 24, 20});
        session_.edits.set_editing(true);
        paint(0, {34, 24, 17}, {34, 24, 17});
        session_.view.apply_preset(find_preset("ct-skin"));
        session_.options.change_class_style([](LabelStyle& style) { style.opacities[2] = 0.5; });
        session_.view.change([](View& view) {
            view.camera.orbit(0.3, 0.7);
            view.rendering = {
                .mode = Mode::iso, .has_occlusion = true, .clipping = {.high = {0.7, 1, 1}, .planes = {{}}}};
            view.annotations = {false, true, true, true, "Day 1, \"left\""};
        });
        session_.keyframes.add(1.5);
        EXPECT_TRUE(session_.scene.has_unsaved_work());
        session_.scene.save(path);
        settle();
        EXPECT_FALSE(session_.scene.has_unsaved_work());
    }
};

TEST_F(SessionScene, ATitleAndAFilterOfParticlesAreWorkButAnotherViewIsNot) {
    session_.view.change([](View& view) { view.camera.orbit(0.3, 0.7); });
    EXPECT_FALSE(session_.scene.has_unsaved_work());
    session_.view.change([](View& view) { view.annotations.text = "Day 1"; });
    EXPECT_TRUE(session_.scene.has_unsaved_work());
    session_.scene.save(folder_ / "a.vxscene");
    settle();
    EXPECT_FALSE(session_.scene.has_unsaved_work());
    session_.options.set_particle_style(ParticleStyle{.filter = {.low = 3}});
    EXPECT_TRUE(session_.scene.has_unsaved_work());
}

TEST_F(SessionScene, TheFilterOfParticlesIsSavedWhileTheyAreNotShown) {
    const ParticleStyle style{.filter_column = "sphericity", .filter = {.low = 0.5}};
    session_.options.set_particle_style(style);
    session_.options.set_particle_style(std::nullopt);
    EXPECT_TRUE(session_.scene.has_unsaved_work());
    session_.scene.save(folder_ / "a.vxscene");
    settle();
    session_.loader.open(folder_ / "scan.nrrd");
    settle();
    EXPECT_EQ(session_.options.last_particle_style().filter, Interval{});
    session_.loader.open(folder_ / "a.vxscene");
    settle();
    EXPECT_EQ(session_.options.last_particle_style(), style);
    EXPECT_EQ(session_.options.particle_style(), std::nullopt);
}

TEST_F(SessionScene, ItComesBackWholeAfterItsFolderHasMoved) {
    fs::create_directory(folder_ / "old");
    fs::rename(folder_ / "scan.nrrd", folder_ / "old/scan.nrrd");
    session_.loader.open(folder_ / "old/scan.nrrd");
    settle();
    work_and_save(folder_ / "old/a.vxscene");
    const Volume labels = result();
    const SavedScene before = session_.scene.snapshot();
    const std::string text = read_text(folder_ / "old/a.vxscene");
    EXPECT_THAT(text, HasSubstr("voxwright-model"));

    fs::rename(folder_ / "old", folder_ / "new");
    session_.loader.open(folder_ / "new/a.vxscene");
    settle();
    EXPECT_TRUE(same_voxels(result(), labels));
    EXPECT_FALSE(session_.scene.has_unsaved_work());
    const SavedScene after = session_.scene.snapshot();
    EXPECT_TRUE(after.view.camera == before.view.camera && after.view.look == before.view.look &&
                after.view.rendering == before.view.rendering && after.view.annotations == before.view.annotations);
    EXPECT_TRUE(after.project.keyframes == before.project.keyframes && after.class_style == before.class_style);
    session_.scene.save(folder_ / "new/b.vxscene");
    settle();
    EXPECT_EQ(read_text(folder_ / "new/b.vxscene"), text);
}

TEST_F(SessionScene, AMissingOrChangedVolumeIsAskedForAndTheStrokesAreKept) {
    work_and_save(folder_ / "a.vxscene");
    const Painted painted = flatten(session_.project.current().strokes, scan_.size());
    const auto lost = [&] {
        LostVolume reported;
        const Subscription on_lost =
            session_.loader.volume_lost.connect([&](const LostVolume& own) { reported = own; });
        session_.loader.open(folder_ / "a.vxscene");
        settle();
        return reported;
    };
    fs::remove(folder_ / "scan.nrrd");
    EXPECT_THAT(lost().sentence, HasSubstr("needs its volume"));
    scan_.set({0, 0, 0}, 7);
    write_volume(folder_ / "scan.nrrd", scan_);
    const LostVolume changed = lost();
    EXPECT_TRUE(changed.is_usable);
    session_.loader.open_scene_with(changed.scene, changed.volume);
    settle();
    EXPECT_THAT(notice(), HasSubstr("differs"));
    EXPECT_EQ(flatten(session_.project.current().strokes, scan_.size()), painted);
    EXPECT_TRUE(session_.scene.has_unsaved_work());
}

TEST_F(SessionScene, ALostDeviceEndsInAMessageAndTheWorkCanStillBeSaved) {
    paint(2, {31, 22, 20}, {37, 22, 20});
    // Every call on a queue that has gone fails, as after a reset of the driver.
    cl::CommandQueue& queue = const_cast<Device::Native&>(session_.backend.connection()->device->native()).queue;
    const cl::CommandQueue working = std::exchange(queue, {});
    paint(1, {2, 24, 20}, {18, 24, 20});
    const StepStatus& status = session_.preview.outcome().steps.back();
    EXPECT_THAT(notice() + status.notes.back(), HasSubstr("device"));
    const Painted painted = flatten(session_.project.current().strokes, scan_.size());
    session_.scene.save(folder_ / "a.vxscene");
    settle();
    queue = working;
    EXPECT_FALSE(session_.scene.has_unsaved_work());
    session_.loader.open(folder_ / "a.vxscene");
    settle();
    EXPECT_EQ(flatten(session_.project.current().strokes, scan_.size()), painted);
    EXPECT_EQ(result().at({34, 22, 20}), 2);
}

TEST_F(SessionScene, OnlyACopyWhoseWindowHasGoneIsOfferedBack) {
    paint(2, {31, 22, 20}, {37, 22, 20});
    const Painted painted = flatten(session_.project.current().strokes, scan_.size());
    const Path shared = folder_ / "recovery";
    Recovery next(shared);
    {
        Recovery running(shared);
        for (int copy = 0; copy < 2; ++copy) {
            running.keep(session_.scene.snapshot());
            while (running.is_busy()) std::this_thread::yield();
        }
        EXPECT_EQ(next.find_abandoned(), std::nullopt);
        // What a crash leaves is a copy whose lock nobody holds.
        for (const auto& entry : fs::directory_iterator(shared)) {
            if (entry.path().extension() == scene_extension) fs::copy_file(entry, folder_ / "left");
        }
    }
    EXPECT_EQ(next.find_abandoned(), std::nullopt);
    fs::rename(folder_ / "left", shared / "left.vxscene");
    session_.paint.clear_strokes();
    session_.scene.set_recovery_folder(shared);
    session_.loader.open(next.find_abandoned().value_or(""));
    settle();
    EXPECT_EQ(flatten(session_.project.current().strokes, scan_.size()), painted);
    EXPECT_TRUE(session_.scene.has_unsaved_work() && session_.scene.path().empty());
}

}  // namespace

}  // namespace voxwright::test
