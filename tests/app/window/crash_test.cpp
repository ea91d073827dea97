#include <csignal>

#include <QAbstractButton>
#include <QMessageBox>
#include <QTest>
#include <sys/resource.h>

#include "core/io/formats.hpp"
#include "tests/app/window/driver.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

namespace {

/// A second process works in a window and is killed. This one then opens a window on the same folder.
class Crash : public WindowTest {
protected:
    // NOLINTBEGIN(concurrency-mt-unsafe): no thread of ours reads the environment
    void SetUp() override {
        GTEST_FLAG_SET(death_test_style, "threadsafe");
        // The other process runs this too, and finds the name already set.
        setenv("VOXWRIGHT_CRASH_FOLDER", folder_.path().c_str(), 0);
        const char* shared = std::getenv("VOXWRIGHT_CRASH_FOLDER");
        state_folder_ = shared != nullptr ? shared : "";
        if (state_folder_ != folder_.path()) std::filesystem::remove(folder_.path());
    }

    void TearDown() override { unsetenv("VOXWRIGHT_CRASH_FOLDER"); }
    // NOLINTEND(concurrency-mt-unsafe)

    void start_painting() {
        write_volume(state_folder_ / "scan.nrrd", phantom());
        start(state_folder_ / "scan.nrrd");
        press(Qt::Key_2);
        drag(viewport(), pixel_of(Plane::axial, {31, 22, 20}), pixel_of(Plane::axial, {37, 22, 20}));
    }

    void paint_background_until_copied() {
        press(Qt::Key_1);
        drag(viewport(), pixel_of(Plane::axial, {3, 24, 20}), pixel_of(Plane::axial, {18, 24, 20}));
        const auto is_current = [&](const std::filesystem::directory_entry& entry) {
            return entry.path().extension() == scene_extension &&
                   painted_in(entry) == painted_in(session_.scene.snapshot());
        };
        ASSERT_TRUE(QTest::qWaitFor(
            [&] {
                return std::ranges::any_of(std::filesystem::directory_iterator(state_folder_ / "recovery"), is_current);
            },
            60000));
    }

    static Painted painted_in(const SavedScene& scene) { return flatten(scene.project.strokes, scene.source.size); }
    static Painted painted_in(const Path& scene) { return painted_in(scene_from_text(read_text(scene), scene)); }

    void die_while_painting() {
        start_painting();
        paint_background_until_copied();
        QTest::mousePress(viewport(), Qt::LeftButton, {}, pixel_of(Plane::axial, {5, 5, 20}));
        static_cast<void>(std::raise(SIGKILL));
    }

    void die_while_saving() {
        start_painting();
        session_.scene.save(state_folder_ / "a.vxscene");
        settle();
        paint_background_until_copied();
        // The signal comes in the middle of writing the scene.
        const rlimit limit{500, 500};
        setrlimit(RLIMIT_FSIZE, &limit);
        static_cast<void>(std::signal(SIGXFSZ, [](int) { static_cast<void>(std::raise(SIGKILL)); }));
        press(Qt::Key_S, Qt::ControlModifier);
    }

    void die_after_an_edit() {
        start_painting();
        paint_background_until_copied();
        press(Qt::Key_F);
        drag(viewport(), pixel_of(Plane::axial, {3, 3, 20}), pixel_of(Plane::axial, {9, 3, 20}));
        const auto holds_it = [&](const std::filesystem::directory_entry& entry) {
            return entry.path().extension() == scene_extension &&
                   read_text(entry).find("from_scan") != std::string::npos;
        };
        ASSERT_TRUE(QTest::qWaitFor(
            [&] {
                return std::ranges::any_of(std::filesystem::directory_iterator(state_folder_ / "recovery"), holds_it);
            },
            60000));
        static_cast<void>(std::raise(SIGKILL));
    }

    void restore() {
        start("");
        for (QAbstractButton* button : find<QMessageBox>("rescue")->buttons()) {
            if (button->text() == "Restore it") QTest::mouseClick(button, Qt::LeftButton);
        }
        settle();
        EXPECT_TRUE(session_.scene.has_unsaved_work());
    }

    void expect_both_strokes_offered_back() {
        restore();
        const Volume strokes = as_label_volume(painted_in(session_.scene.snapshot()), session_.scan.header().grid);
        EXPECT_EQ(strokes.at({34, 22, session_.view.current().cursor[2]}), 2);
        EXPECT_EQ(strokes.at({10, 24, session_.view.current().cursor[2]}), 1);
    }
};

TEST_F(Crash, WorkComesBackAfterAKillDuringPainting) {
    ASSERT_EXIT(die_while_painting(), testing::KilledBySignal(SIGKILL), "");
    expect_both_strokes_offered_back();
}

TEST_F(Crash, EditsComeBackAfterAKill) {
    ASSERT_EXIT(die_after_an_edit(), testing::KilledBySignal(SIGKILL), "");
    restore();
    EXPECT_EQ(result().at({6, 3, session_.view.current().cursor[2]}), 2);
}

TEST_F(Crash, AKillDuringASaveLeavesTheEarlierSceneWholeAndTheLaterWorkComesBack) {
    ASSERT_EXIT(die_while_saving(), testing::KilledBySignal(SIGKILL), "");
    EXPECT_THAT(
        painted_in(state_folder_ / "a.vxscene").voxels(),
        testing::AllOf(testing::Not(testing::IsEmpty()), testing::Each(testing::Field(&PaintedVoxel::label, 2))));
    expect_both_strokes_offered_back();
}

}  // namespace

}  // namespace voxwright::test
