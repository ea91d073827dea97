#pragma once

#include <QMouseEvent>

#include "app/session/box_handles.hpp"
#include "app/window/tools.hpp"
#include "app/window/viewport/edit_gestures.hpp"

namespace voxwright {

class ViewportWidget;

/// Turns the mouse in the viewport into strokes, measurements, moves of layers and changes of the view.
class ViewportMouse {
public:
    ViewportMouse(Session& session, Tools& tools, ViewportWidget& widget)
        : session_(session), tools_(tools), widget_(widget), gestures_(session, tools, widget) {}

    void press(const QMouseEvent& event);
    void move(const QMouseEvent& event);
    void release(const QMouseEvent& event);
    void turn_wheel(const QWheelEvent& event);
    void leave();
    /// Steps through the slices of the view under the pointer, or else of the large or the axial one.
    void step_slices(int count);

    /// In pixels of the surface, while the mouse is over it.
    [[nodiscard]] const std::optional<Point>& pointer() const { return pointer_; }
    EditGestures& gestures() { return gestures_; }
    [[nodiscard]] const EditGestures& gestures() const { return gestures_; }
    [[nodiscard]] bool is_painting() const { return drag_ == Drag::paint; }
    /// The path of the stroke that is being painted in the 3D view.
    [[nodiscard]] const std::vector<Point>& trail() const { return trail_; }

private:
    enum class Drag {
        none,
        orbit,
        tumble,
        pan_camera,
        crosshair,
        paint,
        edit,
        pan_slice,
        window_level,
        box_side,
        split,
        clip_handle,
        measure,
        grab_measurement,
        slice_slider,
        turn_planes,
        shift_layer,
        turn_layer
    };

    /// Side by side, a point in a right half becomes its counterpart in the left one.
    [[nodiscard]] Point on_surface(const QPointF& position) const;
    [[nodiscard]] SliceFrame frame_of(Plane plane) const;
    [[nodiscard]] Rectangle area_at(Point point) const;
    [[nodiscard]] std::optional<BoxSide> side_at(Point point) const;
    [[nodiscard]] bool is_on_split(Point point) const;
    [[nodiscard]] std::optional<ClipHandle> clip_handle_at(Point point) const;
    [[nodiscard]] std::optional<MeasurementGrip> grip_at(Point point) const;
    /// What a plain press would take hold of, or `none`.
    [[nodiscard]] Drag handle_at(Point point) const;
    [[nodiscard]] Drag drag_for(const QMouseEvent& event, Point point) const;
    [[nodiscard]] Drag drag_in_volume(const QMouseEvent& event) const;
    void update_cursor_shape(Point point);
    void continue_drag(Point from, Point to);
    void begin_stroke();
    void continue_stroke(Point from, Point to);
    void change_view(View& view, Point from, Point to) const;
    /// In the view where the drag began. None beside what the 3D view shows.
    [[nodiscard]] std::optional<Vector3> position_at(Point point) const;
    void begin_measuring(Point point);
    /// By how much a move turns about the crosshair, clockwise.
    [[nodiscard]] double turn_about_crosshair(Point from, Point to) const;
    void select_at(Point point);

    Session& session_;
    Tools& tools_;
    ViewportWidget& widget_;
    EditGestures gestures_;
    std::optional<Point> pointer_;
    Drag drag_ = Drag::none;
    Qt::MouseButton drag_button_ = Qt::NoButton;
    /// None in the 3D view.
    std::optional<Plane> drag_plane_;
    Point drag_start_;
    int drag_offset_ = 0;
    Rectangle drag_area_;
    BoxSide drag_side_;
    ClipHandle drag_handle_;
    std::vector<Point> trail_;
    int wheel_remainder_ = 0;
};

}  // namespace voxwright
