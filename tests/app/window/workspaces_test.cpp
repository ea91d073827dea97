#include <QLabel>
#include <QLineEdit>
#include <QTabWidget>
#include <QTest>
#include <QTimer>

#include "core/io/formats.hpp"
#include "tests/app/window/driver.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

class Workspaces : public WindowTest {
protected:
    void SetUp() override {
        write_volume(folder_ / "scan.nrrd", phantom());
        start(folder_ / "scan.nrrd");
    }

    /// The one that is open has a star.
    [[nodiscard]] std::string offered_tabs() const {
        const auto* tabs = find<QTabWidget>("tabs");
        QStringList titles;
        for (int index = 0; index < tabs->count(); ++index) {
            if (tabs->isTabVisible(index)) titles << tabs->tabText(index) + (index == tabs->currentIndex() ? "*" : "");
        }
        return titles.join(", ").toStdString();
    }
    [[nodiscard]] bool shows(const char* name) const { return window_->findChild<QWidget*>(name)->isVisible(); }
};

TEST_F(Workspaces, EachShowsItsOwnPanelsAndAToolBringsUpItsWorkspace) {
    EXPECT_EQ(offered_tabs(), "Transfer function*, Layers, 3D view");
    EXPECT_FALSE(shows("classes") || shows("train_mode") || shows("label_opacity"));
    click("filter_workspace");
    click("add_gaussian");
    EXPECT_EQ(offered_tabs(), "Filters*, Transfer function");
    EXPECT_EQ(find<QLineEdit>("sigma_field")->text(), "1");

    press(Qt::Key_B);
    EXPECT_EQ(offered_tabs(), "Methods*, Segment editor, Segments, Transfer function");
    EXPECT_TRUE(shows("classes") && shows("train_mode"));
    click("add_threshold");
    EXPECT_EQ(offered_tabs(), "Methods, Segment editor, Segments, Transfer function*");

    press(Qt::Key_5, Qt::AltModifier);
    EXPECT_EQ(offered_tabs(), "Figure and movie*, Transfer function, Layers, 3D view");
    EXPECT_TRUE(shows("label_opacity") && !shows("brush_field"));
    drag(viewport(), pixel_of(Plane::axial, {10, 10, 20}), pixel_of(Plane::axial, {20, 10, 20}));
    EXPECT_EQ(session_.project.current().stack.size(), 2) << "the brush is put away";

    press(Qt::Key_M);
    EXPECT_EQ(offered_tabs(), "Segments, Particles, Structure, Rulers and regions*");
}

TEST_F(Workspaces, AnEmptyTableOfSegmentsSaysWhy) {
    const auto guidance = [&] {
        open_tab("Segments");
        return shows("segments_guidance") ? find<QLabel>("segments_guidance")->text().toStdString() : "";
    };
    EXPECT_THAT(guidance(), testing::HasSubstr("no segments yet"));
    add_step("otsu");
    EXPECT_EQ(guidance(), "");
    add_step("label");
    EXPECT_THAT(guidance(), testing::HasSubstr("are particles"));
}

TEST_F(Workspaces, SingleKeysAndUndoWorkAfterTypingInAField) {
    add_step("gaussian");
    const auto type = [&](const QString& text, Qt::Key last) {
        auto* field = find<QLineEdit>("sigma_field");
        field->setFocus();
        field->selectAll();
        QTest::keyClicks(field, text);
        QTest::keyClick(field, last);
        settle();
        return field;
    };
    window_->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window_.get(), 60000));
    EXPECT_EQ(type("3", Qt::Key_Escape)->text(), "1");
    const QLineEdit* field = type("2", Qt::Key_Return);
    QTest::keyClick(window_->focusWidget(), Qt::Key_C);
    EXPECT_TRUE(session_.options.compares());
    EXPECT_EQ(field->text(), "2");
    QTest::keyClick(window_->focusWidget(), Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(text_of(session_.project.current().selected()->invocation.value("sigma")), "1");
}

TEST_F(Workspaces, AStepBeforeHandEditsSaysThatItNoLongerReachesThem) {
    add_step("threshold");
    type_into("low_field", "500");
    press(Qt::Key_E);
    drag(viewport(), pixel_of(Plane::axial, {34, 24, 20}), pixel_of(Plane::axial, {35, 24, 20}));
    EXPECT_FALSE(shows("reapply_edits"));
    click_row("steps", 1);
    type_into("low_field", "-500");
    click("reapply_edits");
    const Volume labels = result();
    EXPECT_EQ(labels.at({16, 24, 20}), 1);
    EXPECT_EQ(labels.at({34, 24, 20}), 0);
}

TEST_F(Workspaces, TheEditorsDistanceFollowsTheVoxelSize) {
    click("set_spacing");
    type_into("size_field", "12 um");
    open_tab("Segment editor");
    EXPECT_EQ(find<QLineEdit>("edit_distance")->text(), "12");
}

TEST_F(Workspaces, TheSummaryOfParticlesIsInSightOnASmallScreen) {
    window_->resize(1366, 700);
    find_particles();
    for (const char* name : {"particle_summary", "measure_scans", "size_plot"})
        EXPECT_EQ(find(name)->visibleRegion().boundingRect(), find(name)->rect()) << name;
}

TEST_F(Workspaces, MessagesNameControlsAndNoKeyOrFlag) {
    add_step("combine");
    EXPECT_EQ(find<QLabel>("step_notes")->text().toStdString(),
              "It needs a second volume; choose an earlier result or a file for “Second volume”.");
    write_text(folder_ / "a --b c=.raw", "no volume");
    session_.layers.add_file(folder_ / "a --b c=.raw");
    settle();
    EXPECT_THAT(find<QLabel>("notice")->text().toStdString(),
                testing::AllOf(testing::HasSubstr("a --b c=.raw'"), testing::EndsWith("Open raw data in the window.")));
}

TEST_F(Workspaces, InformationLeavesTheViewsByItselfButAWarningStays) {
    const QWidget* banner = window_->findChild<QWidget*>("banner");
    auto* reading = banner->findChild<QTimer*>("reading_time");
    session_.notices.inform("The scene is saved.");
    settle();
    ASSERT_TRUE(reading->isActive());
    EXPECT_TRUE(banner->isVisible());
    reading->blockSignals(false);
    reading->setInterval(0);
    EXPECT_TRUE(QTest::qWaitFor([&] { return banner->isHidden(); }));

    session_.notices.inform("The scene is saved.");
    session_.notices.warn("The slices are unevenly spaced.");
    settle();
    EXPECT_TRUE(banner->isVisible());
    EXPECT_FALSE(reading->isActive());
}

}  // namespace
}  // namespace voxwright::test
