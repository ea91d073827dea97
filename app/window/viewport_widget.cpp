#include "app/window/viewport_widget.hpp"

#include <QMouseEvent>
#include <QStandardPaths>
#include <algorithm>
#include <cmath>
#include <iostream>

#include "app/document/selection.hpp"
#include "core/text.hpp"
#include "render/gl/context.hpp"

namespace voxwright {

namespace {

/// A full frame begins only after the view has rested this long.
constexpr int rest_milliseconds = 120;
constexpr double grab_pixels = 6;

std::string overlay_font() {
    for (const char* name :
         {"fonts/truetype/dejavu/DejaVuSans.ttf", "fonts/TTF/DejaVuSans.ttf", "fonts/DejaVuSans.ttf"}) {
        const QString path = QStandardPaths::locate(QStandardPaths::GenericDataLocation, name);
        if (!path.isEmpty()) return path.toStdString();
    }
    return "";
}

}  // namespace

ViewportWidget::ViewportWidget(Document& document, const Tools& tools, ConnectionOptions options,
                               std::function<void()> on_ready)
    : document_(document), tools_(tools), options_(std::move(options)), on_ready_(std::move(on_ready)) {
    setObjectName("viewport");
    setMouseTracking(true);
    setFocusPolicy(Qt::ClickFocus);
    setMinimumSize(320, 240);
    refinement_.setSingleShot(true);
    connect(&refinement_, &QTimer::timeout, this, [this] { refine(); });
    document.subscribe([this] {
        needs_frame_ = true;
        update();
    });
}

ViewportWidget::~ViewportWidget() {
    // OpenCL must let go of the context before it ends.
    makeCurrent();
    viewport_.reset();
    document_.disconnect();
    doneCurrent();
}

void ViewportWidget::initializeGL() {
    std::string failure;
    try {
        gl::load_functions();
        // The same few buffers come and go with every move of a slider.
        options_.device_options.spare_bytes = std::int64_t{1} << 30;
        Connection connection = connect_to_opengl(options_);
        viewport_ = std::make_unique<Viewport>(*connection.device,
                                               OverlayStyle{overlay_font(), static_cast<float>(devicePixelRatioF())});
        document_.connect(std::move(connection), [this] {
            QMetaObject::invokeMethod(
                this, [this] { document_.poll(); }, Qt::QueuedConnection);
        });
    } catch (const std::exception& cause) {
        failure = sentence_for(cause);
        std::cerr << "voxwright: " << failure << '\n';
    }
    QTimer::singleShot(0, this,
                       [this, failure] { failure.empty() ? on_ready_() : document_.fail_to_connect(failure); });
}

Layout ViewportWidget::view_layout() const {
    const QSize pixels = size() * devicePixelRatioF();
    return {tools_.arrangement, pixels.width(), pixels.height()};
}

bool ViewportWidget::is_settled() const {
    return viewport_ && !needs_frame_ && viewport_->is_final();
}

void ViewportWidget::guarded(const std::function<void()>& drawing) {
    try {
        drawing();
        last_failure_.clear();
    } catch (const std::exception& failure) {
        // The notice leads to another frame, which must not lead to another notice.
        if (std::exchange(last_failure_, sentence_for(failure)) == last_failure_) return;
        QTimer::singleShot(0, this, [this] { document_.set_notice({{Notice::Level::error, last_failure_}}); });
    }
}

void ViewportWidget::paintGL() {
    if (!viewport_) return;
    needs_frame_ = false;
    guarded([&] {
        viewport_->show(document_.display());
        viewport_->draw(defaultFramebufferObject(), view_layout(), document_.view(), decoration());
        if (!viewport_->is_final() && !viewport_->is_refining()) refinement_.start(rest_milliseconds);
    });
}

void ViewportWidget::refine() {
    // On a CPU, drawing would only slow down the work whose result will replace this picture.
    if (!document_.is_idle()) {
        refinement_.start(rest_milliseconds);
        return;
    }
    makeCurrent();
    guarded([&] {
        viewport_->refine();
        if (viewport_->is_final()) {
            needs_frame_ = true;
            update();
        } else {
            refinement_.start(0);
        }
    });
    doneCurrent();
}

Decoration ViewportWidget::decoration() const {
    Decoration decoration{.pointer = pointer_,
                          .invitation = "Drop a NRRD file or a DICOM folder here, or press Ctrl+O"};
    if (tools_.shows_facts) decoration.facts = document_facts();
    if (!document_.is_open()) return decoration;

    const Grid grid = document_.grid();
    decoration.box = selected_box(document_);
    decoration.doubt = doubtful_values(document_);
    const Strokes strokes = document_.visible_strokes();
    for (const Plane plane : all_planes) {
        const SliceAxes axes(grid, plane);
        decoration.strokes.at(static_cast<std::size_t>(plane)) =
            strokes_in_slice(strokes, grid.size, axes, document_.view().cursor[axes.through]);
    }
    if (pointer_ && tools_.tool != Tool::crosshair) {
        decoration.brush = {*pointer_, tools_.radius,
                            tools_.tool == Tool::brush ? label_colour(tools_.label) : Colour{1, 1, 1}};
    }
    return decoration;
}

std::vector<Fact> ViewportWidget::document_facts() const {
    const Connection& connection = *document_.connection();
    std::vector<Fact> facts{{"Device", connection.device->info().name},
                            {"Route", std::string(name_of(connection.staging.route))}};
    if (!document_.is_open()) return facts;
    facts.push_back({"To host", describe_bytes(document_.outcome().downloaded_bytes)});
    for (const StepStatus& step : document_.outcome().steps) {
        if (step.training_milliseconds)
            facts.push_back({"train", fmt::format("{:.1f} ms", *step.training_milliseconds)});
        if (!step.failed) facts.push_back({step.name, fmt::format("{:.1f} ms", step.milliseconds)});
    }
    if (const auto& particles = document_.outcome().particles)
        facts.push_back({"measure", fmt::format("{:.1f} ms", particles->milliseconds)});
    return facts;
}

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

void ViewportWidget::show_what_a_drag_would_do(Point point) {
    Qt::CursorShape shape = is_on_split(point) ? Qt::SplitHCursor : Qt::ArrowCursor;
    if (side_at(point)) shape = Qt::SizeAllCursor;
    if (cursor().shape() != shape) setCursor(shape);
}

ViewportWidget::Drag ViewportWidget::drag_for(const QMouseEvent& event, Point point) const {
    const bool on_slice = view_layout().plane_at(point).has_value();
    const bool left = event.button() == Qt::LeftButton;
    const bool shift = event.modifiers().testFlag(Qt::ShiftModifier);
    if (left && event.modifiers() == Qt::NoModifier) {
        if (side_at(point)) return Drag::box_side;
        if (is_on_split(point)) return Drag::split;
    }
    if (!on_slice) return left && !shift ? Drag::orbit : Drag::pan_camera;
    if (event.button() == Qt::RightButton) return Drag::window_level;
    if (!left || event.modifiers().testFlag(Qt::ControlModifier)) return Drag::pan_slice;
    return shift || tools_.tool == Tool::crosshair ? Drag::crosshair : Drag::paint;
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
    drag_plane_ = plane.value_or(Plane::axial);
    if (drag_ == Drag::paint) {
        document_.begin_stroke(frame_of(drag_plane_).axes(), tools_.radius,
                               tools_.tool == Tool::eraser ? 0 : tools_.label);
    }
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
    if (layout.plane_at(point) || layout.plane_at(before)) update();
}

void ViewportWidget::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() != drag_button_) return;
    const Drag drag = std::exchange(drag_, Drag::none);
    if (drag == Drag::paint) document_.end_stroke();
    document_.end_gesture();
    const Point point = on_surface(event->position());
    const bool is_click = std::hypot(point.x - drag_start_.x, point.y - drag_start_.y) < 3 * devicePixelRatioF();
    if (drag == Drag::crosshair || (drag == Drag::orbit && is_click)) select_at(point);
}

std::optional<Hit> ViewportWidget::pick(Point point) {
    std::optional<Hit> hit;
    makeCurrent();
    guarded([&] { hit = viewport_->pick(view_layout(), document_.view(), point); });
    doneCurrent();
    return hit;
}

void ViewportWidget::select_at(Point point) {
    const std::optional<Hit> hit = pick(point);
    document_.change_view([&](View& view) {
        if (hit) view.move_cursor(hit->index, document_.grid());
        view.selected_label = hit && document_.outcome().particles ? hit->label : 0;
    });
}

void ViewportWidget::continue_drag(Point from, Point to) {
    const SliceFrame frame = frame_of(drag_plane_);
    if (drag_ == Drag::paint) {
        document_.extend_stroke(frame.index_at(to));
        return;
    }
    if (drag_ == Drag::box_side) {
        move_side(document_, drag_side_, frame.index_at(to));
        return;
    }
    const Rectangle volume = view_layout().volume;
    const double side = std::min(volume.width, volume.height);
    const Point move{to.x - from.x, to.y - from.y};
    document_.change_view([&](View& view) {
        if (drag_ == Drag::orbit) {
            view.camera.orbit(4 * move.x / side, 4 * move.y / side);
        } else if (drag_ == Drag::pan_camera) {
            view.camera.pan(move.x / side, move.y / side);
        } else if (drag_ == Drag::crosshair) {
            view.move_cursor(frame.index_at(to), document_.grid());
        } else if (drag_ == Drag::split) {
            view.split = std::clamp((to.x - drag_area_.x) / drag_area_.width, 0.02, 0.98);
        } else if (drag_ == Drag::pan_slice) {
            view.pose(drag_plane_).pan(move, frame.pixels_per_length());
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
