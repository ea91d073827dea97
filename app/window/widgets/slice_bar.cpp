#include "app/window/widgets/slice_bar.hpp"

#include <array>

#include <QFrame>
#include <QLabel>
#include <QMenu>

#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "render/content.hpp"

namespace voxwright {

namespace {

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

QWidget* make_layer_box(Session& session) {
    auto* box = new QComboBox;
    box->setObjectName("selected_layer");
    box->setToolTip("The layer that the window and the transfer function belong to");
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMaximumWidth(180);
    QObject::connect(box, &QComboBox::activated, box, [&session, box](int index) {
        session.view.select_layer(index > 0 ? box->itemText(index).toStdString() : "");
    });
    follow(box, {session.project.changed, session.view.changed}, [&session, box, listed = QStringList()]() mutable {
        QStringList names{"Scan"};
        for (const ProjectLayer& layer : session.project.current().layers) names << QString::fromStdString(layer.name);
        if (std::exchange(listed, names) != names) {
            box->clear();
            box->addItems(names);
        }
        const ProjectLayer* selected = session.view.selected_layer();
        box->setCurrentIndex(
            selected != nullptr ? static_cast<int>(selected - session.project.current().layers.data()) + 1 : 0);
        box->setVisible(names.size() > 1);
    });
    return box;
}

QWidget* make_windows(Session& session) {
    QPushButton* button = make_menu_button({"windows", "Window", "Window/level presets for the slices"});
    const auto set = [&session](const ValueRange& window) {
        session.view.change_look([&](Look& look) { look.window = window; });
        session.project.end_gesture();
    };
    QMenu& menu = *button->menu();
    menu.addAction("Automatic", [&session, set] { set(automatic_look(session.view.selected_voxels()).window); });
    menu.addAction("Full range", [&session, set] {
        if (const auto intensity = session.view.selected_voxels().intensity) set(intensity->histogram.range);
    });
    menu.addSeparator();
    for (const SliceWindow& own : ct_windows) {
        menu.addAction(QString("CT %1").arg(QString(own.title).toLower()),
                       [set, own] {
                           set({own.level - own.width / 2, own.level + own.width / 2});
                       })
            ->setObjectName(own.title);
    }
    follow(button, {session.preview.outcome_changed, session.view.changed},
           [&session, button] { button->setEnabled(session.view.selected_voxels().intensity != nullptr); });
    return button;
}

void add_window_fields(Session& session, QLayout& row) {
    const Events events{session.preview.outcome_changed, session.view.changed};
    // A thickness is held in mm, and may be shown in µm.
    const auto factor = [&session] { return unit_factor_of(*session.view.selected_voxels().intensity); };
    const auto rounded = [&session, factor](double value) {
        return session.view.selected_voxels().intensity
                   ? std::optional(factor() * rounded_within(value, session.view.look().window))
                   : std::nullopt;
    };
    row.addWidget(make_windows(session));
    row.addWidget(make_number_field(
        session, events,
        {"window_field", "",
         "The range of values from black to white in the slices. Right-drag a slice sideways to change it."},
        [&session, rounded] { return rounded(session.view.look().window.width()); },
        [&session, factor](double width) {
            if (width > 0)
                session.view.change_look(
                    [&](Look& look) { look.adjust_window(width / factor() / look.window.width(), 0); });
        }));
    row.addWidget(new QLabel("Level"));
    row.addWidget(make_number_field(
        session, events,
        {"level_field", "", "The value that is middle grey in the slices. Right-drag a slice up or down to change it."},
        [&session, rounded] { return rounded(session.view.look().window.at(0.5)); },
        [&session, factor](double level) {
            session.view.change_look(
                [&](Look& look) { look.adjust_window(1, look.window.fraction_of(level / factor()) - 0.5); });
        }));
}

void add_slab_field(Session& session, QLayout& row) {
    auto* slab = new QLabel;
    follow(slab, {session.preview.outcome_changed},
           [&session, slab] { slab->setText(with_unit("MIP slab", session)); });
    row.addWidget(slab);
    row.addWidget(make_number_field(
        session, {session.view.changed},
        {"slab_field", "", "The slices show a maximum intensity projection over this thickness"},
        [&session] { return session.view.current().slab_thickness * shown_unit(session).factor; },
        [&session](double thickness) {
            session.view.change(
                [&](View& view) { view.slab_thickness = std::max(thickness, 0.0) / shown_unit(session).factor; });
        }));
}

void fill_planes_menu(Session& session, QMenu& menu) {
    menu.clear();
    const auto add = [&](const char* name, const QString& title, const std::optional<PlaneAxes>& axes) {
        menu.addAction(title,
                       [&session, axes] {
                           const bool is_own = axes == plane_axes_of(session.preview.grid());
                           session.view.change([&](View& view) { view.set_planes(is_own ? std::nullopt : axes); });
                       })
            ->setObjectName(name);
    };
    add("reset_planes", "Reset to the scan's voxels", std::nullopt);
    if (!session.scan.is_open()) return;
    if (session.preview.grid().oriented) add("patient_planes", "Align to the patient", PlaneAxes(1));
    for (const FusedLayer& layer : session.view.display().content.fused)
        add("layer_planes", "Align to " + QString::fromStdString(layer.name), plane_axes_of(layer.grid));
    menu.addSeparator();
    QAction* reslice = menu.addAction("Reslice along these planes", [&session] {
        const View& view = session.view.current();
        const Grid grid = session.preview.grid();
        session.stack.add_reslicing(view.oblique.value_or(plane_axes_of(grid)), grid.position_of(view.cursor_index()));
    });
    reslice->setObjectName("reslice");
    reslice->setEnabled(session.view.current().oblique.has_value());
}

}  // namespace

QWidget* make_slice_bar(Session& session) {
    auto* bar = new QFrame;
    bar->setObjectName("slice_bar");
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(8, 3, 8, 3);
    row->setSpacing(8);
    row->addWidget(make_layer_box(session));
    add_window_fields(session, *row);
    row->addStretch(1);
    add_slab_field(session, *row);
    QPushButton* planes =
        make_menu_button({"planes", "Planes", "Drag a ring on the crosshair to tilt the slices, or align them here"});
    QObject::connect(planes->menu(), &QMenu::aboutToShow, bar,
                     [&session, planes] { fill_planes_menu(session, *planes->menu()); });
    row->addWidget(planes);
    // The height stays when the box of layers appears.
    bar->setFixedHeight(std::max(bar->sizeHint().height(), planes->sizeHint().height() + 8));
    follow(bar, {session.scan.changed}, [&session, bar] { bar->setVisible(session.scan.is_open()); });
    return bar;
}

}  // namespace voxwright
