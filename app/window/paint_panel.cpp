#include "app/window/paint_panel.hpp"

#include <QFormLayout>
#include <QShortcut>
#include <QToolButton>
#include <algorithm>
#include <cmath>

#include "app/window/theme.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

constexpr int most_classes = 255;
constexpr double smallest_radius = 0.5;  // in voxels
constexpr double largest_radius = 30.5;

/// A number that may be followed by its unit.
std::optional<double> number_in(std::string_view text, std::string_view unit) {
    if (text.ends_with(unit)) text.remove_suffix(unit.size());
    return parse_number(text);
}

}  // namespace

PaintPanel::PaintPanel(Document& document, Tools& tools)
    : document_(document), tools_(tools), tool_actions_(new QActionGroup(this)), classes_(new QListWidget) {
    classes_->setObjectName("classes");
    classes_->setFixedHeight(114);
    classes_->setToolTip("Pick the class to paint (keys 1 to 9). Its tick shows or hides the class in the result.");
    for (int i = 0; i < 3; ++i) add_class();
    classes_->setCurrentRow(tools.label - 1);
    connect(classes_, &QListWidget::currentRowChanged, this,
            [this](int row) { tools_.label = static_cast<std::uint8_t>(row + 1); });
    connect(classes_, &QListWidget::itemClicked, this, [this] { choose(Tool::brush); });
    connect(classes_, &QListWidget::itemChanged, this, [this](QListWidgetItem* item) {
        document_.hide_class(static_cast<std::uint8_t>(classes_->row(item) + 1), item->checkState() != Qt::Checked);
    });

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(heading("Paint and classify"));
    column->addLayout(make_tool_buttons());
    column->addWidget(classes_);
    column->addLayout(make_class_buttons());
    column->addLayout(make_sliders());

    connect(new QShortcut(Qt::Key_BracketLeft, this), &QShortcut::activated, this,
            [this] { set_radius(tools_.radius / 1.25); });
    connect(new QShortcut(Qt::Key_BracketRight, this), &QShortcut::activated, this,
            [this] { set_radius(tools_.radius * 1.25); });
    document.subscribe([this] { refresh(); });
    refresh();
}

QLayout* PaintPanel::make_tool_buttons() {
    auto* row = new QHBoxLayout;
    row->setSpacing(2);
    const auto add = [&](Tool tool, Symbol symbol, const QString& title, Qt::Key key, const QString& tip) {
        QAction* action = tool_actions_->addAction(icon(symbol), title);
        action->setCheckable(true);
        action->setChecked(tool == tools_.tool);
        action->setShortcut(key);
        action->setToolTip(tip + " (" + action->shortcut().toString() + ")");
        connect(action, &QAction::triggered, this, [this, tool] { choose(tool); });
        auto* button = new QToolButton;
        button->setObjectName(title.toLower());
        button->setDefaultAction(action);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        row->addWidget(button);
    };
    add(Tool::crosshair, Symbol::pointer, "Locate", Qt::Key_V, "Move the crosshair that links the slices");
    add(Tool::brush, Symbol::brush, "Brush", Qt::Key_B, "Paint examples of two classes or more on the slices");
    add(Tool::eraser, Symbol::eraser, "Eraser", Qt::Key_E, "Erase strokes");
    return row;
}

QLayout* PaintPanel::make_class_buttons() {
    add_ = new QPushButton(icon(Symbol::plus), "Add class");
    clear_ = new QPushButton("Clear strokes");
    connect(add_, &QPushButton::clicked, this, [this] {
        add_class();
        classes_->setCurrentRow(classes_->count() - 1);
        choose(Tool::brush);
    });
    connect(clear_, &QPushButton::clicked, this, [this] { document_.clear_strokes(); });
    auto* row = new QHBoxLayout;
    row->addWidget(add_);
    row->addStretch();
    row->addWidget(clear_);
    return row;
}

QLayout* PaintPanel::make_sliders() {
    radius_ = new ValueSlider(
        "brush",
        {.on_slide = [this](double radius) { set_radius(radius); },
         .on_typed = [this](const std::string& text) { set_radius(number_in(text, "mm").value_or(tools_.radius)); }});
    label_opacity_ = make_percentage("label_opacity", &View::label_opacity);
    scan_opacity_ = make_percentage("scan_opacity", &View::scan_opacity);
    radius_->setToolTip("The radius of the brush (keys [ and ])");
    label_opacity_->setToolTip("How strongly labels tint the slices");
    scan_opacity_->setToolTip("How much of the scan stays visible around the labels in 3D");
    auto* rows = new QFormLayout;
    rows->addRow("Radius", radius_);
    rows->addRow("Tint", label_opacity_);
    rows->addRow("Scan in 3D", scan_opacity_);
    return rows;
}

ValueSlider* PaintPanel::make_percentage(const QString& name, double View::*member) {
    const auto set = [this, member](std::optional<double> percent) {
        document_.change_view([&](View& view) {
            if (percent) view.*member = std::clamp(*percent / 100, 0.0, 1.0);
        });
    };
    return new ValueSlider(
        name, {.on_slide = set, .on_typed = [set](const std::string& text) { set(number_in(text, "%")); }});
}

void PaintPanel::add_class() {
    const int label = classes_->count() + 1;
    auto* item = new QListWidgetItem(swatch(label_colour(label)),
                                     label == 1 ? "1   Background" : QString("%1   Class %1").arg(label));
    item->setCheckState(document_.hidden_classes()[label] ? Qt::Unchecked : Qt::Checked);
    classes_->addItem(item);
    if (label > 9) return;
    connect(new QShortcut(Qt::Key_0 + label, this), &QShortcut::activated, this, [this, label] {
        classes_->setCurrentRow(label - 1);
        choose(Tool::brush);
    });
}

void PaintPanel::choose(Tool tool) {
    tools_.tool = tool;
    tool_actions_->actions().at(static_cast<int>(tool))->setChecked(true);
    document_.notify();
}

double PaintPanel::voxel_size() const {
    return document_.is_open() ? std::ranges::min(document_.grid().spacing) : 1;
}

void PaintPanel::set_radius(double radius) {
    tools_.radius = std::clamp(radius, smallest_radius * voxel_size(), largest_radius * voxel_size());
    document_.notify();
}

void PaintPanel::refresh() {
    setEnabled(document_.is_open());
    add_->setEnabled(classes_->count() < most_classes);
    clear_->setEnabled(!document_.work().strokes.empty());
    if (document_.is_open() && std::abs(longest_side(document_.grid()) / sized_for_ - 1) > 1e-6) {
        sized_for_ = longest_side(document_.grid());
        tools_.radius = std::max(longest_side(document_.grid()) / 100, voxel_size());
    }
    const bool physical = document_.is_open() && document_.grid().physical;
    radius_->display(tools_.radius, fmt::format("{:.3g}{}", tools_.radius, physical ? " mm" : ""),
                     {smallest_radius * voxel_size(), largest_radius * voxel_size()}, 60);
    const auto display = [](ValueSlider* slider, double share) {
        slider->display(100 * share, fmt::format("{:.3g}%", 100 * share), {0, 100}, 100);
    };
    display(label_opacity_, document_.view().label_opacity);
    display(scan_opacity_, document_.view().scan_opacity);
}

}  // namespace voxwright
