#pragma once

#include <QImage>
#include <QPoint>

#include "app/window/main_window.hpp"
#include "app/window/viewport/viewport_widget.hpp"
#include "tests/support/environment.hpp"

namespace voxwright::test {

inline bool is_drawn(const QColor& colour) {
    return colour.red() > 40;
}

/// Works the real window with mouse and keys, as a user would, and looks at its pixels.
class WindowTest : public testing::Test {
protected:
    void start(const Path& volume, const ConnectionOptions& options = {});
    /// Waits until all work is done and drawn at full quality.
    void settle();
    /// As a user would end the program and start it again.
    void restart(const Path& volume = {});

    template <typename Widget = QWidget>
    Widget* find(const char* name) const {
        for (Widget* widget : window_->findChildren<Widget*>(name)) {
            if (widget->isVisible()) return widget;
        }
        throw Error("No widget named {} is visible.", name);
    }
    [[nodiscard]] ViewportWidget* viewport() const { return dynamic_cast<ViewportWidget*>(find("viewport")); }

    void click(const char* name);
    void click_row(const char* list, int row, bool on_tick = false);
    void pick_from_menu(const char* button, const char* action);
    void add_step(const QString& search);
    void find_particles();
    /// It goes to the first workspace with that tab, unless the present one has it.
    void open_tab(const QString& title);
    [[nodiscard]] QStringList tab_titles() const;
    /// Chooses the item of a combo box that begins so.
    void pick(const char* box, const QString& item);
    /// Triggers the action of the menu bar that these titles lead to.
    void choose(const QStringList& titles);
    /// Answers the dialog for a file that is open.
    void enter_path(const Path& path);
    void type_into(const char* field, const QString& text);
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void hover(QPoint at);
    void drag(QWidget* widget, QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton);
    void turn_wheel(QPoint at, int notches, Qt::KeyboardModifiers modifiers = {});
    void drop(const Path& path);

    /// Where the viewport shows a voxel of the plane's present slice.
    [[nodiscard]] QPoint pixel_of(Plane plane, const Vector3& index) const;
    [[nodiscard]] QPoint middle_of_3d() const;
    [[nodiscard]] QImage frame() const { return viewport()->grabFramebuffer(); }
    /// How many pixels of the 3D view, below the overlay's table, pass the test.
    [[nodiscard]] int count_in_3d(const std::function<bool(const QColor&)>& test) const;
    [[nodiscard]] std::string fact(const std::string& name) const;
    /// The shown result, by way of an export.
    Volume result();

    TemporaryFolder folder_;
    /// Where the window keeps its settings and its copy of unsaved work; by default, nowhere.
    Path state_folder_;
    Session session_;
    std::unique_ptr<MainWindow> window_;
};

}  // namespace voxwright::test
