// What the mouse does in the viewport.

#include <cmath>

#include <QMouseEvent>

#include "app/session/surface_brush.hpp"
#include "app/window/viewport/viewport_widget.hpp"

namespace voxwright {

namespace {

constexpr double grab_pixels = 6;

}  // namespace

Point ViewportWidget::on_surface(const QPointF& position) const {
    return {(position.x() + 0.5) * devicePixelRatioF(), (position.y() + 0.5) * devicePixelRatioF()};
}

SliceFrame ViewportWidget::frame_of(Plane plane) const {
    return document_.view().frame(document_.grid(), plane, view_layout().of(plane));
}

Rectangle ViewportWidget::area_at(Point point) const {
    const Layout layout = view_layout();
    const auto plane = layout.plane_at(point);
    return plane ? layout.of(*plane) : layout.volume;
}

std::optional<BoxSide> ViewportWidget::side_at(Point point) const {
    const auto plane = view_layout().plane_at(point);
    const auto box = selected_box(document_);
    return plane && box ? side_near(*box, frame_of(*plane), point, grab_pixels * devicePixelRatioF()) : std::nullopt;
}

bool ViewportWidget::is_on_split(Point point) const {
    const double distance = std::abs(point.x - area_at(point).x_at(document_.view().split));
    return !document_.outcome().before.is_empty() && distance < grab_pixels * devicePixelRatioF();
}

std::optional<ClipHandle> ViewportWidget::clip_handle_at(Point point) const {
    const Rectangle area = view_layout().volume;
    if (!tools_.shows_clip_handles || !document_.is_open() || !area.contains(point)) return std::nullopt;
    return handle_near(document_.view(), document_.outcome().layers.grid(), area, point,
                       1.5 * grab_pixels * devicePixelRatioF());
}

ViewportWidget::Drag ViewportWidget::drag_in_volume(const QMouseEvent& event) const {
    if (event.button() == Qt::MiddleButton || event.modifiers().testFlag(Qt::ShiftModifier)) return Drag::pan_camera;
    // While the left button is taken, the right one orbits.
    const bool is_right = event.button() == Qt::RightButton;
    const bool has_control = event.modifiers().testFlag(Qt::ControlModifier);
    if (tools_.tool == Tool::crosshair && is_right) return Drag::pan_camera;
    if (tools_.tool == Tool::crosshair) return has_control ? Drag::tumble : Drag::orbit;
    if (is_right || has_control) return Drag::orbit;
    return tools_.paints() ? Drag::paint : Drag::ruler;
}

void ViewportWidget::show_what_a_drag_would_do(Point point) {
    Qt::CursorShape shape = is_on_split(point) ? Qt::SplitHCursor : Qt::ArrowCursor;
    if (side_at(point) || clip_handle_at(point)) shape = Qt::SizeAllCursor;
    if (cursor().shape() != shape) setCursor(shape);
}

ViewportWidget::Drag ViewportWidget::drag_for(const QMouseEvent& event, Point point) const {
    const bool on_slice = view_layout().plane_at(point).has_value();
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

void ViewportWidget::mousePressEvent(QMouseEvent* event) {
    if (!document_.is_open() || drag_ != Drag::none) return;
    const Point point = on_surface(event->position());
    const auto plane = view_layout().plane_at(point);
    pointer_ = drag_start_ = point;
    drag_ = drag_for(*event, point);
    drag_area_ = area_at(point);
    drag_side_ = side_at(point).value_or(BoxSide{});
    drag_button_ = event->button();
    drag_plane_ = plane;
    drag_handle_ = clip_handle_at(point).value_or(ClipHandle{});
    if (drag_ == Drag::paint) {
        const auto through = plane && !tools_.is_ball ? std::optional(frame_of(*plane).axes().through) : std::nullopt;
        document_.begin_stroke(through, tools_.radius, tools_.tool == Tool::eraser ? 0 : tools_.label);
    }
    if (drag_ == Drag::ruler) continue_ruler(point, true);
    if (drag_ == Drag::paint || drag_ == Drag::crosshair) continue_drag(point, point);
}

void ViewportWidget::mouseMoveEvent(QMouseEvent* event) {
    const Point point = on_surface(event->position());
    const Point before = std::exchange(pointer_, point).value_or(point);
    const Layout layout = view_layout();
    if (drag_ != Drag::none) {
        continue_drag(before, point);
        return;
    }
    show_what_a_drag_would_do(point);
    if (layout.plane_at(point) || layout.plane_at(before) || tools_.paints()) update();
}

void ViewportWidget::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() != drag_button_) return;
    const Drag drag = std::exchange(drag_, Drag::none);
    trail_.clear();
    if (drag == Drag::paint) document_.end_stroke();
    document_.end_gesture();
    const Point point = on_surface(event->position());
    const bool is_click = std::hypot(point.x - drag_start_.x, point.y - drag_start_.y) < 3 * devicePixelRatioF();
    if (drag == Drag::crosshair || (drag == Drag::orbit && is_click)) select_at(point);
    document_.change_view([&](View& view) {
        // The press has begun a ruler, which goes with the one before it.
        std::vector<Ruler>& rulers = view.annotations.rulers;
        if (drag == Drag::ruler && is_click) rulers.resize(std::max<std::size_t>(rulers.size(), 2) - 2);
    });
}

void ViewportWidget::select_at(Point point) {
    const std::optional<Hit> hit = pick(point);
    document_.change_view([&](View& view) {
        if (hit) view.move_cursor(hit->index, document_.grid());
        view.selected_label = hit && document_.outcome().particles ? hit->label : 0;
    });
}

void ViewportWidget::continue_stroke(Point from, Point to) {
    if (drag_plane_)
        return document_.extend_stroke(
            [index = frame_of(*drag_plane_).index_at(to)](Brush& brush) { brush.move_to(index); });
    const double pixel_radius =
        tools_.radius * std::min(drag_area_.width, drag_area_.height) / document_.view().camera.span();
    // Each place costs rays, so those that lie close to the last are passed over.
    if (!trail_.empty()) from = trail_.back();
    const double way = std::hypot(to.x - from.x, to.y - from.y);
    if (!trail_.empty() && way < pixel_radius / 3) return update();
    const int dots = static_cast<int>(way / std::max(pixel_radius, 2.0)) + 1;
    for (int dot = 1; dot <= dots; ++dot)
        trail_.push_back({std::lerp(from.x, to.x, 1.0 * dot / dots), std::lerp(from.y, to.y, 1.0 * dot / dots)});
    const SurfaceBrush surface{[this](const std::vector<Point>& points) { return pick_in_volume(points); },
                               document_.grid(), tools_.radius, pixel_radius, tools_.is_ball};
    document_.extend_stroke([&](Brush& brush) { surface.move(brush, from, to); });
}

void ViewportWidget::continue_ruler(Point point, bool begins) {
    const std::optional<Hit> hit =
        drag_plane_ ? Hit{frame_of(*drag_plane_).index_at(point)} : pick_in_volume({point}).front();
    if (!hit && begins) drag_ = Drag::orbit;
    if (!hit) return;
    const Vector3 position = document_.grid().position_of(hit->index);
    document_.change_view([&](View& view) {
        if (begins || view.annotations.rulers.empty()) view.annotations.rulers.push_back({position});
        view.annotations.rulers.back().to = position;
    });
}

void ViewportWidget::continue_drag(Point from, Point to) {
    if (drag_ == Drag::paint) return continue_stroke(from, to);
    if (drag_ == Drag::ruler) return continue_ruler(to, false);
    const Plane plane = drag_plane_.value_or(Plane::axial);
    const SliceFrame frame = frame_of(plane);
    if (drag_ == Drag::box_side) return move_side(document_, drag_side_, frame.index_at(to));
    const Rectangle volume = view_layout().volume;
    const double side = std::min(volume.width, volume.height);
    const Point move{to.x - from.x, to.y - from.y};
    document_.change_view([&](View& view) {
        if (drag_ == Drag::orbit) {
            view.camera.orbit_upright(4 * move.x / side, 4 * move.y / side);
        } else if (drag_ == Drag::tumble) {
            view.camera.orbit(4 * move.x / side, 4 * move.y / side);
        } else if (drag_ == Drag::pan_camera) {
            view.camera.pan(move.x / side, move.y / side);
        } else if (drag_ == Drag::crosshair) {
            view.move_cursor(frame.index_at(to), document_.grid());
        } else if (drag_ == Drag::clip_handle) {
            drag_handle(view, document_.outcome().layers.grid(), volume, drag_handle_, move);
        } else if (drag_ == Drag::split) {
            view.split = std::clamp((to.x - drag_area_.x) / drag_area_.width, 0.02, 0.98);
        } else if (drag_ == Drag::pan_slice) {
            view.pose(plane).pan(move, frame.pixels_per_length());
        } else {
            const double pixels = 300 * devicePixelRatioF();
            view.adjust_window(std::exp(move.x / pixels), move.y / pixels);
        }
    });
}

void ViewportWidget::wheelEvent(QWheelEvent* event) {
    if (!document_.is_open()) return;
    constexpr int notch = 120;
    const Grid grid = document_.grid();
    const Point point = on_surface(event->position());
    const auto plane = view_layout().plane_at(point);
    const int turn = event->angleDelta().y();
    const double factor = std::pow(1.15, static_cast<double>(turn) / notch);
    document_.change_view([&](View& view) {
        if (!plane) {
            view.camera.zoom(factor, grid);
        } else if (event->modifiers().testFlag(Qt::ControlModifier)) {
            view.zoom_slice(grid, *plane, view_layout().of(*plane), point, factor);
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

void ViewportWidget::leaveEvent(QEvent* /*event*/) {
    pointer_.reset();
    update();
}

}  // namespace voxwright
