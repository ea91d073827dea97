#include <QLineEdit>
#include <QTableView>
#include <QTest>
#include <QTreeWidget>

#include "app/session/box_handles.hpp"
#include "core/io/formats.hpp"
#include "core/io/picture/movie.hpp"
#include "render/slice_controls.hpp"
#include "tests/app/window/driver.hpp"
#include "tests/support/process.hpp"
#include "tests/support/series.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

class TwoScans : public WindowTest {
protected:
    void add_layer(const Path& path) {
        choose({"File", "Add a layer"});
        enter_path(path);
    }
    [[nodiscard]] SliceFrame frame_of(Plane plane) const {
        return session_.view.current().frame(session_.preview.grid(), plane, viewport()->view_layout().of(plane));
    }
    static QPoint rounded(Point pixel) { return {static_cast<int>(pixel.x), static_cast<int>(pixel.y)}; }
    /// So many millimetres to the right of the crosshair, and below it.
    [[nodiscard]] QPoint beside_crosshair(Plane plane, double right, double down) const {
        const SliceFrame frame = frame_of(plane);
        const Point middle = frame.pixel_of(session_.view.current().cursor_index());
        return rounded({middle.x + right * frame.pixels_per_length(), middle.y + down * frame.pixels_per_length()});
    }
    void turn_crosshair(Plane plane, double radians) {
        const Point middle = frame_of(plane).pixel_of(session_.view.current().cursor_index());
        const Point handle = crosshair_arms(session_.view.current(), frame_of(plane), plane)[0].handle;
        const double angle = std::atan2(handle.y - middle.y, handle.x - middle.x) + radians;
        const double reach = distance_between(handle, middle);
        drag(viewport(), rounded(handle),
             rounded({middle.x + reach * std::cos(angle), middle.y + reach * std::sin(angle)}));
    }
    void reopen(const Path& path) {
        session_.loader.open(path);
        settle();
    }
    [[nodiscard]] const Project& project() const { return session_.project.current(); }
    [[nodiscard]] QImage image(const char* name) const { return QImage(QString::fromStdString(folder_ / name)); }

    void classify_from_ct_and_pet();
    void export_figure_and_scene();
    void register_the_second_visit();
    void play_and_plot();

    Path pairs_ = shared_data() / "pairs";
};

void TwoScans::classify_from_ct_and_pet() {
    start(shared_data() / "volumes/sarcoma_ct.nrrd");
    add_layer(pairs_ / "sarcoma_ct_pet.nii.gz");
    session_.layers.rename("pet");
    const Volume pet = read_volume(pairs_ / "sarcoma_ct_pet.nii.gz");
    Index3 hottest{};
    for_each_voxel(pet.size(),
                   [&](const Index3& voxel) { hottest = pet.at(voxel) > pet.at(hottest) ? voxel : hottest; });
    const Grid grid = session_.preview.grid();
    session_.view.change(
        [&](View& view) { view.move_cursor(grid.index_of(pet.header().grid.position_of(centre_of(hottest))), grid); });
    press(Qt::Key_F5);
    EXPECT_NEAR(std::stod(fact("pet")), pet.at(hottest), 1e-4);
    EXPECT_THAT(fact("Position"), testing::EndsWith(" I mm"));

    turn_crosshair(Plane::sagittal, 0.4);
    EXPECT_NEAR(frame_of(Plane::axial).tilt_degrees(), glm::degrees(0.4), 1);
    choose({"File", "Import", "Strokes"});
    enter_path(shared_data() / "volumes/sarcoma_ct_strokes.nrrd");
    type_into("brush_field", "2 mm");
    press(Qt::Key_2);
    drag(viewport(), beside_crosshair(Plane::axial, 0, -3), beside_crosshair(Plane::axial, 0, 3));
    const Volume truth = read_volume(shared_data() / "volumes/sarcoma_ct_truth.nrrd");
    const auto dice = [&] {
        const Volume labels = result();
        Vector3 counts{};
        for_each_voxel(truth.size(), [&](const Index3& at) {
            const glm::dvec2 both(labels.at(at) == 2, truth.at(at) == 2);
            counts += Vector3(both, both.x * both.y);
        });
        return 2 * counts.z / (counts.x + counts.y);
    };
    const double from_ct = dice();
    QTest::mouseClick(find("also_pet"), Qt::LeftButton, {}, {8, 8});
    settle();
    EXPECT_NE(dice(), from_ct);
    EXPECT_GT(dice(), 0.85);

    add_step("measure");
    pick("intensity_picker", "Layer pet");
    const auto particles = session_.preview.outcome().particles;
    ASSERT_NE(particles, nullptr);
    EXPECT_THAT(particles->table->values("mean"),
                testing::ElementsAre(testing::AllOf(testing::Gt(3), testing::Lt(pet.at(hottest)))));
    press(Qt::Key_Z, Qt::ControlModifier);
    press(Qt::Key_Z, Qt::ControlModifier);
}

void TwoScans::export_figure_and_scene() {
    open_tab("Rulers and regions");
    click("ellipse");
    drag(viewport(), beside_crosshair(Plane::axial, -8, -6), beside_crosshair(Plane::axial, 8, 6));
    EXPECT_THAT(find<QTreeWidget>("measurements")->topLevelItem(0)->text(3).toStdString(),
                testing::HasSubstr("; pet "));
    open_tab("3D view");
    click("legend");
    click("colour_bar");
    open_tab("Figure and movie");
    type_into("figure_width", "520");
    type_into("figure_height", "400");
    type_into("figure_text", "PET over CT");
    pick("figure_layout", "All views, axial");
    click("export_figure");
    enter_path(folder_ / "before.png");
    EXPECT_EQ(image("before.png").dotsPerMeterX(), 11811);
    press(Qt::Key_S, Qt::ControlModifier);
    enter_path(folder_ / "both.vxscene");

    press(Qt::Key_F1);
    restart(folder_ / "both.vxscene");
    EXPECT_EQ(session_.view.arrangement(), Arrangement::equal);
    open_tab("Figure and movie");
    click("export_figure");
    enter_path(folder_ / "after.png");
    EXPECT_EQ(image("after.png"), image("before.png"));
    const Finished done = run_cli({"render", folder_ / "both.vxscene", "-o", folder_ / "rendered.png"});
    ASSERT_EQ(done.status, 0) << done.error;
    EXPECT_EQ(image("rendered.png"), image("before.png"));
}

void TwoScans::register_the_second_visit() {
    reopen(pairs_ / "visit_1.nii.gz");
    add_layer(pairs_ / "visit_2.nii.gz");
    open_tab("Layers");
    click("register");
    const Pose found = session_.layers.pose();
    EXPECT_GT(glm::length(found.degrees), 2);
    // From elsewhere it comes to the same place.
    click("move_layer");
    drag(viewport(), beside_crosshair(Plane::axial, 10, 10), beside_crosshair(Plane::axial, 22, 2));
    EXPECT_NEAR(glm::distance(session_.layers.pose().shift, found.shift), std::hypot(12, 8), 1.5);
    click("register");
    EXPECT_LT(glm::distance(session_.layers.pose().shift, found.shift), 0.5);
    EXPECT_LT(glm::distance(session_.layers.pose().degrees, found.degrees), 0.5);
}

void TwoScans::play_and_plot() {
    reopen(pairs_ / "echo_11_frames.nii.gz");
    add_step("gaussian");
    QTest::mouseClick(find("play"), Qt::LeftButton);
    EXPECT_TRUE(QTest::qWaitFor([&] { return project().time >= 3; }, 120000));
    click("play");
    open_tab("Rulers and regions");
    click("ellipse");
    drag(viewport(), beside_crosshair(Plane::axial, -20, -20), beside_crosshair(Plane::axial, 20, 20));
    click("plot_over_time");
    const Curves curves = session_.measuring.curves().value_or(Curves{});
    ASSERT_EQ(curves.places.size(), 11);
    EXPECT_EQ(curves.curves.at(0).values.at(project().time),
              session_.preview.outcome().readings.at(0).of_layers.at(0).mean);
    EXPECT_NE(curves.curves.at(0).values.at(0), curves.curves.at(0).values.at(5));
}

TEST_F(TwoScans, OfOnePatientFromTheFirstClickToTheLastFile) {
    if (!std::filesystem::exists(pairs_)) GTEST_SKIP() << "The real scans are not there.";
    ASSERT_NO_FATAL_FAILURE(classify_from_ct_and_pet());
    ASSERT_NO_FATAL_FAILURE(export_figure_and_scene());
    register_the_second_visit();
    play_and_plot();
}

TEST_F(TwoScans, KeysAndTheSliderStepThroughSlicesAndNothingShiftsTheViews) {
    write_volume(folder_ / "scan.nrrd", phantom());
    start(folder_ / "scan.nrrd");
    const QRect views(viewport()->mapToGlobal(QPoint()), viewport()->size());
    hover(beside_crosshair(Plane::coronal, 3, 3));
    press(Qt::Key_Up);
    press(Qt::Key_PageDown);
    const Index3 size = session_.scan.header().grid.size;
    EXPECT_EQ(session_.view.current().cursor, (Index3{size[0] / 2, size[1] / 2 - 9, size[2] / 2}));
    const SliceSlider slider(frame_of(Plane::axial), 1);
    drag(viewport(), rounded(slider.knob()), rounded(slider.top()));
    EXPECT_EQ(session_.view.current().cursor[2], size[2] - 1);
    hover(beside_crosshair(Plane::axial, 3, 3));
    EXPECT_THAT(fact("Value"), testing::EndsWith(" HU"));

    add_layer(folder_ / "scan.nrrd");
    session_.notices.warn(std::string(300, 'x') + " y");
    for (const QString& tab : tab_titles()) {
        open_tab(tab);
        EXPECT_EQ(QRect(viewport()->mapToGlobal(QPoint()), viewport()->size()), views) << tab.toStdString();
    }
}

TEST_F(TwoScans, TheSlicesSliderWorksWhereTheSideOfARegionCoversIt) {
    write_volume(folder_ / "scan.nrrd", phantom());
    start(folder_ / "scan.nrrd");
    add_step("region");
    const Rectangle area = frame_of(Plane::axial).area();
    session_.view.change(
        [&](View& view) { view.zoom_slice(session_.preview.grid(), Plane::axial, area, area.centre(), 2); });
    const SliceSlider slider(frame_of(Plane::axial), 1);
    move_side(session_, {0, true}, frame_of(Plane::axial).index_at(slider.knob()));
    settle();
    const std::optional<Region> box = selected_box(session_);
    ASSERT_TRUE(box && side_near(*box, frame_of(Plane::axial), slider.knob(), 5));
    const Project before = session_.project.current();
    drag(viewport(), rounded(slider.knob()), rounded(slider.top()));
    EXPECT_EQ(session_.view.current().cursor[2], session_.scan.header().grid.size[2] - 1);
    EXPECT_TRUE(session_.project.current() == before);
}

TEST_F(TwoScans, SideBySideTheBrushPaintsTheSameVoxelsInEitherHalf) {
    write_volume(folder_ / "scan.nrrd", phantom());
    start(folder_ / "scan.nrrd");
    add_layer(folder_ / "scan.nrrd");
    open_tab("Layers");
    pick("fusion", "Side by side");
    click("brush");
    const Layout layout = viewport()->view_layout();
    const QPoint offset(layout.twins.at(0).x - layout.slices[0].x, 0);
    for (const QPoint shift : {QPoint(), offset})
        drag(viewport(), beside_crosshair(Plane::axial, -9, 4) + shift, beside_crosshair(Plane::axial, 6, 4) + shift);
    ASSERT_EQ(project().strokes.size(), 2);
    EXPECT_EQ(project().strokes[0]->voxels, project().strokes[1]->voxels);
}

TEST_F(TwoScans, ReslicingTiltedPlanesKeepsThePictureAndGivesItAsAVolume) {
    const auto ramp = [](const Vector3& at) { return 2 * at.x + 3 * at.y - at.z; };
    write_volume(folder_ / "scan.nrrd", field_on(centred_grid({40, 40, 20}, {1, 1, 2}), ramp));
    start(folder_ / "scan.nrrd");
    turn_crosshair(Plane::coronal, 0.5);
    const QPoint pixel = beside_crosshair(Plane::axial, 5, 4);
    const int before = frame().pixelColor(pixel).red();
    pick_from_menu("planes", "reslice");
    EXPECT_NEAR(frame().pixelColor(pixel).red(), before, 2);
    const Volume resliced = result();
    const Grid& grid = resliced.header().grid;
    EXPECT_NEAR(dot(grid.axes[2], frame_of(Plane::axial).inward()), 1, 1e-6);
    const Index3 middle{grid.size[0] / 2, grid.size[1] / 2, grid.size[2] / 2};
    EXPECT_NEAR(resliced.at(middle), ramp(grid.position_of(centre_of(middle))), 0.01);
    pick_from_menu("planes", "reset_planes");
    EXPECT_FALSE(frame_of(Plane::axial).is_oblique());
}

}  // namespace
}  // namespace voxwright::test
