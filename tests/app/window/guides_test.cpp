#include <QComboBox>
#include <QLineEdit>
#include <QTabWidget>
#include <QTableWidget>
#include <QTest>
#include <gmock/gmock.h>

#include "app/window/editors/region_editor.hpp"
#include "app/window/editors/transfer_editor.hpp"
#include "core/io/formats.hpp"
#include "tests/app/window/driver.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

namespace {

class Guides : public WindowTest {
protected:
    void SetUp() override {
        write_volume(folder_ / "scan.nrrd", phantom());
        start(folder_ / "scan.nrrd");
    }

    void paint(const Vector3& from, const Vector3& to) {
        drag(viewport(), pixel_of(Plane::axial, from), pixel_of(Plane::axial, to));
    }
    void save_as(const char* button, const std::string& name) {
        click(button);
        enter_path(folder_ / name);
        EXPECT_THAT(session_.notices.current().value_or(Notice{}).text, testing::HasSubstr(" is in "));
    }
    [[nodiscard]] QPoint in_3d(const Vector3& position) const {
        const Point pixel =
            session_.view.current().camera.pixel_of(position, viewport()->view_layout().volume).value_or(Point{});
        return QPointF(pixel.x, pixel.y).toPoint();
    }
    [[nodiscard]] Painted painted() const { return flatten(session_.project.current().strokes, phantom().size()); }
};

TEST_F(Guides, PaintOnTheBoneIn3DCorrectItAndReadItsVolume) {
    const Volume scan = phantom();
    const Grid& grid = scan.header().grid;
    press(Qt::Key_2);
    drag(viewport(), in_3d(grid.position_of({31, 20, 20})), in_3d(grid.position_of({37, 20, 20})));
    EXPECT_GT(painted().size(), 8);
    for (const PaintedVoxel& voxel : painted()) {
        ASSERT_GT(scan.at(voxel_at(voxel.offset, grid.size)), 500);
        ASSERT_LT(voxel_at(voxel.offset, grid.size)[1], 20);
    }

    press(Qt::Key_1);
    press(Qt::Key_D);
    type_into("brush_field", "2.6");
    paint({3, 24, 20}, {20, 24, 20});
    paint({34, 4, 20}, {34, 10, 20});
    EXPECT_EQ(as_label_volume(painted(), grid).at({10, 24, 21}), 1);
    const Volume labels = result();
    EXPECT_EQ(labels.at({34, 16, 21}), 2);

    open_tab("Segments");
    double voxels = 0;
    for_each_voxel(grid.size, [&](const Index3& voxel) { voxels += labels.at(voxel) == 2 ? 1 : 0; });
    EXPECT_NEAR(find<QTableWidget>("class_table")->item(0, 0)->text().toDouble(), voxels * grid.voxel_volume() / 1000,
                1e-3);

    click("uncertainty");
    EXPECT_FALSE(session_.view.display().uncertainty.is_empty());

    press(Qt::Key_F);
    press(Qt::Key_E);
    paint({34, 16, 20}, {35, 16, 20});
    EXPECT_EQ(result().at({34, 16, 21}), 0);
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_TRUE(same_voxels(result(), labels));
}

TEST_F(Guides, ShapeClipMeasureAndExportAFigureAndAMovie) {
    auto* editor = dynamic_cast<TransferEditor*>(find("transfer_editor"));
    const int bone = count_in_3d(is_drawn);
    QTest::mouseClick(editor, Qt::LeftButton, {},
                      editor->position_of(session_.view.current().look.transfer.points[0]).toPoint());
    type_into("point_value", "-500");
    const int whole = count_in_3d(is_drawn);
    EXPECT_GT(whole, 3 * bone);

    // A region around the steepest part of the edge of the bone shows just that.
    click("two_dimensions");
    auto* regions = dynamic_cast<RegionEditor*>(find("region_editor"));
    drag(regions, {qRound(regions->position_of(300, 0).x()), 10}, regions->position_of(800, 100).toPoint());
    EXPECT_NEAR(count_in_3d(is_drawn), bone, 0.25 * bone);
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(count_in_3d(is_drawn), whole);

    open_tab("3D view");
    EXPECT_EQ(session_.view.current().rendering.mode, Mode::automatic);
    QTest::keyClick(find("mode"), Qt::Key_Down);
    QTest::keyClick(find("mode"), Qt::Key_Down);
    EXPECT_EQ(session_.view.current().rendering.mode, Mode::raycast);
    click("clip_handles");
    const Grid grid = session_.preview.grid();
    drag(viewport(), in_3d(crop_position({}, grid, {0, 0.5, 0.5})), in_3d(crop_position({}, grid, {0.5, 0.5, 0.5})));
    EXPECT_NEAR(session_.view.current().rendering.clipping.low[0], 0.5, 0.01);
    click("clip_handles");
    EXPECT_NEAR(count_in_3d(is_drawn), 0.5 * whole, 0.06 * whole);

    press(Qt::Key_M);
    paint({10, 10, 20}, {40, 10, 20});
    EXPECT_NEAR(session_.project.current().measurements.at(0).length().value_or(0), 30 * grid.spacing[0], 0.5);

    open_tab("Figure and movie");
    type_into("figure_width", "301");
    type_into("figure_height", "200");
    click("transparent");
    save_as("export_figure", "figure");
    const QImage figure(QString::fromStdString(folder_ / "figure.png"));
    ASSERT_EQ(figure.size(), QSize(301, 200));
    EXPECT_EQ(figure.pixelColor(130, 120).alpha(), 0);
    EXPECT_EQ(figure.pixelColor(170, 120).alpha(), 255);

    type_into("frames_per_second", "1");
    click("add_keyframe");
    press(Qt::Key_2, Qt::ControlModifier);
    click("add_keyframe");
    save_as("export_keyframes", "turn");
    EXPECT_EQ(QImage(QString::fromStdString(folder_ / "turn_0000.png")), figure);
    EXPECT_EQ(QImage(QString::fromStdString(folder_ / "turn_0002.png")).pixelColor(130, 120).alpha(), 255);
}

TEST_F(Guides, AViewAtRestDrawsNothing) {
    int frames = 0;
    QObject::connect(viewport(), &QOpenGLWidget::frameSwapped, [&] { ++frames; });
    turn_wheel(middle_of_3d(), 1);
    QTest::qWait(50);
    const int before = frames;
    QTest::qWait(400);
    EXPECT_GT(before, 0);
    EXPECT_EQ(frames, before);
    QObject::disconnect(viewport(), &QOpenGLWidget::frameSwapped, nullptr, nullptr);
}

}  // namespace

}  // namespace voxwright::test
