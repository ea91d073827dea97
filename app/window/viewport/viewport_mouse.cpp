#include "app/window/viewport/viewport_mouse.hpp"

#include <cmath>

#include "app/session/surface_brush.hpp"
#include "app/window/viewport/viewport_widget.hpp"
#include "render/slice_controls.hpp"

namespace voxwright {

namespace {

constexpr double grab_pixels = 6;

}  // namespace

Point ViewportMouse::on_surface(const QPointF& position) const {
    const Point point{(position.x() + 0.5) * widget_.devicePixelRatioF(),
                      (position.y() + 0.5) * widget_.devicePixelRatioF()};
    return {point.x - (drag_ != Drag::none ? drag_offset_ : widget_.view_layout().twin_offset(point)), point.y};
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
    return plane && box && !session_.view.current().oblique
               ? side_near(*box, frame_of(*plane), point, grab_pixels * widget_.devicePixelRatioF())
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

std::optional<MeasurementGrip> ViewportMouse::grip_at(Point point) const {
    const auto plane = widget_.view_layout().plane_at(point);
    if (!plane || (tools_.tool != Tool::crosshair && tools_.tool != Tool::measure)) return std::nullopt;
    return grip_near(session_.project.current().measurements, frame_of(*plane), point,
                     grab_pixels * widget_.devicePixelRatioF());
}

ViewportMouse::Drag ViewportMouse::handle_at(Point point) const {
    if (!session_.scan.is_open()) return Drag::none;
    const auto plane = widget_.view_layout().plane_at(point);
    const auto is_at = [&](Point handle) {
        return distance_between(handle, point) <= grab_pixels * widget_.devicePixelRatioF();
    };
    // The side of a box may run along the whole slider.
    if (plane && is_at(SliceSlider(frame_of(*plane), widget_.devicePixelRatioF()).knob())) return Drag::slice_slider;
    if (side_at(point)) return Drag::box_side;
    if (clip_handle_at(point)) return Drag::clip_handle;
    if (is_on_split(point)) return Drag::split;
    if (!plane) return Drag::none;
    const SliceFrame frame = frame_of(*plane);
    if (SliceSlider(frame, widget_.devicePixelRatioF()).strip().contains(point)) return Drag::slice_slider;
    if (grip_at(point)) return Drag::grab_measurement;
    const bool turns =
        tools_.tool == Tool::crosshair &&
        std::ranges::any_of(crosshair_arms(session_.view.current(), frame, *plane), is_at, &CrosshairArm::handle);
    return turns ? Drag::turn_planes : Drag::none;
}

ViewportMouse::Drag ViewportMouse::drag_in_volume(const QMouseEvent& event) const {
    if (event.button() == Qt::MiddleButton || event.modifiers().testFlag(Qt::ShiftModifier)) return Drag::pan_camera;
    // While a tool uses the left button, the right one orbits.
    const bool is_right = event.button() == Qt::RightButton;
    const bool has_control = event.modifiers().testFlag(Qt::ControlModifier);
    const bool measures = tools_.tool == Tool::measure && !Measurement{tools_.shape}.is_region();
    if (!tools_.paints() && !tools_.edits() && !measures) {
        if (is_right) return Drag::pan_camera;
        return has_control ? Drag::tumble : Drag::orbit;
    }
    if (is_right || has_control) return Drag::orbit;
    if (measures) return Drag::measure;
    return tools_.paints() ? Drag::paint : Drag::edit;
}

void ViewportMouse::update_cursor_shape(Point point) {
    const Drag handle = handle_at(point);
    Qt::CursorShape shape = handle == Drag::none ? Qt::ArrowCursor : Qt::SizeAllCursor;
    if (handle == Drag::split) shape = Qt::SplitHCursor;
    if (handle == Drag::slice_slider) shape = Qt::SizeVerCursor;
    if (handle == Drag::turn_planes) shape = Qt::OpenHandCursor;
    if (widget_.cursor().shape() != shape) widget_.setCursor(shape);
}

ViewportMouse::Drag ViewportMouse::drag_for(const QMouseEvent& event, Point point) const {
    const bool on_slice = widget_.view_layout().plane_at(point).has_value();
    const bool left = event.button() == Qt::LeftButton;
    const bool shift = event.modifiers().testFlag(Qt::ShiftModifier);
    if (left && event.modifiers() == Qt::NoModifier && handle_at(point) != Drag::none) return handle_at(point);
    if (!on_slice) return drag_in_volume(event);
    if (event.button() == Qt::RightButton) return Drag::window_level;
    if (!left || event.modifiers().testFlag(Qt::ControlModifier)) return Drag::pan_slice;
    if (tools_.tool == Tool::move_layer) return shift ? Drag::turn_layer : Drag::shift_layer;
    if (shift || tools_.tool == Tool::crosshair) return Drag::crosshair;
    if (tools_.paints()) return Drag::paint;
    return tools_.edits() ? Drag::edit : Drag::measure;
}

void ViewportMouse::press(const QMouseEvent& event) {
    if (!session_.scan.is_open() || drag_ != Drag::none) return;
    const Point point = on_surface(event.position());
    const auto plane = widget_.view_layout().plane_at(point);
    pointer_ = drag_start_ = point;
    drag_offset_ = static_cast<int>(std::lround((event.position().x() + 0.5) * widget_.devicePixelRatioF() - point.x));
    drag_button_ = event.button();
    // This click ends the second arm of an angle.
    if (session_.measuring.draft() && event.button() == Qt::LeftButton) {
        drag_ = Drag::measure;
        return continue_drag(point, point);
    }
    session_.measuring.cancel();
    drag_ = drag_for(event, point);
    drag_area_ = area_at(point);
    drag_side_ = side_at(point).value_or(BoxSide{});
    drag_plane_ = plane;
    drag_handle_ = clip_handle_at(point).value_or(ClipHandle{});
    if (drag_ == Drag::paint) begin_stroke();
    if (drag_ == Drag::edit) gestures_.press(point);
    if (drag_ == Drag::measure) begin_measuring(point);
    if (const auto grip = grip_at(point); grip && drag_ == Drag::grab_measurement)
        session_.measuring.grab(*grip, position_at(point).value_or(Vector3{}));
    if (drag_ == Drag::paint || drag_ == Drag::crosshair || drag_ == Drag::slice_slider) continue_drag(point, point);
}

void ViewportMouse::move(const QMouseEvent& event) {
    const Point point = on_surface(event.position());
    const Point before = std::exchange(pointer_, point).value_or(point);
    const Layout layout = widget_.view_layout();
    if (drag_ != Drag::none) {
        continue_drag(before, point);
        return;
    }
    if (const auto position = session_.measuring.draft() ? position_at(point) : std::nullopt)
        session_.measuring.move_to(*position);
    update_cursor_shape(point);
    if (layout.plane_at(point) || layout.plane_at(before) || tools_.paints() || !gestures_.path().empty())
        widget_.update();
}

void ViewportMouse::release(const QMouseEvent& event) {
    if (event.button() != drag_button_) return;
    const Point point = on_surface(event.position());
    const Drag drag = std::exchange(drag_, Drag::none);
    trail_.clear();
    if (drag == Drag::paint) session_.paint.end_stroke();
    if (drag == Drag::edit) gestures_.release();
    if (drag == Drag::measure || drag == Drag::grab_measurement) session_.measuring.end();
    session_.project.end_gesture();
    const bool is_click =
        std::hypot(point.x - drag_start_.x, point.y - drag_start_.y) < 3 * widget_.devicePixelRatioF();
    if (drag == Drag::crosshair || (drag == Drag::orbit && is_click)) select_at(point);
    widget_.update();
}

void ViewportMouse::select_at(Point point) {
    const std::optional<Hit> hit = widget_.pick(point);
    session_.view.change([&](View& view) {
        if (hit) view.move_cursor(hit->index, session_.preview.grid());
        view.selected_label = hit && session_.preview.outcome().particles ? hit->label : 0;
    });
}

void ViewportMouse::begin_stroke() {
    const auto normal =
        drag_plane_ && !tools_.is_ball ? std::optional(frame_of(*drag_plane_).plane().normal) : std::nullopt;
    const bool edits = session_.edits.is_editing() || tools_.tool == Tool::smooth;
    const bool needs_segment = tools_.tool == Tool::brush || (edits && tools_.changes_only_chosen);
    const std::uint32_t label = needs_segment ? chosen_segment(session_, tools_) : 0;
    if (needs_segment && label == 0) return;
    if (tools_.tool == Tool::brush || !edits) return session_.paint.begin_stroke(normal, tools_.radius, label);
    session_.paint.begin_edit(normal, tools_.radius,
                              {.action = tools_.tool == Tool::smooth ? Edit::Action::smooth : Edit::Action::erase,
                               .label = label,
                               .sigma = tools_.distance});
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

std::optional<Vector3> ViewportMouse::position_at(Point point) const {
    if (drag_plane_) return frame_of(*drag_plane_).position_at(point);
    const std::optional<Hit> hit = widget_.pick_in_volume({point}).front();
    return hit ? std::optional(session_.preview.grid().position_of(hit->index)) : std::nullopt;
}

void ViewportMouse::begin_measuring(Point point) {
    const std::optional<Vector3> position = position_at(point);
    if (!position) {
        drag_ = Drag::orbit;
        return;
    }
    const SliceFrame frame = frame_of(drag_plane_.value_or(Plane::axial));
    const double pixels_per_length =
        drag_plane_ ? frame.pixels_per_length()
                    : std::min(drag_area_.width, drag_area_.height) / session_.view.current().camera.span();
    session_.measuring.begin(
        tools_.shape, *position,
        {frame.rightward(), frame.downward(), 2.5 * widget_.devicePixelRatioF() / pixels_per_length});
}

double ViewportMouse::turn_about_crosshair(Point from, Point to) const {
    const Point middle = frame_of(drag_plane_.value_or(Plane::axial)).pixel_of(session_.view.current().cursor_index());
    return std::atan2(to.y - middle.y, to.x - middle.x) - std::atan2(from.y - middle.y, from.x - middle.x);
}

void ViewportMouse::continue_drag(Point from, Point to) {
    const SliceFrame frame = frame_of(drag_plane_.value_or(Plane::axial));
    const double pixels = 300 * widget_.devicePixelRatioF();
    switch (drag_) {
        case Drag::paint: return continue_stroke(from, to);
        case Drag::edit: return gestures_.drag(to);
        case Drag::measure:
        case Drag::grab_measurement:
            if (const auto position = position_at(to)) session_.measuring.move_to(*position);
            return;
        case Drag::box_side: return move_side(session_, drag_side_, frame.index_at(to));
        case Drag::shift_layer:
            return session_.layers.move_by(translation_by(frame.position_at(to) - frame.position_at(from)));
        case Drag::turn_layer:
            return session_.layers.move_by(
                rotation_about(frame.grid().position_of(session_.view.current().cursor_index()), frame.inward(),
                               turn_about_crosshair(from, to)));
        case Drag::window_level:
            return session_.view.change_look(
                [&](Look& look) { look.adjust_window(std::exp((to.x - from.x) / pixels), (to.y - from.y) / pixels); });
        default: return session_.view.change([&](View& view) { change_view(view, from, to); });
    }
}

void ViewportMouse::change_view(View& view, Point from, Point to) const {
    const Plane plane = drag_plane_.value_or(Plane::axial);
    const SliceFrame frame = frame_of(plane);
    const Rectangle volume = widget_.view_layout().volume;
    const double side = std::min(volume.width, volume.height);
    const Point shift{to.x - from.x, to.y - from.y};
    switch (drag_) {
        case Drag::orbit: return view.camera.orbit_upright(4 * shift.x / side, 4 * shift.y / side);
        case Drag::tumble: return view.camera.orbit(4 * shift.x / side, 4 * shift.y / side);
        case Drag::pan_camera: return view.camera.pan(shift.x / side, shift.y / side);
        case Drag::crosshair: return view.move_cursor(frame.index_at(to), frame.grid());
        case Drag::clip_handle:
            return drag_handle(view, session_.preview.outcome().layers.grid(), volume, drag_handle_, shift);
        case Drag::pan_slice: return view.pose(plane).pan(shift, frame.pixels_per_length());
        case Drag::turn_planes: return view.turn_planes(frame.grid(), plane, turn_about_crosshair(from, to));
        case Drag::slice_slider:
            return view.step_slice(frame.grid(), plane, SliceSlider(frame, widget_.devicePixelRatioF()).slices_to(to));
        default: view.split = std::clamp((to.x - drag_area_.x) / drag_area_.width, 0.02, 0.98);
    }
}

void ViewportMouse::step_slices(int count) {
    if (!session_.scan.is_open()) return;
    const Layout layout = widget_.view_layout();
    const Plane plane =
        layout.plane_at(pointer_.value_or(Point{})).value_or(layout.plane_at({}).value_or(Plane::axial));
    session_.view.change([&](View& view) { view.step_slice(session_.preview.grid(), plane, count); });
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
            view.step_slice(grid, *plane, slices);
        }
    });
}

void ViewportMouse::leave() {
    pointer_.reset();
    widget_.update();
}

}  // namespace voxwright
