#include "tests/app/window/driver.hpp"

#include <QComboBox>
#include <QDropEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMenuBar>
#include <QMimeData>
#include <QPushButton>
#include <QTest>
#include <QTimer>

#include "core/io/formats.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

void WindowTest::start(const Path& volume, const ConnectionOptions& options) {
    window_ =
        std::make_unique<MainWindow>(session_, options, FirstFiles{.volume = volume, .state_folder = state_folder_});
    if (state_folder_.empty()) window_->resize(1366, 860);
    // However slow the machine is, a message must still be there when a test reads it.
    window_->findChild<QTimer*>("reading_time")->blockSignals(true);
    window_->show();
    window_->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window_.get(), 60000));
    settle();
}

void WindowTest::settle() {
    QTest::qWait(20);
    ASSERT_TRUE(QTest::qWaitFor([&] { return session_.scheduler.is_idle() && viewport()->is_settled(); }, 120000));
}

void WindowTest::click(const char* name) {
    QTest::mouseClick(find(name), Qt::LeftButton);
    settle();
}

void WindowTest::click_row(const char* list, int row, bool on_tick) {
    const auto* rows = find<QListWidget>(list);
    const QRect area = rows->visualItemRect(rows->item(row));
    QTest::mouseClick(rows->viewport(), Qt::LeftButton, {},
                      {on_tick ? area.left() + 13 : area.center().x(), area.center().y()});
    settle();
}

void WindowTest::pick_from_menu(const char* button, const char* action) {
    auto* opener = find<QPushButton>(button);
    QMenu* menu = opener->menu();
    // A menu takes a click only if the pointer has moved since it opened, so the pointer needs a place.
    QTest::mouseMove(window_->windowHandle(), opener->mapTo(window_.get(), opener->rect().center()));
    // The button's click may return only when the menu has closed.
    bool is_picked = false;
    QTimer::singleShot(50, menu, [&] {
        is_picked = true;
        if (auto* choice = menu->findChild<QWidget*>(action)) return QTest::mouseClick(choice, Qt::LeftButton);
        const QPoint place = menu->actionGeometry(menu->findChild<QAction*>(action)).center();
        QTest::mouseClick(menu, Qt::LeftButton, {}, place);
    });
    QTest::mouseClick(opener, Qt::LeftButton);
    while (!is_picked) QTest::qWait(5);
    settle();
}

void WindowTest::restart(const Path& volume) {
    window_.reset();
    std::destroy_at(&session_);
    std::construct_at(&session_);
    start(volume);
}

void WindowTest::add_step(const QString& search) {
    click("add_step");
    type_into("step_search", search);
}

QStringList WindowTest::tab_titles() const {
    const auto* tabs = find<QTabWidget>("tabs");
    QStringList titles;
    while (titles.size() < tabs->count()) titles << tabs->tabText(static_cast<int>(titles.size()));
    return titles;
}

void WindowTest::pick(const char* box, const QString& item) {
    auto* own = find<QComboBox>(box);
    const int index = own->findText(item, Qt::MatchStartsWith);
    if (index < 0) throw Error("The box {} does not offer {}.", box, item.toStdString());
    own->showPopup();
    own->view()->setCurrentIndex(own->model()->index(index, 0));
    QTest::keyClick(own->view(), Qt::Key_Return);
    settle();
}

void WindowTest::open_tab(const QString& title) {
    const auto index = static_cast<int>(tab_titles().indexOf(title));
    QTabBar* bar = find<QTabWidget>("tabs")->tabBar();
    for (const char* workspace :
         {"view_workspace", "filter_workspace", "segment_workspace", "measure_workspace", "figure_workspace"}) {
        if (!bar->isTabVisible(index)) click(workspace);
    }
    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
    settle();
}

void WindowTest::find_particles() {
    open_tab("Particles");
    click("find_particles");
}

void WindowTest::choose(const QStringList& titles) {
    QList<QAction*> actions = window_->menuBar()->actions();
    for (const QString& title : titles) {
        const auto found = std::ranges::find_if(
            actions, [&](const QAction* action) { return action->text().remove('&').startsWith(title); });
        if (found == actions.end() || !(*found)->isEnabled()) throw Error("No menu offers {}.", title.toStdString());
        QAction* action = *found;
        if (action->menu() != nullptr) actions = action->menu()->actions();
        if (action->menu() == nullptr) action->trigger();
    }
    settle();
}

void WindowTest::enter_path(const Path& path) {
    auto* field = find<QLineEdit>("fileNameEdit");
    field->setText(QString::fromStdString(path));
    QTest::keyClick(field, Qt::Key_Return);
    settle();
}

void WindowTest::type_into(const char* field, const QString& text) {
    auto* edit = find<QLineEdit>(field);
    edit->selectAll();
    QTest::keyClicks(edit, text);
    QTest::keyClick(edit, Qt::Key_Return);
    settle();
}

void WindowTest::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    window_->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window_.get(), 60000));
    viewport()->setFocus();
    QTest::keyClick(viewport(), key, modifiers);
    settle();
}

void WindowTest::drag(QWidget* widget, QPoint from, QPoint to, Qt::MouseButton button) {
    constexpr int moves = 5;
    QTest::mousePress(widget, button, {}, from);
    for (int move = 1; move <= moves; ++move) {
        QTest::mouseMove(widget, from + (to - from) * move / moves);
        QTest::qWait(5);
    }
    QTest::mouseRelease(widget, button, {}, to);
    settle();
}

void WindowTest::hover(QPoint at) {
    // With no button down, QTest would only move the display's pointer.
    QMouseEvent event(QEvent::MouseMove, at, viewport()->mapToGlobal(at), Qt::NoButton, {}, {});
    QCoreApplication::sendEvent(viewport(), &event);
    settle();
}

void WindowTest::turn_wheel(QPoint at, int notches, Qt::KeyboardModifiers modifiers) {
    QWheelEvent event(at, viewport()->mapToGlobal(at), {}, {0, 120 * notches}, {}, modifiers, Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(viewport(), &event);
    settle();
}

void WindowTest::drop(const Path& path) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(QString::fromStdString(path))});
    QDragEnterEvent enter({600, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent let_go({600, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(window_.get(), &enter);
    ASSERT_TRUE(enter.isAccepted());
    QCoreApplication::sendEvent(window_.get(), &let_go);
}

QPoint WindowTest::pixel_of(Plane plane, const Vector3& index) const {
    const Point pixel = session_.view.current()
                            .frame(session_.scan.header().grid, plane, viewport()->view_layout().of(plane))
                            .pixel_of(index);
    return {static_cast<int>(pixel.x), static_cast<int>(pixel.y)};
}

QPoint WindowTest::middle_of_3d() const {
    const Point middle = viewport()->view_layout().volume.centre();
    return QPointF(middle.x, middle.y).toPoint();
}

int WindowTest::count_in_3d(const std::function<bool(const QColor&)>& test) const {
    const QImage image = frame();
    const Rectangle area = viewport()->view_layout().volume;
    int count = 0;
    for (int y = area.y + area.height * 2 / 5; y < area.y + area.height; ++y) {
        // The orientation marker has the bottom left corner.
        for (int x = area.x + (y > area.y + area.height - 90 ? 90 : 0); x < area.x + area.width; ++x)
            count += test(image.pixelColor(x, y)) ? 1 : 0;
    }
    return count;
}

std::string WindowTest::fact(const std::string& name) const {
    for (const Fact& fact : viewport()->facts()) {
        if (fact.name == name) return fact.value;
    }
    return "";
}

Volume WindowTest::result() {
    session_.exporter.export_result(folder_ / "result.nrrd");
    settle();
    session_.notices.clear();
    settle();
    return read_volume(folder_ / "result.nrrd");
}

}  // namespace voxwright::test
