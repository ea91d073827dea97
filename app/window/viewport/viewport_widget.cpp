#include "app/window/viewport/viewport_widget.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>

#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QOpenGLContext>

#include "app/session/selection.hpp"
#include "app/window/widgets/follow.hpp"
#include "core/text.hpp"
#include "render/gl/context.hpp"

namespace voxwright {

namespace {

/// A full frame begins only after the view has rested this long.
constexpr int rest_milliseconds = 120;
constexpr int slices_per_page = 10;

}  // namespace

ViewportWidget::ViewportWidget(Session& session, Tools& tools, ConnectionOptions options,
                               std::function<void()> on_ready)
    : session_(session),
      tools_(tools),
      options_(std::move(options)),
      on_ready_(std::move(on_ready)),
      mouse_(session, tools, *this) {
    setObjectName("viewport");
    setMouseTracking(true);
    setFocusPolicy(Qt::ClickFocus);
    setMinimumSize(320, 240);
    refinement_.setSingleShot(true);
    connect(&refinement_, &QTimer::timeout, this, [this] { refine(); });
    follow(this,
           {session.project.changed, session.view.changed, session.options.changed, session.preview.outcome_changed,
            session.preview.early_slices_changed, session.preview.diagnostics_changed, session.paint.stroke_changed,
            session.measuring.changed, tools.changed},
           [this] {
               needs_frame_ = true;
               update();
           });
    follow(this, {tools.changed, session.scan.changed}, [this] {
        session_.measuring.cancel();
        mouse_.gestures().cancel();
    });
}

ViewportWidget::~ViewportWidget() {
    // OpenCL must let go of the context before it ends.
    makeCurrent();
    viewport_.reset();
    session_.backend.disconnect();
    doneCurrent();
}

void ViewportWidget::initializeGL() {
    std::string failure;
    try {
        gl::load_functions();
        // Every move of a slider allocates and frees the same few buffers, so the pool keeps them.
        options_.device_options.spare_bytes = std::int64_t{1} << 30;
        Connection connection = connect_usable_device(options_);
        viewport_ = std::make_unique<Viewport>(*connection.device);
        offscreen_.create();
        const auto wake = [this] {
            QMetaObject::invokeMethod(
                this, [this] { session_.scheduler.deliver(); }, Qt::QueuedConnection);
        };
        // NVIDIA's driver gives no EGL context to a process that uses GLX.
        const auto make_context = [this] {
            auto context = std::make_shared<QOpenGLContext>();
            if (!context->create() || !context->makeCurrent(&offscreen_))
                throw Error("The graphics driver gives no second context to draw the figure in.");
            return context;
        };
        session_.backend.connect(std::move(connection), wake, make_context);
    } catch (const std::exception& cause) {
        failure = sentence_for(cause);
        std::cerr << "voxwright: " << failure << '\n';
    }
    QTimer::singleShot(0, this,
                       [this, failure] { failure.empty() ? on_ready_() : session_.backend.fail_to_connect(failure); });
}

Layout ViewportWidget::view_layout() const {
    const QSize pixels = size() * devicePixelRatioF();
    const auto is_beside = [](const ProjectLayer& layer) { return layer.style.is_visible && !layer.is_labels; };
    return {session_.view.arrangement(), pixels.width(), pixels.height(),
            session_.view.current().fusion == Fusion::side_by_side &&
                std::ranges::any_of(session_.project.current().layers, is_beside)};
}

bool ViewportWidget::is_settled() const {
    return viewport_ && !needs_frame_ && viewport_->is_final();
}

void ViewportWidget::guarded(const std::function<void()>& drawing) {
    try {
        drawing();
        last_failure_.clear();
    } catch (const std::exception& failure) {
        // The banner makes the viewport draw again, so a failure is reported only once.
        if (std::exchange(last_failure_, sentence_for(failure)) == last_failure_) return;
        QTimer::singleShot(0, this, [this] { session_.notices.report_error(last_failure_); });
    }
}

void ViewportWidget::paintGL() {
    if (!viewport_) return;
    needs_frame_ = false;
    guarded([&] {
        viewport_->show(display());
        viewport_->draw(defaultFramebufferObject(), devicePixelRatioF(), view_layout(), session_.view.current(),
                        decoration());
        if (!viewport_->is_final() && !viewport_->is_refining()) refinement_.start(rest_milliseconds);
    });
}

void ViewportWidget::refine() {
    // On a CPU, drawing would only slow down the work whose result will replace this picture.
    if (!session_.scheduler.is_idle() || mouse_.is_painting()) {
        refinement_.start(rest_milliseconds);
        return;
    }
    makeCurrent();
    guarded([&] {
        if (viewport_->refine()) {
            needs_frame_ = true;
            update();
        }
        if (!viewport_->is_final()) refinement_.start(0);
    });
    doneCurrent();
}

void ViewportWidget::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
        case Qt::Key_Up:
        case Qt::Key_Right: return mouse_.step_slices(1);
        case Qt::Key_Down:
        case Qt::Key_Left: return mouse_.step_slices(-1);
        case Qt::Key_PageUp: return mouse_.step_slices(slices_per_page);
        case Qt::Key_PageDown: return mouse_.step_slices(-slices_per_page);
        case Qt::Key_Delete:
        case Qt::Key_Backspace:
            return tools_.edits() ? mouse_.gestures().remove_corner() : session_.measuring.remove_selected();
        case Qt::Key_Return:
        case Qt::Key_Enter: return mouse_.gestures().close();
        case Qt::Key_Escape: mouse_.gestures().cancel(); return session_.measuring.cancel();
        default: QOpenGLWidget::keyPressEvent(event);
    }
}

void ViewportWidget::enterEvent(QEnterEvent* /*event*/) {
    // The keys go to the view under the pointer, but typing in a field is not interrupted.
    if (qobject_cast<QLineEdit*>(QApplication::focusWidget()) == nullptr) setFocus();
}

Display ViewportWidget::display() const {
    Display display = session_.view.display();
    std::vector<CaptionedMeasurement>& shown = display.content.measurements;
    if (const auto index = session_.measuring.selected(); index && *index < shown.size())
        shown[*index].is_selected = true;
    if (const auto& draft = session_.measuring.draft())
        shown.push_back({*draft, caption_of(*draft, {}, session_.preview.grid()), true});
    return display;
}

Decoration ViewportWidget::decoration() const {
    Decoration decoration{.pointer = mouse_.pointer(), .shows_details = tools_.shows_details};
    if (tools_.shows_facts) decoration.facts = session_facts();
    if (!session_.scan.is_open()) return decoration;

    const Grid grid = session_.preview.grid();
    decoration.box = selected_box(session_);
    decoration.classes = session_.segments.entries();
    // While labels are edited, the only stroke is the one being painted.
    decoration.stroke_opacity = session_.edits.is_editing()
                                    ? 0.7
                                    : std::max(session_.view.current().stroke_opacity, mouse_.is_painting() ? 0.4 : 0);
    decoration.tool_path = mouse_.gestures().path();
    if (const auto& pointer = mouse_.pointer(); pointer && !decoration.tool_path.empty())
        decoration.tool_path.push_back(*pointer);
    decoration.tool_seeds = mouse_.gestures().seeds();
    decoration.shows_clip_handles = tools_.shows_clip_handles;
    decoration.shows_turning_handles = tools_.tool == Tool::crosshair;
    if (const AnimationSettings& animation = session_.view.animation_settings();
        tools_.shows_figure_frame && !animation.layout)
        decoration.figure = Point{1.0 * animation.width, 1.0 * animation.height};
    decoration.undecided = undecided_values(session_);
    const Strokes strokes = session_.paint.visible_strokes();
    for (const Plane plane : all_planes) {
        const SliceFrame frame = session_.view.current().frame(grid, plane, {0, 0, 1, 1});
        decoration.strokes.at(static_cast<std::size_t>(plane)) =
            strokes_in_slice(strokes, grid.size, frame.axes(), frame.plane());
    }
    if (const auto& pointer = mouse_.pointer(); pointer && tools_.paints()) {
        const auto own = std::ranges::find(decoration.classes, tools_.label, &LabelName::label);
        decoration.brush = {
            *pointer, tools_.radius,
            tools_.tool == Tool::brush && own != decoration.classes.end() ? own->colour : Colour{1, 1, 1},
            mouse_.trail()};
    }
    return decoration;
}

std::vector<Fact> ViewportWidget::session_facts() const {
    const Connection& connection = *session_.backend.connection();
    std::vector<Fact> facts{{"Device", connection.device->info().name, true},
                            {"Route", std::string(name_of(connection.staging.route)), true}};
    if (!session_.scan.is_open()) return facts;
    const Outcome& outcome = session_.preview.outcome();
    facts.push_back({"To host", describe_bytes(outcome.downloaded_bytes), true});
    const auto add_time = [&](const std::string& name, double milliseconds) {
        facts.push_back({name, fmt::format("{:.1f} ms", milliseconds), true});
    };
    for (const StepStatus& step : outcome.steps) {
        if (step.training_milliseconds) add_time("train", *step.training_milliseconds);
        if (!step.failed) add_time(step.name, step.milliseconds);
    }
    if (outcome.particles) add_time("measure", outcome.measuring_milliseconds);
    return facts;
}

std::optional<Hit> ViewportWidget::pick(Point point) {
    std::optional<Hit> hit;
    makeCurrent();
    guarded([&] { hit = viewport_->pick(view_layout(), session_.view.current(), point); });
    doneCurrent();
    return hit;
}

std::vector<std::optional<Hit>> ViewportWidget::pick_in_volume(const std::vector<Point>& points) {
    std::vector<std::optional<Hit>> hits(points.size());
    makeCurrent();
    guarded([&] { hits = viewport_->pick_in_volume(view_layout(), points); });
    doneCurrent();
    return hits;
}

void ViewportWidget::draw_now() {
    makeCurrent();
    paintGL();
    gl::finish();
    doneCurrent();
}

QImage ViewportWidget::thumbnail(const View& view, int side) {
    QImage image;
    makeCurrent();
    guarded([&] {
        viewport_->show(display());
        const ProjectLayer* layer = session_.view.selected_layer();
        const Picture picture = viewport_->thumbnail(view, side, layer != nullptr ? layer->name : "");
        image = QImage(picture.pixels.front().data(), side, side, QImage::Format_RGBA8888_Premultiplied).copy();
    });
    doneCurrent();
    return image;
}

}  // namespace voxwright
