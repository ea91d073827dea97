#include "app/window/panels/look_panel.hpp"

#include <QGridLayout>
#include <QMenu>
#include <QToolButton>
#include <QWidgetAction>

#include "app/window/dialogs/file_dialog.hpp"
#include "app/window/editors/region_editor.hpp"
#include "app/window/editors/transfer_editor.hpp"
#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"

namespace voxwright {

namespace {

constexpr int thumbnail_side = 96;

}  // namespace

LookPanel::LookPanel(Session& session, ThumbnailMaker make_thumbnail)
    : session_(session), make_thumbnail_(std::move(make_thumbnail)), regions_(new RegionEditor(session, state_)) {
    regions_->hide();
    QCheckBox* only = make_tick(
        {session.view.changed}, {"regions_only", "Regions only", "Ignore the 1D transfer function"},
        [&session] { return session.view.look().transfer.has_regions_only(); },
        [&session](bool ticked) {
            session.view.change_look([&](Look& look) { look.transfer.set_regions_only(ticked); });
            session.project.end_gesture();
        });
    QCheckBox* second = make_tick(
        {}, {"two_dimensions", "2D", "2D transfer function: select by value and gradient, to show boundaries"},
        [this] { return !regions_->isHidden(); }, [this](bool ticked) { regions_->setVisible(ticked); });
    QHBoxLayout* row = row_of({make_presets(), second, only});
    row->setSpacing(8);
    add_point_fields(*row);
    row->addStretch(1);

    auto* editors = new QHBoxLayout;
    editors->addWidget(new TransferEditor(session, state_), 1);
    editors->addWidget(regions_, 1);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 7, 10, 8);
    column->addLayout(row);
    column->addLayout(editors, 1);
    follow(this, {session.preview.outcome_changed, session.view.changed}, [this, only, second] {
        setEnabled(session_.view.selected_voxels().intensity != nullptr);
        // Only the result of the steps has a histogram of gradients.
        second->setEnabled(session_.view.selected_layer() == nullptr);
        if (!second->isEnabled() && second->isChecked()) {
            second->setChecked(false);
            regions_->hide();
        }
        only->setVisible(!session_.view.look().transfer.regions.empty() || only->isChecked());
    });
}

QWidget* LookPanel::make_presets() {
    QPushButton* button = make_menu_button({"presets", "Presets", "Transfer functions to start from"});
    QMenu* menu = button->menu();
    auto* gallery = new QWidget;
    auto* grid = new QGridLayout(gallery);
    const auto add = [&](const QString& name, const QString& title, const std::function<Preset()>& preset) {
        auto* choice = new QToolButton;
        choice->setObjectName(name);
        choice->setText(title);
        choice->setToolTip("Use this transfer function, and its window for the slices");
        choice->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
        choice->setIconSize({thumbnail_side, thumbnail_side});
        choice->setMinimumSize(thumbnail_side + 50, thumbnail_side + 30);
        grid->addWidget(choice, grid->count() / 5, grid->count() % 5);
        connect(choice, &QToolButton::clicked, this, [this, menu, preset] {
            menu->close();
            session_.view.apply_preset(preset());
        });
        connect(menu, &QMenu::aboutToShow, this, [this, choice, preset] {
            View view = session_.view.current();
            view.look = preset().look_for(session_.view.selected_voxels().intensity->histogram);
            choice->setIcon(
                QPixmap::fromImage(make_thumbnail_(view, qRound(1.5 * thumbnail_side * devicePixelRatioF()))));
        });
    };
    add("automatic", "Automatic", [this] {
        return Preset{.look =
                          automatic_look(session_.view.selected_voxels()).coloured(session_.view.look().colour_map)};
    });
    for (const Preset& preset : built_in_presets())
        add(QString::fromStdString(preset.name), QString::fromStdString(preset.title), [&preset] { return preset; });
    auto* holder = new QWidgetAction(menu);
    holder->setDefaultWidget(gallery);
    menu->addAction(holder);
    menu->addSeparator();
    menu->addAction("Import…", [this] {
        ask_for_file(this, "Import a preset of Voxwright, 3D Slicer or ParaView", session_.scan.path().parent_path(),
                     "Presets (*.json *.vp)", [this](const Path& path) { session_.importer.open_preset(path); });
    });
    menu->addAction("Export…", [this] {
        ask_where_to_save(
            this, "Export the preset", beside(session_.scan.path(), "_preset.json"),
            [this](const Path& path) { session_.exporter.export_preset(path); },
            "Voxwright (*.json);;3D Slicer (*.vp)");
    });
    return button;
}

TransferPoint* LookPanel::selected_point(TransferFunction& transfer) const {
    const std::size_t index = state_.point.value_or(SIZE_MAX);
    return index < transfer.points.size() ? &transfer.points[index] : nullptr;
}

TransferRegion* LookPanel::selected_region(TransferFunction& transfer) const {
    const std::size_t index = state_.region.value_or(SIZE_MAX);
    return regions_->isVisible() && index < transfer.regions.size() ? &transfer.regions[index] : nullptr;
}

void LookPanel::add_point_fields(QLayout& row) {
    const auto selected = [this](double TransferPoint::*member, double factor) {
        return [this, member, factor]() -> std::optional<double> {
            TransferFunction transfer = session_.view.look().transfer;
            if (const TransferRegion* region = selected_region(transfer))
                return factor * (TransferPoint{region->values.at(0.5), {}, region->opacity}.*member);
            const TransferPoint* point = selected_point(transfer);
            return point != nullptr ? std::optional(factor * (point->*member)) : std::nullopt;
        };
    };
    const auto set_value = [this](double value) {
        session_.view.change_look([&](Look& look) {
            std::vector<TransferPoint>& points = look.transfer.points;
            if (TransferRegion* region = selected_region(look.transfer)) {
                const ValueRange moved{value - region->values.width() / 2, value + region->values.width() / 2};
                if (moved.width() > 0) region->values = moved;
            } else if (TransferPoint* point = selected_point(look.transfer)) {
                point->value = value;
                const TransferPoint moved = *point;
                std::ranges::stable_sort(points, {}, &TransferPoint::value);
                state_.point = std::ranges::find(points, moved) - points.begin();
            }
        });
    };
    const auto set_opacity = [this](double percent) {
        session_.view.change_look([&](Look& look) {
            const double opacity = std::clamp(percent / 100, 0.0, 1.0);
            if (TransferRegion* region = selected_region(look.transfer)) {
                region->opacity = opacity;
            } else if (TransferPoint* point = selected_point(look.transfer)) {
                point->opacity = opacity;
            }
        });
    };
    row.addWidget(new QLabel("Value"));
    row.addWidget(make_number_field(
        session_, {session_.view.changed, session_.options.changed, state_.selection_changed},
        {"point_value", "", "Of the selected point or region"}, selected(&TransferPoint::value, 1), set_value));
    row.addWidget(new QLabel("Opacity %"));
    row.addWidget(make_number_field(
        session_, {session_.view.changed, session_.options.changed, state_.selection_changed},
        {"point_opacity", "", "Of the selected point or region"}, selected(&TransferPoint::opacity, 100), set_opacity));
}

}  // namespace voxwright
