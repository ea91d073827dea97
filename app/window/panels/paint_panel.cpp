#include "app/window/panels/paint_panel.hpp"

#include <cmath>

#include <QFormLayout>
#include <QMenu>
#include <QShortcut>
#include <QToolButton>
#include <fmt/format.h>

#include "app/engine/project/edited_step.hpp"
#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"

namespace voxwright {

namespace {

constexpr double smallest_radius = 0.5;  // in voxels
constexpr double largest_radius = 30.5;

}  // namespace

PaintPanel::PaintPanel(Session& session, Tools& tools)
    : session_(session), tools_(tools), classes_(new ClassList(session, tools)) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addLayout(make_mode_buttons());
    column->addWidget(classes_);
    column->addLayout(make_class_buttons());
    column->addLayout(make_ticks());
    column->addLayout(make_sliders());

    // Its keys must work while it is hidden.
    for (QShortcut* shortcut : classes_->findChildren<QShortcut*>()) shortcut->setParent(this);
    add_shortcut(this, Qt::Key_BracketLeft, "Smaller brush", [this] { set_radius(tools_.radius / 1.25); });
    add_shortcut(this, Qt::Key_BracketRight, "Larger brush", [this] { set_radius(tools_.radius * 1.25); });
    follow(this, {session.preview.outcome_changed, tools.changed}, [this] { refresh(); });
    follow(this, {session.project.changed, session.preview.outcome_changed, tools.changed},
           [this] { show_what_is_needed(); });
}

QLayout* PaintPanel::make_mode_buttons() {
    const auto set = [this](bool edits) {
        session_.edits.set_editing(edits);
        if (!edits && tools_.edits()) tools_.tool = Tool::brush;
        tools_.changed();
    };
    const auto make = [&](const Caption& caption, bool edits) {
        auto* button = new QToolButton;
        button->setObjectName(caption.name);
        button->setProperty("role", "tool");
        button->setText(caption.title);
        button->setToolTip(caption.tip);
        button->setCheckable(true);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        connect(button, &QToolButton::clicked, this, [set, edits] { set(edits); });
        follow(button, {session_.project.changed, session_.preview.outcome_changed, tools_.changed},
               [this, button, edits] { button->setChecked(session_.edits.is_editing() == edits); });
        return button;
    };
    add_shortcut(this, Qt::Key_F, "Train the classifier, or edit the segments",
                 [this, set] { set(!session_.edits.is_editing()); });
    QHBoxLayout* row = row_of(
        {make({"train_mode", "Train classifier", "The brush paints examples, from which all voxels are classified (F)"},
              false),
         make({"edit_mode", "Edit segments",
               "The brush and the tools of the segment editor change the labels directly (F)"},
              true)});
    row->setSpacing(2);
    return row;
}

QLayout* PaintPanel::make_class_buttons() {
    QPushButton* add = make_button({"add_class", "Add", "Add a class or a segment"}, [this] { classes_->add_entry(); });
    add->setIcon(icon(Symbol::plus));
    QPushButton* more = make_menu_button({"class_menu", "More", "Colour, hide, lock, reorder or delete"});
    classes_->fill_menu(*more->menu());
    QPushButton* clear = make_button(
        {"clear_strokes", "Clear", "Remove all strokes, or while editing, all edits"},
        [this] { session_.edits.is_editing() ? session_.edits.clear_edits() : session_.paint.clear_strokes(); });
    follow(clear, {session_.project.changed, session_.preview.outcome_changed}, [this, clear] {
        clear->setEnabled(session_.edits.is_editing() ? session_.edits.has_edits()
                                                      : !session_.project.current().strokes.empty());
    });
    return row_of({add, more, nullptr, clear});
}

QLayout* PaintPanel::make_ticks() {
    QCheckBox* ball = make_tick(
        {tools_.changed}, {"ball", "3D brush", "Paint a ball instead of a disc (D)"}, [this] { return tools_.is_ball; },
        [this](bool ticked) {
            tools_.is_ball = ticked;
            tools_.changed();
        });

    QCheckBox* outline =
        make_view_tick(session_, {"outline", "Outline", "Show only the edges of labels in the slices (O)"},
                       [](View& view) -> bool& { return view.outlines_labels; });
    for (const auto& [tick, key] : {std::pair(ball, Qt::Key_D), {outline, Qt::Key_O}})
        add_shortcut(this, key, tick->text() + " on or off", [own = tick] { own->click(); });
    return row_of({ball, outline, nullptr});
}

QLayout* PaintPanel::make_sliders() {
    radius_ = new ValueSlider(
        "brush",
        {.on_slide = [this](double radius) { set_radius(radius); },
         .on_typed = [this](const std::string& text) { set_radius(radius_in(text).value_or(tools_.radius)); }});
    radius_->setToolTip("The radius of the brush (keys [ and ])");
    const auto opacity = [this] {
        const auto& opacities = session_.options.class_style().opacities;
        const auto own = opacities.find(static_cast<std::uint8_t>(tools_.label));
        return tools_.label < palette_size && own != opacities.end() ? own->second : 1;
    };
    const auto set_opacity = [this](double share) {
        if (tools_.label >= palette_size) return;
        const auto label = static_cast<std::uint8_t>(tools_.label);
        session_.options.change_class_style([&](LabelStyle& style) {
            style.opacities[label] = share;
            if (share >= 1) style.opacities.erase(label);
        });
    };
    QFormLayout* rows = sliders_ = new QFormLayout;
    rows->setVerticalSpacing(3);
    rows->addRow("Radius", radius_);
    rows->addRow("Segment in 3D",
                 make_slider({session_.options.changed, tools_.changed},
                             {"class_opacity", "", "The opacity of the selected class or segment in the 3D view"},
                             percentage, opacity, set_opacity));
    rows->addRow("Scan in 3D",
                 make_view_slider(session_,
                                  {"scan_opacity", "",
                                   "How much of the scan shows beside labels in 3D. Hidden classes are cut out of it."},
                                  percentage, [](View& view) -> double& { return view.scan_opacity; }));
    rows->addRow("Overlay", make_view_slider(session_, {"label_opacity", "", "The opacity of the labels in the slices"},
                                             percentage, [](View& view) -> double& { return view.label_opacity; }));
    rows->addRow("Strokes",
                 make_view_slider(session_, {"stroke_opacity", "", "The opacity of the training strokes in the slices"},
                                  percentage, [](View& view) -> double& { return view.stroke_opacity; }));
    return rows;
}

double PaintPanel::voxel_size() const {
    return session_.scan.is_open() ? glm::compMin(session_.preview.grid().spacing) : 1;
}

std::optional<double> PaintPanel::radius_in(std::string_view text) const {
    using Suffix = std::pair<std::string_view, double>;
    for (const auto& [suffix, size] :
         {Suffix{"mm", 1}, {"um", 1e-3}, {"µm", 1e-3}, {"vx", voxel_size()}, {"", 1 / shown_unit(session_).factor}}) {
        if (const auto number = number_in(text, suffix); number && text.ends_with(suffix)) return *number * size;
    }
    return std::nullopt;
}

void PaintPanel::show_what_is_needed() {
    const Project& project = session_.project.current();
    const auto& labels = session_.preview.outcome().layers.labels;
    const bool is_painting = tools_.workspace == Workspace::segment || tools_.paints();
    const bool has_segments = is_painting || shown_edit_step(project) || (labels && !labels->header.names.empty());
    const bool has_labels = is_painting || labels != nullptr;
    classes_->setVisible(has_segments);
    for (const char* name : {"train_mode", "edit_mode", "add_class", "class_menu", "clear_strokes", "ball"})
        findChild<QWidget*>(name)->setVisible(is_painting);
    findChild<QWidget*>("outline")->setVisible(has_labels);
    sliders_->setRowVisible(radius_, is_painting);
    for (const auto& [name, is_needed] :
         {std::pair("class_opacity", has_segments),
          {"scan_opacity", has_labels},
          {"label_opacity", has_labels},
          {"stroke_opacity", (is_painting && !session_.edits.is_editing()) || !project.strokes.empty()}})
        sliders_->setRowVisible(findChild<QWidget*>(name), is_needed);
}

void PaintPanel::set_radius(double radius) {
    tools_.radius = std::clamp(radius, smallest_radius * voxel_size(), largest_radius * voxel_size());
    tools_.changed();
}

void PaintPanel::refresh() {
    setEnabled(session_.scan.is_open());
    if (session_.scan.is_open() && std::abs(longest_side(session_.preview.grid()) / sized_for_ - 1) > 1e-6) {
        sized_for_ = longest_side(session_.preview.grid());
        tools_.radius = std::clamp(sized_for_ / 100, voxel_size(), largest_radius * voxel_size());
        tools_.changed();
    }
    const TableUnit unit = shown_unit(session_);
    radius_->display(
        tools_.radius,
        fmt::format("{:g} {}", rounded_within(tools_.radius * unit.factor, {0, tools_.radius * unit.factor}),
                    unit.name == "voxel" ? "vx" : unit.symbol()),
        {smallest_radius * voxel_size(), largest_radius * voxel_size()}, 60);
}

}  // namespace voxwright
