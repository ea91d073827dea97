#include "app/window/viewport/viewport_mouse.hpp"

#include <cmath>

#include "app/session/surface_brush.hpp"
#include "app/window/viewport/viewport_widget.hpp"

namespace voxwright {

namespace {

constexpr double grab_pixels = 6;

}  // namespace

Point ViewportMouse::on_surface(const QPointF& position) const {
    return {(position.x() + 0.5) * widget_.devicePixelRatioF(), (position.y() + 0.5) * widget_.devicePixelRatioF()};
}

SliceFrame ViewportMouse::frame_of(Plane plane) const {
    return session_.view.current().frame(session_.preview.grid(), plane, widget_.view_layout().of(plane));
}

Rectangle ViewportMouse::area_at(Point point) const {
    const Layout layout = widget_.view_layout();
    const auto plane = layout.plane_at(point);
    return plane ? layout.of(*plane) : layout.volume;
}

std::optional<BoxSide> ViewportMouse::side_at(Point point) const {
    const auto plane = widget_.view_layout().plane_at(point);
    const auto box = selected_box(session_);
    return plane && box ? side_near(*box, frame_of(*plane), point, grab_pixels * widget_.devicePixelRatioF())
                        : std::nullopt;
}

bool ViewportMouse::is_on_split(Point point) const {
    const double distance = std::abs(point.x - area_at(point).x_at(session_.view.current().split));
    return !session_.preview.outcome().before.is_empty() && distance < grab_pixels * widget_.devicePixelRatioF();
}

std::optional<ClipHandle> ViewportMouse::clip_handle_at(Point point) const {
    const Rectangle area = widget_.view_layout().volume;
    if (!tools_.shows_clip_handles || !session_.scan.is_open() || !area.contains(point)) return std::nullopt;
    return handle_near(session_.view.current(), session_.preview.outcome().layers.grid(), area, point,
                       1.5 * grab_pixels * widget_.devicePixelRatioF());
}

ViewportMouse::Drag ViewportMouse::drag_in_volume(const QMouseEvent& event) const {
    if (event.button() == Qt::MiddleButton || event.modifiers().testFlag(Qt::ShiftModifier)) return Drag::pan_camera;
    // While a tool uses the left button, the right one orbits.
    const bool is_right = event.button() == Qt::RightButton;
    const bool has_control = event.modifiers().testFlag(Qt::ControlModifier);
    if (tools_.tool == Tool::crosshair && is_right) return Drag::pan_camera;
    if (tools_.tool == Tool::crosshair) return has_control ? Drag::tumble : Drag::orbit;
    if (is_right || has_control) return Drag::orbit;
    return tools_.paints() ? Drag::paint : Drag::ruler;
}

void ViewportMouse::update_cursor_shape(Point point) {
    Qt::CursorShape shape = is_on_split(point) ? Qt::SplitHCursor : Qt::ArrowCursor;
    if (side_at(point) || clip_handle_at(point)) shape = Qt::SizeAllCursor;
    if (widget_.cursor().shape() != shape) widget_.setCursor(shape);
}

ViewportMouse::Drag ViewportMouse::drag_for(const QMouseEvent& event, Point point) const {
    const bool on_slice = widget_.view_layout().plane_at(point).has_value();
    const bool left = event.button() == Qt::LeftButton;
    const bool shift = event.modifiers().testFlag(Qt::ShiftModifier);
    if (left && event.modifiers() == Qt::NoModifier) {
        if (side_at(point)) return Drag::box_side;
        if (clip_handle_at(point)) return Drag::clip_handle;
        if (is_on_split(point)) return Drag::split;
    }
    if (!on_slice) return drag_in_volume(event);
    if (event.button() == Qt::RightButton) return Drag::window_level;
    if (!left || event.modifiers().testFlag(Qt::ControlModifier)) return Drag::pan_slice;
    if (shift || tools_.tool == Tool::crosshair) return Drag::crosshair;
    return tools_.paints() ? Drag::paint : Drag::ruler;
}

void ViewportMouse::press(const QMouseEvent& event) {
    if (!session_.scan.is_open() || drag_ != Drag::none) return;
    const Point point = on_surface(event.position());
    const auto plane = widget_.view_layout().plane_at(point);
    pointer_ = drag_start_ = point;
    drag_ = drag_for(event, point);
    drag_area_ = area_at(point);
    drag_side_ = side_at(point).value_or(BoxSide{});
    drag_button_ = event.button();
    drag_plane_ = plane;
    drag_handle_ = clip_handle_at(point).value_or(ClipHandle{});
    if (drag_ == Drag::paint) {
        const auto through = plane && !tools_.is_ball ? std::optional(frame_of(*plane).axes().through) : std::nullopt;
        session_.paint.begin_stroke(through, tools_.radius, tools_.tool == Tool::eraser ? 0 : tools_.label);
    }
    if (drag_ == Drag::ruler) continue_ruler(point, true);
    if (drag_ == Drag::paint || drag_ == Drag::crosshair) continue_drag(point, point);
}

void ViewportMouse::move(const QMouseEvent& event) {
    const Point point = on_surface(event.position());
    const Point before = std::exchange(pointer_, point).value_or(point);
    const Layout layout = widget_.view_layout();
    if (drag_ != Drag::none) {
        continue_drag(before, point);
        return;
    }
    update_cursor_shape(point);
    if (layout.plane_at(point) || layout.plane_at(before) || tools_.paints()) widget_.update();
}

void ViewportMouse::release(const QMouseEvent& event) {
    if (event.button() != drag_button_) return;
    const Drag drag = std::exchange(drag_, Drag::none);
    trail_.clear();
    if (drag == Drag::paint) session_.paint.end_stroke();
    session_.project.end_gesture();
    const Point point = on_surface(event.position());
    const bool is_click =
        std::hypot(point.x - drag_start_.x, point.y - drag_start_.y) < 3 * widget_.devicePixelRatioF();
    if (drag == Drag::crosshair || (drag == Drag::orbit && is_click)) select_at(point);
    session_.view.change([&](View& view) {
        // A click removes the last ruler, and the one that the press began.
        std::vector<Ruler>& rulers = view.annotations.rulers;
        if (drag == Drag::ruler && is_click) rulers.resize(std::max<std::size_t>(rulers.size(), 2) - 2);
    });
}

void ViewportMouse::select_at(Point point) {
    const std::optional<Hit> hit = widget_.pick(point);
    session_.view.change([&](View& view) {
        if (hit) view.move_cursor(hit->index, session_.preview.grid());
        view.selected_label = hit && session_.preview.outcome().particles ? hit->label : 0;
    });
}

void ViewportMouse::continue_stroke(Point from, Point to) {
    if (drag_plane_)
        return session_.paint.extend_stroke(
            [index = frame_of(*drag_plane_).index_at(to)](Brush& brush) { brush.move_to(index); });
    const double pixel_radius =
        tools_.radius * std::min(drag_area_.width, drag_area_.height) / session_.view.current().camera.span();
    // Each point needs a ray cast, so points close to the last one are skipped.
    if (!trail_.empty()) from = trail_.back();
    const double way = std::hypot(to.x - from.x, to.y - from.y);
    if (!trail_.empty() && way < pixel_radius / 3) return widget_.update();
    const int dots = static_cast<int>(way / std::max(pixel_radius, 2.0)) + 1;
    for (int dot = 1; dot <= dots; ++dot)
        trail_.push_back({std::lerp(from.x, to.x, 1.0 * dot / dots), std::lerp(from.y, to.y, 1.0 * dot / dots)});
    const SurfaceBrush surface{[this](const std::vector<Point>& points) { return widget_.pick_in_volume(points); },
                               session_.preview.grid(), tools_.radius, pixel_radius, tools_.is_ball};
    session_.paint.extend_stroke([&](Brush& brush) { surface.move(brush, from, to); });
}

void ViewportMouse::continue_ruler(Point point, bool begins) {
    const std::optional<Hit> hit =
        drag_plane_ ? Hit{frame_of(*drag_plane_).index_at(point)} : widget_.pick_in_volume({point}).front();
    if (!hit && begins) drag_ = Drag::orbit;
    if (!hit) return;
    const Vector3 position = session_.preview.grid().position_of(hit->index);
    session_.view.change([&](View& view) {
        if (begins || view.annotations.rulers.empty()) view.annotations.rulers.push_back({position});
        view.annotations.rulers.back().to = position;
    });
}

void ViewportMouse::continue_drag(Point from, Point to) {
    if (drag_ == Drag::paint) return continue_stroke(from, to);
    if (drag_ == Drag::ruler) return continue_ruler(to, false);
    const Plane plane = drag_plane_.value_or(Plane::axial);
    const SliceFrame frame = frame_of(plane);
    if (drag_ == Drag::box_side) return move_side(session_, drag_side_, frame.index_at(to));
    const Rectangle volume = widget_.view_layout().volume;
    const double side = std::min(volume.width, volume.height);
    const Point shift{to.x - from.x, to.y - from.y};
    session_.view.change([&](View& view) {
        if (drag_ == Drag::orbit) {
            view.camera.orbit_upright(4 * shift.x / side, 4 * shift.y / side);
        } else if (drag_ == Drag::tumble) {
            view.camera.orbit(4 * shift.x / side, 4 * shift.y / side);
        } else if (drag_ == Drag::pan_camera) {
            view.camera.pan(shift.x / side, shift.y / side);
        } else if (drag_ == Drag::crosshair) {
            view.move_cursor(frame.index_at(to), session_.preview.grid());
        } else if (drag_ == Drag::clip_handle) {
            drag_handle(view, session_.preview.outcome().layers.grid(), volume, drag_handle_, shift);
        } else if (drag_ == Drag::split) {
            view.split = std::clamp((to.x - drag_area_.x) / drag_area_.width, 0.02, 0.98);
        } else if (drag_ == Drag::pan_slice) {
            view.pose(plane).pan(shift, frame.pixels_per_length());
        } else {
            const double pixels = 300 * widget_.devicePixelRatioF();
            view.adjust_window(std::exp(shift.x / pixels), shift.y / pixels);
        }
    });
}

void ViewportMouse::turn_wheel(const QWheelEvent& event) {
    if (!session_.scan.is_open()) return;
    constexpr int notch = 120;
    const Grid grid = session_.preview.grid();
    const Point point = on_surface(event.position());
    const auto plane = widget_.view_layout().plane_at(point);
    const int turn = event.angleDelta().y();
    const double factor = std::pow(1.15, static_cast<double>(turn) / notch);
    session_.view.change([&](View& view) {
        if (!plane) {
            view.camera.zoom(factor, grid);
        } else if (event.modifiers().testFlag(Qt::ControlModifier)) {
            view.zoom_slice(grid, *plane, widget_.view_layout().of(*plane), point, factor);
        } else {
            // A touchpad turns by less than a notch at a time.
            const auto [slices, rest] = std::div(wheel_remainder_ + turn, notch);
            wheel_remainder_ = rest;
            Vector3 index = centre_of(view.cursor);
            index[SliceAxes(grid, *plane).through] += slices;
            view.move_cursor(index, grid);
        }
    });
}

void ViewportMouse::leave() {
    pointer_.reset();
    widget_.update();
}

}  // namespace voxwright
