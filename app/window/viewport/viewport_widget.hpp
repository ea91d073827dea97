#pragma once

#include <QOffscreenSurface>
#include <QOpenGLWidget>
#include <QTimer>

#include "app/window/viewport/viewport_mouse.hpp"
#include "render/viewport.hpp"

namespace voxwright {

/// Draws the four views. It connects the session to a device as soon as it has an OpenGL context, and must never be
/// given another parent, since that would end the context.
class ViewportWidget : public QOpenGLWidget {
public:
    ViewportWidget(Session& session, Tools& tools, ConnectionOptions options, std::function<void()> on_ready);
    ~ViewportWidget() override;

    /// In pixels of the surface.
    [[nodiscard]] Layout view_layout() const;
    /// Whether the last frame showed the present state of the session, at full quality.
    [[nodiscard]] bool is_settled() const;
    [[nodiscard]] std::vector<Fact> facts() const { return viewport_ ? viewport_->facts() : std::vector<Fact>(); }

    /// Returns when the frame is finished.
    void draw_now();
    [[nodiscard]] QImage thumbnail(const View& view, int side);
    /// What is drawn at a pixel of any view, or at pixels of the 3D view.
    std::optional<Hit> pick(Point point);
    std::vector<std::optional<Hit>> pick_in_volume(const std::vector<Point>& points);

protected:
    void initializeGL() override;
    void paintGL() override;
    void mousePressEvent(QMouseEvent* event) override { mouse_.press(*event); }
    void mouseMoveEvent(QMouseEvent* event) override { mouse_.move(*event); }
    void mouseReleaseEvent(QMouseEvent* event) override { mouse_.release(*event); }
    void wheelEvent(QWheelEvent* event) override { mouse_.turn_wheel(*event); }
    void keyPressEvent(QKeyEvent* event) override;
    void enterEvent(QEnterEvent* event) override;
    void leaveEvent(QEvent* /*event*/) override { mouse_.leave(); }

private:
    /// With the selected measurement marked, and the one that is being drawn.
    [[nodiscard]] Display display() const;
    [[nodiscard]] Decoration decoration() const;
    [[nodiscard]] std::vector<Fact> session_facts() const;
    void refine();
    void guarded(const std::function<void()>& drawing);

    Session& session_;
    const Tools& tools_;
    ConnectionOptions options_;
    std::function<void()> on_ready_;
    std::unique_ptr<Viewport> viewport_;
    /// For the worker's context. Only this thread may make it.
    QOffscreenSurface offscreen_;
    QTimer refinement_;
    bool needs_frame_ = true;
    std::string last_failure_;
    ViewportMouse mouse_;
};

}  // namespace voxwright
