#pragma once

#include <QOffscreenSurface>
#include <QOpenGLWidget>
#include <QTimer>

#include "app/session/box_handles.hpp"
#include "app/window/tools.hpp"
#include "render/viewport.hpp"

namespace voxwright {

/// Hosts the viewport, and turns the mouse into changes of the document. It connects the document to a device as
/// soon as it has an OpenGL context, and must never be given another parent, since that would end the context.
class ViewportWidget : public QOpenGLWidget {
public:
    ViewportWidget(Document& document, const Tools& tools, ConnectionOptions options, std::function<void()> on_ready);
    ~ViewportWidget() override;

    /// In pixels of the surface.
    [[nodiscard]] Layout view_layout() const;
    /// Whether the last frame showed the document's present scene, at full quality.
    [[nodiscard]] bool is_settled() const;
    [[nodiscard]] std::vector<Fact> facts() const { return viewport_ ? viewport_->facts() : std::vector<Fact>(); }

    /// Returns when the frame is finished.
    void draw_now();
    [[nodiscard]] QImage thumbnail(const View& view, int side);

protected:
    void initializeGL() override;
    void paintGL() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    enum class Drag {
        none,
        orbit,
        tumble,
        pan_camera,
        crosshair,
        paint,
        pan_slice,
        window_level,
        box_side,
        split,
        clip_handle,
        ruler
    };

    [[nodiscard]] Point on_surface(const QPointF& position) const;
    [[nodiscard]] SliceFrame frame_of(Plane plane) const;
    [[nodiscard]] Rectangle area_at(Point point) const;
    [[nodiscard]] std::optional<BoxSide> side_at(Point point) const;
    [[nodiscard]] bool is_on_split(Point point) const;
    [[nodiscard]] Drag drag_for(const QMouseEvent& event, Point point) const;
    void show_what_a_drag_would_do(Point point);
    void continue_drag(Point from, Point to);
    [[nodiscard]] std::optional<ClipHandle> clip_handle_at(Point point) const;
    [[nodiscard]] Drag drag_in_volume(const QMouseEvent& event) const;
    void continue_stroke(Point from, Point to);
    void continue_ruler(Point point, bool begins);
    std::optional<Hit> pick(Point point);
    std::vector<std::optional<Hit>> pick_in_volume(const std::vector<Point>& points);
    void select_at(Point point);
    [[nodiscard]] Decoration decoration() const;
    [[nodiscard]] std::vector<Fact> document_facts() const;
    void refine();
    void guarded(const std::function<void()>& drawing);

    Document& document_;
    const Tools& tools_;
    ConnectionOptions options_;
    std::function<void()> on_ready_;
    std::unique_ptr<Viewport> viewport_;
    /// For the worker's context. Only this thread may make it.
    QOffscreenSurface offscreen_;
    QTimer refinement_;
    bool needs_frame_ = true;
    std::string last_failure_;

    std::optional<Point> pointer_;
    Drag drag_ = Drag::none;
    Qt::MouseButton drag_button_ = Qt::NoButton;
    /// None in the 3D view.
    std::optional<Plane> drag_plane_;
    Point drag_start_;
    Rectangle drag_area_;
    BoxSide drag_side_;
    ClipHandle drag_handle_;
    std::vector<Point> trail_;
    int wheel_remainder_ = 0;
};

}  // namespace voxwright
