// The hand tools, with mouse and keys in the real window.

#include <QAbstractButton>
#include <QApplication>
#include <QListWidget>
#include <QTableWidget>
#include <QTest>

#include "core/io/formats.hpp"
#include "tests/app/window/driver.hpp"
#include "tests/support/edits.hpp"
#include "tests/support/particles.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

class HandTools : public WindowTest {
protected:
    /// Two balls that touch, and a third apart. They are thresholded.
    void SetUp() override {
        const Volume mask =
            mask_of(grid_, {{{14, 20, 15}, {9, 9, 9}}, {{30, 20, 15}, {9, 9, 9}}, {{52, 20, 15}, {5, 5, 5}}});
        write_volume(folder_ / "scan.nrrd",
                     make_volume({.type = VoxelType::int16, .grid = grid_}, [&](const Index3& at) {
                         return 500 * mask.at(at) + static_cast<double>(offset_of(at, grid_.size) * 7919 % 90);
                     }));
        start(folder_ / "scan.nrrd");
        add_step("threshold");
        type_into("low_field", "300");
        hover(middle_of_3d());
    }

    void click_at(QPoint at) {
        QTest::mouseClick(viewport(), Qt::LeftButton, {}, at);
        settle();
    }
    [[nodiscard]] QPoint in_slice(double x, double y) const {
        return pixel_of(Plane::axial, {x, y, centre_of(session_.view.current().cursor).z});
    }
    [[nodiscard]] QPoint in_3d(const Vector3& position) const {
        const Point pixel =
            session_.view.current().camera.pixel_of(position, viewport()->view_layout().volume).value_or(Point{});
        return QPointF(pixel.x, pixel.y).toPoint();
    }
    std::array<double, 3> balls() {
        const Volume labels = result();
        return {labels.at({14, 20, 15}), labels.at({30, 20, 15}), labels.at({52, 20, 15})};
    }

    Grid grid_{.size = {61, 41, 31}, .physical = true};
};

TEST_F(HandTools, KeepCutMergeAndScissorsWorkIn3DAndTheSurfacesShow) {
    using testing::ElementsAre;
    press(Qt::Key_I);
    click_at(in_3d({14, 11, 15}));
    EXPECT_THAT(balls(), ElementsAre(1, 1, 0));
    press(Qt::Key_K);
    click_at(in_3d({14, 11, 15}));
    click_at(in_3d({30, 11, 15}));
    EXPECT_THAT(balls(), ElementsAre(1, 2, 0));
    press(Qt::Key_Q);
    click_at(in_slice(30, 20));
    EXPECT_EQ(find<QListWidget>("classes")->currentRow(), 1);
    press(Qt::Key_J);
    click_at(in_slice(30, 20));
    click_at(in_slice(14, 20));
    EXPECT_THAT(balls(), ElementsAre(2, 2, 0));

    press(Qt::Key_S);
    QTest::mousePress(viewport(), Qt::LeftButton, {}, in_3d({22, 20, 0}));
    for (const Vector3& corner : {Vector3(45, 20, 0), {45, 20, 30}, {22, 20, 30}})
        QTest::mouseMove(viewport(), in_3d(corner));
    QTest::mouseRelease(viewport(), Qt::LeftButton, {}, in_3d({22, 20, 30}));
    settle();
    EXPECT_THAT(balls(), ElementsAre(2, 0, 0));

    const auto is_yellow = [](const QColor& colour) { return colour.red() > 2 * colour.blue() && colour.red() > 30; };
    const int voxels = count_in_3d(is_yellow);
    click("preview_surfaces");
    type_into("triangles_field", "200");
    EXPECT_EQ(session_.preview.outcome().surfaces->at(0).triangles.size(), 200);
    EXPECT_NEAR(count_in_3d(is_yellow), voxels, 0.1 * voxels);
}

TEST_F(HandTools, ALesionIsOutlinedInTwoSlicesAndFilledBetweenThemAndExportAsksForTheEdits) {
    click("segment_workspace");
    click("edit_mode");
    click("add_class");
    hover(in_slice(30, 5));
    press(Qt::Key_P);
    for (int slice = 0; slice < 2; ++slice) {
        for (const QPoint& corner : {in_slice(9.5, 2.5), in_slice(19.5, 2.5), in_slice(19.5, 8.5), in_slice(9.5, 8.5)})
            click_at(corner);
        QTest::keyClick(viewport(), Qt::Key_Return);
        hover(in_slice(30, 5));
        QTest::keyClick(viewport(), Qt::Key_PageUp);
        settle();
    }
    EXPECT_EQ(count_of(result(), 2), 2 * 60);
    click("fill_between");
    open_tab("Segments");
    EXPECT_EQ(find<QTableWidget>("class_table")->item(1, 0)->text(), "0.66");

    session_.project.show(1);
    settle();
    choose({"File", "Export", "Result"});
    for (QAbstractButton* button : QApplication::activeModalWidget()->findChildren<QAbstractButton*>()) {
        if (button->text() == "The edited segmentation") button->click();
    }
    enter_path(folder_ / "out.seg.nrrd");
    EXPECT_EQ(count_of(read_volume(folder_ / "out.seg.nrrd"), 2), 11 * 60);
}

}  // namespace
}  // namespace voxwright::test
