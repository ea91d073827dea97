#include <QLineEdit>
#include <QTableWidget>
#include <gmock/gmock.h>

#include "core/io/formats.hpp"
#include "tests/app/window/driver.hpp"
#include "tests/support/process.hpp"
#include "tests/support/structures.hpp"

namespace voxwright::test {

namespace {

class StructureWindow : public WindowTest {
protected:
    /// A rod with a closed pore, in voxels of 2 µm.
    void SetUp() override {
        const Header header{.grid = {.size = {64, 48, 40}, .spacing = Vector3(0.002), .physical = true}};
        write_volume(scan_, noisy_volume(header, 3, [](const Index3& at) {
                         const bool is_pore = glm::distance(centre_of(at), {20, 24, 20}) < 3;
                         return is_near_segment(centre_of(at), {12, 24, 20}, {52, 24, 20}, 9) && !is_pore ? 180 : 40;
                     }));
        start(scan_);
        add_step("otsu");
        open_tab("Structure");
    }

    [[nodiscard]] double measured(const QString& title, int phase = 1) const {
        const auto* table = find<QTableWidget>("structure_table");
        for (int row = 0; row < table->rowCount(); ++row) {
            if (table->verticalHeaderItem(row)->text() == title) return table->item(row, phase)->text().toDouble();
        }
        throw Error("The table has no {}.", title.toStdString());
    }
    [[nodiscard]] QColor colour_at(const Vector3& index) const {
        return frame().pixelColor(pixel_of(Plane::axial, index));
    }

    std::string scan_ = folder_ / "scan.nrrd";
};

TEST_F(StructureWindow, TheNumbersFollowTheStepsAndAreThoseOfTheCommandLine) {
    EXPECT_NEAR(measured("Volume fraction"), 0.107, 0.004);
    click("thickness");
    EXPECT_NEAR(measured("Thickness D90, µm"), 36, 1);
    add_step("erode");
    EXPECT_LT(measured("Thickness D90, µm"), 33);
    press(Qt::Key_Z, Qt::ControlModifier);

    pick_from_menu("export_structure", "export_structure_");
    enter_path(folder_ / "window.csv");
    ASSERT_EQ(
        run_cli({"morphometry", scan_, "otsu", "--measures", "thickness", "--unit", "um", "-o", folder_ / "cli.csv"})
            .status,
        0);
    EXPECT_EQ(read_text(folder_ / "window.csv"), read_text(folder_ / "cli.csv"));
    session_.long_runs.measure_scans({scan_}, folder_ / "all.csv", "um", LongRuns::Rows::phases);
    settle();
    EXPECT_THAT(read_text(folder_ / "all.csv"), testing::HasSubstr("thickness_mean_um"));
}

TEST_F(StructureWindow, ThicknessPoresAndTheSkeletonShowInColour) {
    const double fraction = measured("Volume fraction");
    pick("phase_map", "Thickness");
    EXPECT_TRUE(session_.view.current().annotations.has_colour_bar);
    EXPECT_GT(colour_at({42, 24, 20}).green(), colour_at({42, 24, 20}).blue() + 80);
    EXPECT_GT(count_in_3d([](const QColor& own) { return own.green() > own.blue() + 30; }), 500);
    pick("phase_map", "Closed pores");
    EXPECT_GT(colour_at({21, 25, 20}).red(), colour_at({21, 25, 20}).blue() + 30);
    pick("mapped_phase", "of label 1");
    pick("phase_map", "Skeleton");
    EXPECT_EQ(session_.preview.outcome().layers.labels->header.names.at(1).name, "Junction");
    EXPECT_EQ(session_.project.current().stack.size(), 3);
    EXPECT_EQ(measured("Volume fraction"), fraction);
    pick("phase_map", "Phases");
    EXPECT_EQ(result().header().kind, Kind::mask);
}

TEST_F(StructureWindow, ThePaintPanelGivesWayAndSpeaksInMicrometres) {
    EXPECT_THROW(find("brush_field"), Error);
    press(Qt::Key_B);
    EXPECT_EQ(find<QLineEdit>("brush_field")->text().toStdString(), "2 µm");
    for (const char* typed : {"7", "7um", "0.007mm", "3.5vx"}) {
        type_into("brush_field", typed);
        EXPECT_EQ(find<QLineEdit>("brush_field")->text().toStdString(), "7 µm");
    }
    hover(pixel_of(Plane::axial, {10, 10, 20}));
    EXPECT_THAT(fact("Position"), testing::EndsWith("µm"));
}

TEST_F(StructureWindow, TheSearchKnowsTheWordsOfTheField) {
    for (const auto& [typed, step] : {std::pair("porosity", "morphometry"),
                                      {"pore size", "thickness"},
                                      {"centre line", "skeleton"},
                                      {"background", "flatten"},
                                      {"beam hardening", "flatten"},
                                      {"frangi", "vesselness"}}) {
        add_step(typed);
        EXPECT_EQ(session_.project.current().selected()->invocation.step().name, step);
        press(Qt::Key_Z, Qt::ControlModifier);
    }
}

}  // namespace

}  // namespace voxwright::test
