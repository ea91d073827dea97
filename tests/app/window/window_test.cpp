#include <latch>

#include <QAbstractButton>
#include <QClipboard>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QTest>

#include "app/window/editors/transfer_editor.hpp"
#include "core/io/formats.hpp"
#include "tests/app/window/driver.hpp"
#include "tests/support/dicom.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Classes 2 and 3, also as a tint or in shadow.
bool is_yellow(const QColor& colour) {
    return colour.green() > colour.blue() + 35 && colour.red() > colour.green();
}

bool is_red(const QColor& colour) {
    return colour.red() > colour.green() + 35 && colour.blue() >= colour.green();
}

class Window : public WindowTest {
protected:
    void SetUp() override { write_volume(scan_, phantom()); }

    void paint(const Vector3& from, const Vector3& to) {
        drag(viewport(), pixel_of(Plane::axial, from), pixel_of(Plane::axial, to));
    }

    QColor colour_at(Plane plane, const Vector3& index) const { return frame().pixelColor(pixel_of(plane, index)); }

    std::string scan_ = folder_ / "scan.nrrd";
};

TEST_F(Window, OpenFilterShapeTheTransferFunctionPaintAndClassify) {
    start("");
    press(Qt::Key_O, Qt::ControlModifier);
    auto* dialog = window_->findChild<QFileDialog*>();
    ASSERT_NE(dialog, nullptr);
    auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
    name->setText(QString::fromStdString(scan_));
    QTest::keyClick(name, Qt::Key_Return);
    settle();
    ASSERT_TRUE(session_.scan.is_open());
    const int bone = count_in_3d(is_drawn);
    EXPECT_GT(bone, 3000);

    // Two voxels outside the bone, the slice is dark until the Gaussian is wide.
    const Vector3 beside_bone{34, 13, 20};
    const int sharp = colour_at(Plane::axial, beside_bone).red();
    add_step("gaussian");
    QWidget* slider = find("sigma_slider");
    const auto handle_at = [&](double sigma) {
        return QPoint(7 + qRound(sigma / 8 * (slider->width() - 14)), slider->height() / 2);
    };
    drag(slider, handle_at(1), handle_at(2));
    const std::string step = "gaussian:sigma=" + find<QLineEdit>("sigma_field")->text().toStdString();
    EXPECT_THAT(step, testing::MatchesRegex("gaussian:sigma=(1.9|2|2.1)"));
    EXPECT_GT(colour_at(Plane::axial, beside_bone).red(), sharp + 8);
    EXPECT_TRUE(same_voxels(result(), run_steps(device(), phantom(), {step})));
    EXPECT_THAT(fact("gaussian"), HasSubstr(" ms"));

    // Lowering the first point below soft tissue brings the whole ball into view.
    auto* editor = dynamic_cast<TransferEditor*>(find("transfer_editor"));
    const TransferPoint first = session_.view.current().look.transfer.points.front();
    drag(editor, editor->position_of(first).toPoint(), editor->position_of({.value = -600}).toPoint());
    EXPECT_NEAR(session_.view.current().look.transfer.points.front().value, -600, 10);
    EXPECT_GT(count_in_3d(is_drawn), 3 * bone);

    click("brush");
    paint({31, 24, 20}, {37, 24, 20});
    EXPECT_THAT(find<QLabel>("step_notes")->text().toStdString(), HasSubstr("only one class"));
    click_row("classes", 0);
    paint({2, 3, 20}, {54, 3, 20});
    click_row("classes", 2);
    paint({14, 18, 20}, {17, 32, 20});
    paint({24, 10, 20}, {30, 10, 20});

    const Volume labels = result();
    EXPECT_THAT((std::array{labels.at({34, 24, 18}), labels.at({18, 24, 17}), labels.at({2, 44, 38})}),
                ElementsAre(2, 3, 0));
    EXPECT_TRUE(is_yellow(colour_at(Plane::axial, {33, 28, 20})));
    EXPECT_TRUE(is_yellow(colour_at(Plane::coronal, {34, 24, 22})));
    EXPECT_TRUE(is_red(colour_at(Plane::coronal, {18, 24, 23})));
    EXPECT_TRUE(is_red(colour_at(Plane::sagittal, {28, 11, 22})));
    EXPECT_GT(count_in_3d(is_red), 2 * bone);
    click_row("classes", 2, true);
    EXPECT_EQ(count_in_3d(is_red), 0);
    EXPECT_GT(count_in_3d(is_yellow), bone / 3);

    // The command line gives exactly what the window shows.
    session_.exporter.export_strokes(folder_ / "strokes.nrrd");
    settle();
    ASSERT_EQ(
        run_cli({"segment", scan_, "--labels", folder_ / "strokes.nrrd", "-o", folder_ / "cli.nrrd", step}).status, 0);
    EXPECT_TRUE(same_voxels(read_volume(folder_ / "cli.nrrd"), labels));

    press(Qt::Key_E);
    press(Qt::Key_BracketRight);
    press(Qt::Key_BracketRight);
    paint({30, 24, 20}, {38, 24, 20});
    EXPECT_EQ(result().at({34, 24, 18}), 3);
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_TRUE(same_voxels(result(), labels));
}

TEST_F(Window, StepsAreReorderedSwitchedOffRemovedAndRestored) {
    start(scan_);
    const auto shows = [&](const std::vector<std::string>& steps) {
        return same_voxels(result(), run_steps(device(), phantom(), steps));
    };
    add_step("erode");
    type_into("radius_field", "2,5 mm");
    add_step("gaussian");
    EXPECT_TRUE(shows({"erode:radius=2.5mm", "gaussian"}));
    click("move_up");
    click_row("steps", 2);
    EXPECT_TRUE(shows({"gaussian", "erode:radius=2.5mm"}));

    type_into("radius_field", "99");
    EXPECT_THAT(find<QLabel>("notice")->text().toStdString(), HasSubstr("from 0 to 64"));
    EXPECT_EQ(find<QLineEdit>("radius_field")->text(), "2.5mm");

    click("remove_step");
    EXPECT_TRUE(shows({"gaussian"}));
    click_row("steps", 1, true);
    EXPECT_TRUE(shows({}));
    press(Qt::Key_Z, Qt::ControlModifier);
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_TRUE(shows({"gaussian", "erode:radius=2.5mm"}));
}

TEST_F(Window, CropHandlesBeforeAndAfterSignedColoursAndTheRecipe) {
    start(scan_);
    add_step("crop");
    drag(viewport(), pixel_of(Plane::axial, {-0.4, 10, 20}), pixel_of(Plane::axial, {19.5, 10, 20}));
    EXPECT_EQ(find<QLineEdit>("x_field")->text(), "20..57");
    EXPECT_EQ(colour_at(Plane::coronal, {12, 24, 22}).red(), 0);
    EXPECT_GT(colour_at(Plane::coronal, {34, 24, 22}).red(), 150);

    // Just inside the bone the Laplacian is negative, and just outside it is positive.
    add_step("laplacian");
    const QColor inside = colour_at(Plane::axial, {34, 16, 20});
    const QColor outside = colour_at(Plane::axial, {34, 14, 20});
    EXPECT_GT(inside.blue(), inside.red() + 60);
    EXPECT_GT(outside.red(), outside.blue() + 60);

    press(Qt::Key_C);
    EXPECT_EQ(colour_at(Plane::axial, {34, 16, 20}), inside);
    const Rectangle area = viewport()->view_layout().volume;
    drag(viewport(), middle_of_3d(), {area.x_at(0.9), middle_of_3d().y()});
    const QColor before = colour_at(Plane::axial, {34, 22, 20});
    EXPECT_TRUE(before.red() > 150 && before.red() == before.blue());

    press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
    EXPECT_THAT(QGuiApplication::clipboard()->text().toStdString(),
                testing::EndsWith("-o result.nrrd crop:x=20..57 laplacian"));
    session_.exporter.export_recipe(folder_ / "recipe.json");
    const Volume shown = result();
    ASSERT_EQ(run_cli({"run", scan_, "--recipe", folder_ / "recipe.json", "-o", folder_ / "cli.nrrd"}).status, 0);
    EXPECT_TRUE(same_voxels(read_volume(folder_ / "cli.nrrd"), shown));
}

TEST_F(Window, TheSlicesOfASlowStepShowBeforeTheVolumeDoes) {
    if (device().info().is_gpu) GTEST_SKIP() << "on a GPU, a step counts as quick until it has proved slow";
    start(scan_);
    const Vector3 in_bone{34, 24, 20};
    const Layers scan = session_.preview.outcome().layers;
    const QColor before = colour_at(Plane::axial, in_bone);
    QColor early;
    const Subscription on_slices = session_.preview.early_slices_changed.connect([&] {
        if (early.isValid() || session_.preview.outcome().layers != scan) return;
        if (!session_.view.display().slices[2].layers.is_empty()) early = colour_at(Plane::axial, in_bone);
    });
    add_step("morph-gradient");
    ASSERT_TRUE(early.isValid());
    EXPECT_LT(early.red(), before.red() - 100);
    EXPECT_LT(colour_at(Plane::axial, in_bone).red(), before.red() - 100);
    window_.reset();
}

TEST_F(Window, CancelSparesATaskThatTheStatusBarHasNotShown) {
    start(scan_);
    std::latch first_may_end{1};
    std::latch save_started{1};
    std::latch save_may_end{1};
    bool is_saved = false;
    const auto first = [&](const Progress&) {
        first_may_end.wait();
        return Scheduler::Delivery();
    };
    const auto save = [&](const Progress& progress) -> Scheduler::Delivery {
        save_started.count_down();
        save_may_end.wait();
        progress.check();
        return [&] { is_saved = true; };
    };
    session_.scheduler.add({"Opening", first});
    session_.scheduler.add({"Writing", save, true});
    first_may_end.count_down();
    save_started.wait();
    // No event has been processed, so the bar still shows the first task.
    find<QAbstractButton>("cancel")->click();
    save_may_end.count_down();
    settle();
    EXPECT_TRUE(is_saved);
    EXPECT_FALSE(session_.notices.current());

    session_.scheduler.add({"Waiting", [](const Progress& progress) -> Scheduler::Delivery {
                                for (;; std::this_thread::yield()) progress.check();
                            }});
    find<QAbstractButton>("cancel")->click();
    settle();
    EXPECT_EQ(find<QLabel>("notice")->text().toStdString(), "Waiting was cancelled.");
}

TEST_F(Window, TheViewsFollowTheMouse) {
    start(scan_);
    QTest::mouseClick(viewport(), Qt::LeftButton, {}, pixel_of(Plane::axial, {36, 27, 20}));
    turn_wheel(pixel_of(Plane::axial, {36, 27, 20}), 2);
    EXPECT_THAT(session_.view.current().cursor, ElementsAre(36, 27, 22));
    EXPECT_EQ(fact("Voxel"), "36, 27, 22");
    EXPECT_EQ(fact("Value"), fmt::format("{} HU", phantom().at({36, 27, 22})));

    session_.view.change_look([](Look& look) { look.window = {-500, 1500}; });
    settle();
    const int grey = colour_at(Plane::sagittal, {36, 22, 18}).red();
    const QPoint on_slice = pixel_of(Plane::coronal, {10, 27, 30});
    drag(viewport(), on_slice, on_slice + QPoint(0, 60), Qt::RightButton);
    EXPECT_NEAR(colour_at(Plane::sagittal, {36, 22, 18}).red(), grey - 0.2 * 255, 2);

    const QPoint fixed = pixel_of(Plane::axial, {40, 30, 22});
    const QPoint other = pixel_of(Plane::axial, {30, 30, 22});
    turn_wheel(fixed, 5, Qt::ControlModifier);
    EXPECT_LE((pixel_of(Plane::axial, {40, 30, 22}) - fixed).manhattanLength(), 2);
    EXPECT_NEAR(fixed.x() - pixel_of(Plane::axial, {30, 30, 22}).x(), 2.01 * (fixed.x() - other.x()), 3);

    // The bone lies right of the middle, until the volume is turned round.
    const QPoint aside(viewport()->view_layout().volume.height / 7, 0);
    const auto drawn_at = [&](QPoint pixel) { return is_drawn(frame().pixelColor(pixel)); };
    EXPECT_TRUE(drawn_at(middle_of_3d() + aside) && !drawn_at(middle_of_3d() - aside));
    const Rectangle area = viewport()->view_layout().volume;
    drag(viewport(), {10, 300}, {10 + std::min(area.width, area.height) * 785 / 1000, 300});
    EXPECT_TRUE(!drawn_at(middle_of_3d() + aside) && drawn_at(middle_of_3d() - aside));
    drag(viewport(), middle_of_3d(), middle_of_3d() + 2 * aside, Qt::MiddleButton);
    EXPECT_TRUE(drawn_at(middle_of_3d() + aside) && !drawn_at(middle_of_3d() - aside));
    press(Qt::Key_R);
    const int before = count_in_3d(is_drawn);
    turn_wheel(middle_of_3d(), 3);
    EXPECT_GT(count_in_3d(is_drawn), 3 * before / 2);
    pick_from_menu("presets", "ct-skin");
    EXPECT_GT(count_in_3d(is_drawn), 4 * before);
}

TEST_F(Window, ABadDropKeepsTheScanAndStrokesAreNotLostUnasked) {
    start(scan_);
    write_text(folder_ / "<b>letter.txt", "Dear colleague");
    drop(folder_ / "<b>letter.txt");
    settle();
    EXPECT_THAT(find<QLabel>("notice")->text().toStdString(),
                HasSubstr("<b>letter.txt': it is not a NRRD, NIfTI, TIFF, MetaImage or DICOM file"));
    EXPECT_GT(count_in_3d(is_drawn), 3000);

    press(Qt::Key_2);
    paint({31, 24, 20}, {37, 24, 20});
    const TemporaryFolder series;
    for (const int z : {0, 1}) write_dicom(series / std::to_string(z), {.position = fmt::format(R"(0\0\{})", 3 * z)});
    drop(series.path());
    settle();
    EXPECT_EQ(session_.scan.path(), scan_);
    auto* question = window_->findChild<QMessageBox*>();
    ASSERT_NE(question, nullptr);
    for (QAbstractButton* button : question->buttons()) {
        if (question->buttonRole(button) == QMessageBox::DestructiveRole) QTest::mouseClick(button, Qt::LeftButton);
    }
    settle();
    EXPECT_THAT(as_array(session_.scan.header().grid.spacing), ElementsAre(0.25, 0.5, 3));
    EXPECT_TRUE(session_.project.current().strokes.empty());
}

TEST_F(Window, BothRoutesGiveOnePictureAndSharingKeepsVoxelsOffTheHost) {
    const auto filtered_frame = [&](bool try_sharing) {
        window_.reset();
        start(scan_, {.try_sharing = try_sharing});
        EXPECT_TRUE(session_.scan.is_open());
        add_step("gaussian");
        const std::int64_t for_intensities = session_.preview.outcome().downloaded_bytes;
        add_step("threshold");
        const std::string route = fact("Route");
        press(Qt::Key_T);
        return std::tuple(frame(), route, for_intensities, session_.preview.outcome().downloaded_bytes);
    };
    const auto [copied, copy_route, copied_intensities, copied_labels] = filtered_frame(false);
    EXPECT_EQ(copy_route, "host copy");
    EXPECT_GE(copied_intensities, phantom().header().bytes());
    EXPECT_GT(copied_labels, 0);

    const auto [shared, route, shared_intensities, shared_labels] = filtered_frame(true);
    if (!device().info().name.starts_with("NVIDIA")) GTEST_SKIP() << "sharing is known to work only on NVIDIA";
    EXPECT_EQ(route, "shared context") << session_.backend.connection()->reason;
    // The histogram and the range come back, and nothing else.
    EXPECT_LT(shared_intensities, 16384);
    EXPECT_EQ(shared_labels, 0);
    EXPECT_TRUE(shared == copied);
}

TEST_F(Window, RemembersTheChosenDevice) {
    state_folder_ = folder_ / "state";
    start({});
    const auto entries = [&] {
        auto* menu = window_->findChild<QMenu*>("devices");
        Q_EMIT menu->aboutToShow();
        return menu->actions();
    };
    const std::vector<DeviceInfo> devices = choose_devices("");
    ASSERT_EQ(entries().size(), 1 + devices.size());
    EXPECT_TRUE(entries().front()->isChecked());
    entries().back()->trigger();

    restart();
    EXPECT_EQ(session_.backend.connection()->device->info().index, devices.back().index);
    EXPECT_FALSE(entries().front()->isChecked());
    EXPECT_TRUE(entries().back()->isChecked());
    EXPECT_TRUE(entries().back()->text().endsWith("in use"));
}

}  // namespace
}  // namespace voxwright::test
