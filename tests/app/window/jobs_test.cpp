// The three jobs from their first click to their last file, and what a newcomer meets on the way.

#include <numbers>

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QSplitter>
#include <QTableWidget>
#include <QTest>

#include "app/engine/catalogue.hpp"
#include "app/window/editors/transfer_editor.hpp"
#include "core/io/formats.hpp"
#include "tests/app/window/driver.hpp"
#include "tests/support/dicom.hpp"
#include "tests/support/particles.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;

class Jobs : public WindowTest {
protected:
    void export_as(const QString& title, const std::string& name) {
        choose({"File", "Export", title});
        enter_path(folder_ / name);
    }

    void paint(Qt::Key label, const Vector3& from, const Vector3& to) {
        press(label);
        drag(viewport(), pixel_of(Plane::axial, from), pixel_of(Plane::axial, to));
    }

    static void answer(const QString& title) {
        for (QAbstractButton* button : QApplication::activeModalWidget()->findChildren<QAbstractButton*>()) {
            if (button->text().remove('&') == title) return QTest::mouseClick(button, Qt::LeftButton);
        }
    }

    [[nodiscard]] QImage picture(const char* name) const { return QImage(QString::fromStdString(folder_ / name)); }
};

void write_series(const Path& folder, const Volume& scan, int series) {
    std::filesystem::create_directory(folder);
    const auto [width, height, depth] = scan.size();
    for (int z = 0; z < depth; ++z) {
        DicomSlice slice{.stored = {},
                         .columns = static_cast<int>(width),
                         .rows = static_cast<int>(height),
                         .position = fmt::format(R"(0\0\{})", 1.25 * z),
                         .spacing = R"(1\1)",
                         .intercept = "-1100",
                         .series = series,
                         .instance = z};
        for_each_voxel({width, height, 1}, [&](const Index3& at) {
            slice.stored.push_back(static_cast<std::uint16_t>(scan.at({at[0], at[1], z}) + 1100));
        });
        write_dicom(folder / fmt::format("{}-{}", series, z), slice);
    }
}

TEST_F(Jobs, ParticlesInMicroCt) {
    write_volume(folder_ / "sand.tif", grains());
    start({});
    click("open_file");
    enter_path(folder_ / "sand.tif");
    click("set_spacing");
    type_into("size_field", "12 um");
    add_step("crop");
    type_into("z_field", "2..");
    add_step("region");
    QTest::keyClick(find("shape_choice"), Qt::Key_Down);
    find_particles();
    EXPECT_THAT(find<QLabel>("particle_summary")->text().toStdString(),
                testing::AllOf(HasSubstr("3 particles; volume fraction"), HasSubstr("; by volume: "), HasSubstr("µm")));

    auto* table = find<QTableView>("particle_table");
    const QHeaderView* header = table->horizontalHeader();
    QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionViewportPosition(1) + 40, 8});
    settle();
    QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->visualRect(table->model()->index(0, 1)).center());
    settle();
    EXPECT_EQ(session_.view.current().cursor, (Index3{54, 36, 20}));

    click("export_table");
    enter_path(folder_ / "window.csv");
    export_as("Recipe", "recipe.json");
    ASSERT_EQ(run_cli({"batch", folder_ / "sand.tif", folder_ / "sand.tif", "--recipe", folder_ / "recipe.json",
                       "--unit", "um", "--table", folder_ / "all.csv"})
                  .status,
              0);
    const std::string own = read_text(folder_ / "window.csv");
    const std::vector<std::string_view> lines = split(own, '\n');
    ASSERT_EQ(lines.size(), 5);
    for (const std::string_view line : lines) EXPECT_THAT(read_text(folder_ / "all.csv"), HasSubstr(line));

    write_text(folder_ / "damaged.nrrd", "NRRD0004\ncut off");
    click("measure_scans");
    enter_path(R"("sand.tif" "damaged.nrrd")");
    enter_path(folder_ / "here.csv");
    EXPECT_THAT(find<QLabel>("notice")->text().toStdString(),
                testing::AllOf(HasSubstr("1 of 2 scans"), HasSubstr("damaged.nrrd")));
    EXPECT_THAT(read_text(folder_ / "all.csv"), testing::StartsWith(read_text(folder_ / "here.csv")));
    EXPECT_EQ(std::ranges::count(read_text(folder_ / "here.csv"), '\n'), 4);
    EXPECT_THAT(read_text(folder_ / "here_summary.csv"), HasSubstr("sand.tif\",3,"));
}

TEST_F(Jobs, AnOrganFromAClinicalScan) {
    const Volume scan = phantom();
    write_series(folder_ / "patient", noise(VoxelType::uint8, {4, 4, 50}), 1);
    write_series(folder_ / "patient", scan, 2);
    start({});
    drop(folder_ / "patient");
    settle();
    QTest::keyClick(find("series"), Qt::Key_Down);
    settle();
    ASSERT_EQ(session_.scan.header().grid.size, scan.size());
    pick_from_menu("windows", "Bone");
    EXPECT_EQ(find<QLineEdit>("level_field")->text(), "400");
    turn_wheel(pixel_of(Plane::axial, {9, 9, 20}), 1);
    const double z = centre_of(session_.view.current().cursor)[2];
    EXPECT_EQ(std::abs(z - 20), 1);

    click("segment_workspace");
    type_into("brush_field", "1.5 mm");
    paint(Qt::Key_2, {29, 24, z}, {40, 24, z});
    paint(Qt::Key_1, {3, 24, z}, {22, 24, z});
    paint(Qt::Key_1, {34, 3, z}, {34, 12, z});
    paint(Qt::Key_1, {34, 36, z}, {52, 30, z});
    const Volume first = result();
    paint(Qt::Key_2, {8, 8, z}, {14, 8, z});
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_TRUE(same_voxels(result(), first));
    press(Qt::Key_N);
    EXPECT_FALSE(session_.view.display().uncertainty.is_empty());

    add_step("islands");
    open_tab("Segments");
    const double millilitres = 4 * std::numbers::pi / 3 * 9 * 9 * 9 / 1000;
    EXPECT_NEAR(find<QTableWidget>("class_table")->item(0, 0)->text().toDouble(), millilitres, 0.15 * millilitres);
    click("export_classes");
    enter_path(folder_ / "classes.csv");
    EXPECT_THAT(read_text(folder_ / "classes.csv"),
                testing::StartsWith("label,class,volume_ml,mean,sd,median,min,max,feret_max_mm\n2,\"Class 2\","));
    choose({"File", "Export", "Result"});
    auto* name = find<QLineEdit>("fileNameEdit");
    EXPECT_EQ(name->text(), "patient_result.seg.nrrd");
    for (const char* ending : {"nrrd", "nii.gz", "tif"}) {
        QTest::keyClick(find("fileTypeCombo"), Qt::Key_Down);
        EXPECT_EQ(name->text().toStdString(), std::string("patient_result.") + ending);
    }
    enter_path(folder_ / "bone.seg.nrrd");
    EXPECT_THAT(read_start(folder_ / "bone.seg.nrrd", 4000), HasSubstr("_Name:=Class 2"));
    write_text(folder_ / "Class_2.stl", "earlier");
    export_as("Surfaces", "{name}.stl");
    EXPECT_EQ(read_text(folder_ / "Class_2.stl"), "earlier");
    answer("Replace");
    settle();
    EXPECT_GT(std::filesystem::file_size(folder_ / "Class_2.stl"), 50 * 1000);
    export_as("Model", "model.json");

    // The next patient lies the other way round.
    write_series(folder_ / "next",
                 make_volume(scan.header(),
                             [&](const Index3& at) {
                                 return scan.at({at[0], 48 - at[1], 40 - at[2]});
                             }),
                 1);
    drop(folder_ / "next");
    answer("Discard it");
    settle();
    add_step("classify");
    click("model_file");
    enter_path(folder_ / "model.json");
    const Volume by_step = result();
    session_.stack.remove_step(0);
    choose({"File", "Import", "Model"});
    enter_path(folder_ / "model.json");
    EXPECT_TRUE(same_voxels(result(), by_step));
    EXPECT_EQ(result().at({34, 24, 20}), 2);
    EXPECT_EQ(result().at({16, 24, 20}), 0);
}

TEST_F(Jobs, AFigureAndAMovie) {
    write_volume(folder_ / "scan.nrrd", phantom());
    start(folder_ / "scan.nrrd");
    pick_from_menu("presets", "ct-skin");
    auto* editor = dynamic_cast<TransferEditor*>(find("transfer_editor"));
    const TransferPoint point = session_.view.current().look.transfer.points.at(1);
    drag(editor, editor->position_of(point).toPoint(), editor->position_of(point).toPoint() + QPoint(20, 6));
    EXPECT_GT(session_.view.current().look.transfer.points.at(1).value, point.value);
    open_tab("3D view");
    QTest::keyClick(find("mode"), Qt::Key_Down);
    QTest::keyClick(find("mode"), Qt::Key_Down);
    click("add_plane");
    type_into("light_azimuth_field", "40");
    click("scale_bar");

    open_tab("Figure and movie");
    const auto export_figure = [&](const char* button, const char* name, const QSize& size) {
        type_into("figure_width", QString::number(size.width()));
        type_into("figure_height", QString::number(size.height()));
        click(button);
        enter_path(folder_ / name);
    };
    click("transparent");
    export_figure("export_figure", "large.png", {3000, 2000});
    ASSERT_EQ(picture("large.png").size(), QSize(3000, 2000));
    EXPECT_EQ(picture("large.png").pixelColor(100, 100).alpha(), 0);
    EXPECT_EQ(picture("large.png").pixelColor(1500, 1000).alpha(), 255);
    type_into("frames_per_second", "2");
    type_into("turn_seconds", "2");
    export_figure("export_turntable", "turn.mp4", {160, 120});
    click("add_keyframe");
    turn_wheel(middle_of_3d(), 5);
    click("add_keyframe");
    export_figure("export_keyframes", "flight.mp4", {160, 120});
    for (const auto& [name, frames] : {std::pair{"turn.mp4", "160,120,4\n"}, {"flight.mp4", "160,120,5\n"}}) {
        const Finished probe = run_program({"ffprobe", "-v", "error", "-show_entries", "stream=width,height,nb_frames",
                                            "-of", "csv=p=0", folder_ / name});
        EXPECT_EQ(probe.out, frames);
    }

    export_figure("export_turntable", "frames.png", {40, 30});
    export_figure("export_keyframes", "frames.png", {60, 50});
    answer("Cancel");
    settle();
    EXPECT_EQ(picture("frames_0000.png").size(), QSize(40, 30));

    export_figure("export_figure", "before.png", {300, 200});
    press(Qt::Key_S, Qt::ControlModifier);
    enter_path(folder_ / "figure.vxscene");
    restart(folder_ / "figure.vxscene");
    open_tab("Figure and movie");
    click("export_figure");
    enter_path(folder_ / "after.png");
    EXPECT_EQ(picture("after.png").pixelColor(3, 3).alpha(), 0);
    ASSERT_EQ(run_cli({"render", folder_ / "figure.vxscene", "-o", folder_ / "drawn.png"}).status, 0);
    EXPECT_EQ(picture("drawn.png").size(), QSize(300, 200));
    EXPECT_EQ(picture("after.png").size(), QSize(300, 200));
    EXPECT_EQ(picture("after.png"), picture("before.png"));
}

TEST_F(Jobs, ALargeScanIsTunedOnARegionAndRunWhole) {
    const Volume scan = noise(VoxelType::int16, {96, 80, 600});
    write_volume(folder_ / "scan.nrrd", scan);
    start(folder_ / "scan.nrrd", {.device_options = {.memory_budget = 30 << 20}});
    EXPECT_THAT(find<QLabel>("subvolume")->text().toStdString(), HasSubstr("overview"));
    click("open_region");
    EXPECT_THAT(find<QLabel>("subvolume")->text().toStdString(), HasSubstr("full resolution"));
    add_step("otsu");
    click("run_whole");
    enter_path(folder_ / "mask");
    EXPECT_TRUE(same_voxels(read_volume(folder_ / "mask.zarr"), run_steps(device(), scan, {"otsu"})));
}

TEST_F(Jobs, ASceneBringsTheControlsOfItsOwnSteps) {
    write_volume(folder_ / "scan.nrrd", phantom());
    start(folder_ / "scan.nrrd");
    add_step("gaussian");
    session_.scene.save(folder_ / "a.vxscene");
    settle();
    restart(folder_ / "scan.nrrd");
    add_step("median");
    session_.loader.open(folder_ / "a.vxscene");
    settle();
    EXPECT_EQ(find<QLineEdit>("sigma_field")->text(), "1");
}

TEST_F(Jobs, TheLayoutAndRecentFilesComeBack) {
    state_folder_ = folder_ / "state";
    write_volume(folder_ / "scan.nrrd", phantom());
    start(folder_ / "scan.nrrd");
    window_->resize(1366, 700);
    find<QSplitter>("side_split")->setSizes({380, 985});
    press(Qt::Key_F5);
    const QSize views = viewport()->size();
    restart();
    click_row("recent_files", 0);
    EXPECT_EQ(window_->size(), QSize(1366, 700));
    EXPECT_EQ(viewport()->size(), views);
    EXPECT_NEAR(viewport()->view_layout().volume.width, views.width() / 2.0, 2);
    click("two_dimensions");
    drag(find("region_editor"), {60, 10}, {160, 50});
    EXPECT_TRUE(find("regions_only")->isEnabled());
    for (const QString& tab : tab_titles()) {
        open_tab(tab);
        EXPECT_EQ(window_->size(), QSize(1366, 700)) << tab.toStdString();
        EXPECT_EQ(viewport()->size(), views) << tab.toStdString();
    }
}

TEST_F(Jobs, EveryControlHasATooltipAndEveryKeyIsOnTheSheet) {
    const auto check_controls = [&] {
        for (const QWidget* widget : window_->findChildren<QWidget*>()) {
            const bool is_control = widget->inherits("QAbstractButton") || widget->inherits("QSlider") ||
                                    widget->inherits("QLineEdit") || widget->inherits("QComboBox") ||
                                    widget->inherits("QListWidget");
            const QWidget* teller = widget;
            while (teller != nullptr && teller->toolTip().isEmpty()) teller = teller->parentWidget();
            EXPECT_TRUE(!is_control || !widget->isVisible() || teller != nullptr)
                << widget->metaObject()->className() << ' ' << widget->objectName().toStdString();
        }
    };
    write_volume(folder_ / "scan.nrrd", phantom());
    start({});
    check_controls();
    drop(folder_ / "scan.nrrd");
    settle();
    for (const QString& tab : tab_titles()) {
        open_tab(tab);
        check_controls();
    }
    for (const Step* step : all_steps()) {
        // Without waiting for its result.
        session_.stack.add_step(*step);
        QTest::qWait(1);
        check_controls();
        session_.project.undo();
    }
    press(Qt::Key_Slash, Qt::ControlModifier);
    std::string sheet;
    for (const QLabel* label : find<QDialog>("shortcuts")->findChildren<QLabel*>())
        sheet += label->text().toStdString() + '|';
    for (const char* line : {"Ctrl+K|Add a step", "B|Brush", "1 to 9|", "Ctrl+S|Save scene", "Ctrl+3|Look from: Left"})
        EXPECT_THAT(sheet, HasSubstr(line));
}

}  // namespace
}  // namespace voxwright::test
