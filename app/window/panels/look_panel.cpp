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

struct SliceWindow {
    const char* title;
    double width, level;
};

constexpr std::array<SliceWindow, 7> ct_windows{{{"Brain", 80, 40},
                                                 {"Liver", 150, 60},
                                                 {"Soft tissue", 400, 40},
                                                 {"Vessels", 700, 200},
                                                 {"Lung", 1500, -600},
                                                 {"Bone", 1800, 400},
                                                 {"Temporal bone", 4000, 700}}};

QPushButton* menu_button(const Caption& caption) {
    QPushButton* button = make_button(caption, [] {});
    button->setIcon(icon(Symbol::down));
    button->setMenu(new QMenu(button));
    return button;
}

}  // namespace

LookPanel::LookPanel(Session& session, ThumbnailMaker make_thumbnail)
    : session_(session), make_thumbnail_(std::move(make_thumbnail)), regions_(new RegionEditor(session, state_)) {
    regions_->hide();
    QCheckBox* only = make_tick(
        {session.view.changed}, {"regions_only", "Regions only", "Leave out what the points give"},
        [&session] { return session.view.current().look.transfer.has_regions_only(); },
        [&session](bool ticked) {
            session.view.change([&](View& view) { view.look.transfer.set_regions_only(ticked); });
            session.project.end_gesture();
        });
    QCheckBox* second = make_tick(
        {}, {"two_dimensions", "2D", "Also pick by the gradient, to tell boundaries from the insides"},
        [this] { return !regions_->isHidden(); }, [this](bool ticked) { regions_->setVisible(ticked); });
    QHBoxLayout* row = row_of({make_presets(), second, only});
    row->setSpacing(8);
    add_point_fields(*row);
    row->addStretch(1);
    add_window_fields(*row);
    auto* editors = new QHBoxLayout;
    editors->addWidget(new TransferEditor(session, state_), 1);
    editors->addWidget(regions_, 1);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 7, 10, 8);
    column->addLayout(row);
    column->addLayout(editors, 1);
    follow(this, {session.preview.outcome_changed, session.view.changed}, [this, only] {
        setEnabled(session_.preview.outcome().layers.intensity != nullptr);
        only->setVisible(!session_.view.current().look.transfer.regions.empty() || only->isChecked());
    });
}

QWidget* LookPanel::make_presets() {
    QPushButton* button = menu_button({"presets", "Presets", "Transfer functions to start from"});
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
            view.look = preset().look_for(session_.preview.outcome().layers.intensity->histogram);
            choice->setIcon(
                QPixmap::fromImage(make_thumbnail_(view, qRound(1.5 * thumbnail_side * devicePixelRatioF()))));
        });
    };
    add("automatic", "Automatic", [this] { return Preset{.look = automatic_look(session_.preview.outcome().layers)}; });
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

QWidget* LookPanel::make_windows() {
    QPushButton* button = menu_button({"windows", "Window", "Usual windows for the slices"});
    const auto set = [this](const ValueRange& window) {
        session_.view.change([&](View& view) { view.look.window = window; });
    };
    button->menu()->addAction("Automatic",
                              [this, set] { set(automatic_look(session_.preview.outcome().layers).window); });
    button->menu()->addAction("Full range",
                              [this, set] { set(session_.preview.outcome().layers.intensity->histogram.range); });
    button->menu()->addSeparator();
    for (const SliceWindow& own : ct_windows) {
        button->menu()
            ->addAction(QString("CT %1").arg(QString(own.title).toLower()),
                        [set, own] {
                            set({own.level - own.width / 2, own.level + own.width / 2});
                        })
            ->setObjectName(own.title);
    }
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
            TransferFunction transfer = session_.view.current().look.transfer;
            if (const TransferRegion* region = selected_region(transfer))
                return factor * (TransferPoint{region->values.at(0.5), {}, region->opacity}.*member);
            const TransferPoint* point = selected_point(transfer);
            return point != nullptr ? std::optional(factor * (point->*member)) : std::nullopt;
        };
    };
    const auto set_value = [this](double value) {
        session_.view.change([&](View& view) {
            std::vector<TransferPoint>& points = view.look.transfer.points;
            if (TransferRegion* region = selected_region(view.look.transfer)) {
                const ValueRange moved{value - region->values.width() / 2, value + region->values.width() / 2};
                if (moved.width() > 0) region->values = moved;
            } else if (TransferPoint* point = selected_point(view.look.transfer)) {
                point->value = value;
                const TransferPoint moved = *point;
                std::ranges::stable_sort(points, {}, &TransferPoint::value);
                state_.point = std::ranges::find(points, moved) - points.begin();
            }
        });
    };
    const auto set_opacity = [this](double percent) {
        session_.view.change([&](View& view) {
            const double opacity = std::clamp(percent / 100, 0.0, 1.0);
            if (TransferRegion* region = selected_region(view.look.transfer)) {
                region->opacity = opacity;
            } else if (TransferPoint* point = selected_point(view.look.transfer)) {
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

void LookPanel::add_window_fields(QLayout& row) {
    const auto rounded = [this](double value) {
        return session_.preview.outcome().layers.intensity
                   ? std::optional(rounded_within(value, session_.view.current().look.window))
                   : std::nullopt;
    };
    row.addWidget(make_windows());
    row.addWidget(make_number_field(
        session_, {session_.preview.outcome_changed, session_.view.changed},
        {"window_field", "",
         "The range of values from black to white in the slices. Right-drag a slice sideways to change it."},
        [this, rounded] { return rounded(session_.view.current().look.window.width()); },
        [this](double width) {
            session_.view.change([&](View& view) {
                if (width > 0) view.adjust_window(width / view.look.window.width(), 0);
            });
        }));
    row.addWidget(new QLabel("Level"));
    row.addWidget(make_number_field(
        session_, {session_.preview.outcome_changed, session_.view.changed},
        {"level_field", "", "The value that is middle grey in the slices. Right-drag a slice up or down to change it."},
        [this, rounded] { return rounded(session_.view.current().look.window.at(0.5)); },
        [this](double level) {
            session_.view.change([&](View& view) { view.adjust_window(1, view.look.window.fraction_of(level) - 0.5); });
        }));
    auto* slab = new QLabel;
    follow(slab, {session_.preview.outcome_changed}, [this, slab] {
        slab->setText(session_.scan.is_open() && !session_.preview.grid().physical ? "Slab, voxels" : "Slab, mm");
    });
    row.addWidget(slab);
    row.addWidget(make_number_field(
        session_, {session_.view.changed},
        {"slab_field", "", "The slices show the largest value within a slab so thick"},
        [this] { return session_.view.current().slab_thickness; },
        [this](double thickness) {
            session_.view.change([&](View& view) { view.slab_thickness = std::max(thickness, 0.0); });
        }));
}

}  // namespace voxwright
