#include "app/window/panels/layers_panel.hpp"

#include <algorithm>

#include <QLabel>
#include <QSignalBlocker>

#include "app/session/wording.hpp"
#include "app/window/dialogs/file_dialog.hpp"
#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"
#include "core/io/files/file_names.hpp"
#include "core/io/files/files.hpp"

namespace voxwright {

void ask_for_layer(QWidget* parent, Session& session, bool is_folder) {
    const auto add = [&session](const Path& path) { session.layers.add_file(path); };
    const Path start = session.scan.path().parent_path();
    if (is_folder) return ask_for_folder(parent, "Add a folder of slices as a layer", start, add);
    ask_for_file(parent, "Add a scan or labels as a layer", start, QString("Volumes (%1)").arg(volume_patterns), add);
}

LayersPanel::LayersPanel(Session& session, Tools& tools) : session_(session), tools_(tools), list_(new QListWidget) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 8, 12, 6);
    row->setSpacing(18);
    row->addLayout(make_list(), 2);
    add_appearance(*add_group(*row, "Appearance", 2));
    add_position(*add_group(*row, "Position", 0));
    follow(this, {session.project.changed, session.view.changed, session.preview.outcome_changed},
           [this] { refresh_list(); });
}

QLayout* LayersPanel::make_list() {
    list_->setObjectName("layers");
    list_->setToolTip(
        "Each layer lies over those above it in the list. Untick one to hide it, and double-click to rename it.");
    list_->setEditTriggers(QAbstractItemView::DoubleClicked);
    list_->setMinimumHeight(60);
    list_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    connect(list_, &QListWidget::currentRowChanged, this, [this](int row) { select_row(row); });
    connect(list_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) { take_item(*item); });

    QPushButton* add =
        make_menu_button({"add_layer", "Add layer", "Another scan, a channel, labels or the result of a step"});
    connect(add->menu(), &QMenu::aboutToShow, this, [this, add] { fill_add_menu(*add->menu()); });
    QPushButton* up =
        make_button({"layer_up", "", "Move the layer up the list"}, [this] { session_.layers.raise(-1); });
    QPushButton* down =
        make_button({"layer_down", "", "Move the layer down the list"}, [this] { session_.layers.raise(1); });
    QPushButton* remove = make_button({"remove_layer", "", "Remove the layer"}, [this] { session_.layers.remove(); });
    up->setIcon(icon(Symbol::up));
    down->setIcon(icon(Symbol::down));
    remove->setIcon(icon(Symbol::remove));
    follow(remove, {session_.project.changed, session_.view.changed}, [=, this] {
        for (QPushButton* button : {up, down, remove}) button->setEnabled(session_.view.selected_layer() != nullptr);
    });
    auto* column = new QVBoxLayout;
    column->setSpacing(4);
    column->addWidget(list_, 1);
    column->addLayout(row_of({add, nullptr, up, down, remove}));
    return column;
}

void LayersPanel::fill_add_menu(QMenu& menu) {
    menu.clear();
    menu.addAction("File…", [this] { ask_for_layer(this, session_, false); })->setObjectName("layer_file");
    menu.addAction("Folder…", [this] { ask_for_layer(this, session_, true); });
    const ProjectLayer* selected = session_.view.selected_layer();
    menu.addAction("Another file for the selected layer…",
                   [this] {
                       ask_for_file(this, "Choose the layer's file", session_.scan.path().parent_path(),
                                    QString("Volumes (%1)").arg(volume_patterns),
                                    [this](const Path& path) { session_.layers.replace_file(path); });
                   })
        ->setEnabled(selected != nullptr && !selected->file.empty());
    QAction* result = menu.addAction("Result of the selected step", [this] { session_.layers.add_result(); });
    result->setObjectName("layer_result");
    result->setEnabled(session_.project.current().selected() != nullptr);

    const Choices& choices = session_.scan.choices();
    const std::vector<ProjectLayer>& layers = session_.project.current().layers;
    for (std::int64_t channel = 0; channel < std::min<std::int64_t>(choices.channels, 200) && !choices.has_layers;
         ++channel) {
        if (channel == session_.scan.source().options.channel.value_or(0) ||
            std::ranges::count(layers, std::optional(channel), &ProjectLayer::channel) > 0)
            continue;
        const std::string name =
            channel < std::ssize(choices.channel_details) ? choices.channel_details[channel].name : "";
        menu.addAction(QString("Channel %1 %2").arg(channel).arg(QString::fromStdString(name).replace('&', "&&")),
                       [this, channel] { session_.layers.add_channel(channel); });
    }
}

void LayersPanel::add_appearance(QFormLayout& group) {
    const Events events{session_.view.changed};
    QStringList maps;
    for (const std::string_view name : colour_map_names) maps << QString(name[0]).toUpper() + name.substr(1).data();
    QComboBox* map = make_choice(
        events, {"colour_map", "", "Single colours add up, as channels do; the others cover what lies beneath"}, maps,
        [this] { return static_cast<int>(session_.view.look().colour_map); },
        [this](int index) { session_.view.set_colour_map(ColourMap(index)); });
    follow(map, {session_.view.changed}, [this, map] {
        const bool has_intensity = session_.view.selected_voxels().intensity != nullptr;
        map->setEnabled(has_intensity || session_.view.selected_layer() != nullptr);
        map->setItemText(0, has_intensity ? "Grey" : "Label colours");
    });
    group.addRow("Colour map", map);
    group.addRow("Opacity", make_slider(
                                events, {"layer_opacity", "", "In the slices and in 3D"}, percentage,
                                [this] { return session_.view.style().opacity; },
                                [this](double share) {
                                    session_.view.change_style([&](LayerStyle& style) { style.opacity = share; });
                                },
                                [this] { session_.project.end_gesture(); }));
    group.addRow("Fusion",
                 make_choice(
                     events, {"fusion", "", "How the slices show the other layers with the scan"},
                     {"Blend", "Checkerboard", "Side by side"},
                     [this] { return static_cast<int>(session_.view.current().fusion); },
                     [this](int index) { session_.view.change([&](View& view) { view.fusion = Fusion(index); }); }));
}

QLayout* LayersPanel::make_pose_fields(const char* name, Vector3 Pose::*member) {
    auto* row = new QHBoxLayout;
    const auto factor = [this, member] { return member == &Pose::shift ? shown_unit(session_).factor : 1; };
    for (int axis = 0; axis < 3; ++axis) {
        const auto get = [this, member, axis, factor]() -> std::optional<double> {
            if (!session_.layers.can_move()) return std::nullopt;
            return std::round((session_.layers.pose().*member)[axis] * factor() * 1e4) / 1e4 + 0.0;
        };
        const auto set = [this, member, axis, factor](double number) {
            Pose pose = session_.layers.pose();
            (pose.*member)[axis] = std::clamp(number, -1e9, 1e9) / factor();
            session_.layers.set_pose(pose);
        };
        ValueField* field =
            make_number_field(session_, {session_.project.changed, session_.view.changed},
                              {name, "", "Along or about x, y and z: the patient's left, back and head"}, get, set);
        field->setObjectName(QString("%1_%2").arg(name).arg("xyz"[axis]));
        row->addWidget(field);
    }
    return row;
}

void LayersPanel::add_position(QFormLayout& group) {
    auto* shift = new QLabel;
    group.addRow(shift, make_pose_fields("shift", &Pose::shift));
    group.addRow("Rotation, °", make_pose_fields("rotation", &Pose::degrees));
    const std::initializer_list<QWidget*> buttons{
        make_button({"register", "Register", "Align the layer with the scan: rigid registration by mutual information"},
                    [this] { session_.layers.register_to_scan(); }),
        make_button({"centre_layer", "Centre", "Put the middle of the layer on that of the scan"},
                    [this] { session_.layers.centre(); }),
        make_button({"reset_layer", "Reset", "Put the layer back where its file has it"},
                    [this] { session_.layers.set_pose({}); }),
        make_button({"export_transform", "Export…", "Write the position as an ITK transform"}, [this] {
            ask_where_to_save(this, "Export the transform", beside(session_.scan.path(), "_transform.tfm"),
                              [this](const Path& path) { session_.exporter.export_transform(path); });
        })};
    const auto set_moving = [this](bool moves) {
        tools_.tool = moves ? Tool::move_layer : Tool::crosshair;
        tools_.changed();
    };
    QCheckBox* by_hand = make_tick(
        {tools_.changed},
        {"move_layer", "Move by hand",
         "Drag in a slice to shift the layer, and Shift-drag to turn it about the crosshair"},
        [this] { return tools_.tool == Tool::move_layer; }, set_moving);
    group.addRow(row_of(buttons));
    group.addRow(by_hand);
    follow(by_hand, {session_.project.changed, session_.view.changed}, [=, this, controls = std::vector(buttons)] {
        shift->setText(with_unit("Shift", session_));
        const bool can_move = session_.layers.can_move();
        for (QWidget* control : controls) control->setEnabled(can_move);
        by_hand->setEnabled(can_move);
        if (!can_move && tools_.tool == Tool::move_layer) set_moving(false);
    });
}

void LayersPanel::select_row(int row) {
    const std::vector<ProjectLayer>& layers = session_.project.current().layers;
    if (row >= 0 && row <= std::ssize(layers)) session_.view.select_layer(row > 0 ? layers[row - 1].name : "");
}

void LayersPanel::take_item(const QListWidgetItem& item) {
    const bool is_visible = item.checkState() == Qt::Checked;
    const std::string name = item.text().toStdString();
    select_row(list_->row(&item));
    session_.view.change_style([&](LayerStyle& style) { style.is_visible = is_visible; });
    session_.project.end_gesture();
    session_.layers.rename(name);
}

void LayersPanel::refresh_list() {
    const std::vector<ProjectLayer>& layers = session_.project.current().layers;
    const QSignalBlocker quiet(list_);
    while (list_->count() > std::ssize(layers) + 1) delete list_->takeItem(list_->count() - 1);
    while (list_->count() < std::ssize(layers) + 1) list_->addItem("");
    const auto show = [&](int row, const std::string& title, const LayerStyle& style, const QIcon& picture) {
        QListWidgetItem& item = *list_->item(row);
        item.setText(QString::fromStdString(title));
        item.setCheckState(style.is_visible ? Qt::Checked : Qt::Unchecked);
        item.setIcon(picture.isNull() ? swatch(mapped_colour(style.look.colour_map, 0.65)) : picture);
        item.setFlags(item.flags().setFlag(Qt::ItemIsEditable, row > 0));
    };
    const View& view = session_.view.current();
    show(0, "Scan: " + name_of_source(session_.scan.path()), {view.look, 1, view.is_visible}, {});
    for (int row = 1; const ProjectLayer& layer : layers) {
        const auto staged = session_.preview.outcome().fused.find(layer.name);
        const std::string failure = staged != session_.preview.outcome().fused.end() ? staged->second.failure : "";
        QIcon picture = layer.is_labels ? icon(Symbol::particles) : QIcon();
        if (!failure.empty()) picture = icon(Symbol::warning);
        list_->item(row)->setToolTip(
            QString::fromStdString(failure.empty() ? layer.file : in_window_terms(failure)).toHtmlEscaped());
        show(row++, layer.name, layer.style, picture);
    }
    const ProjectLayer* selected = session_.view.selected_layer();
    list_->setCurrentRow(selected != nullptr ? static_cast<int>(selected - layers.data()) + 1 : 0);
}

}  // namespace voxwright
