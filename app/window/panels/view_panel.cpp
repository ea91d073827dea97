#include "app/window/panels/view_panel.hpp"

#include <cmath>
#include <numbers>

#include <QComboBox>
#include <QFormLayout>

#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/theme.hpp"

namespace voxwright {

namespace {

constexpr double degrees_per_radian = 180 / std::numbers::pi;

QFormLayout* add_group(QBoxLayout& row, const QString& title, int stretch) {
    auto* group = new QFormLayout;
    group->setVerticalSpacing(4);
    group->addRow(heading(title));
    row.addLayout(group, stretch);
    return group;
}

ValueSlider* make_iso_slider(Document& document) {
    const auto set = [&document](std::optional<double> value) {
        document.change_view([&](View& view) {
            if (value && std::abs(*value) < 1e38) view.look.iso = value;
        });
    };
    auto* slider = new ValueSlider(
        "iso", {.on_slide = set, .on_typed = [set](const std::string& text) { set(number_in(text, "")); }});
    slider->setToolTip("The value of the iso-surface. Signed values get one on each side of zero.");
    document.subscribe([&document, slider] {
        const auto& intensity = document.outcome().layers.intensity;
        const double value = document.view().look.iso_value();
        slider->display(value, QString::number(value, 'g', 6).toStdString(),
                        intensity ? intensity->histogram.range : ValueRange{}, 500);
    });
    return slider;
}

QLayout* make_projection_fields(Document& document) {
    const auto field = [&](const Caption& caption, double ValueRange::*end) {
        const auto range = [&document] {
            const auto& intensity = document.outcome().layers.intensity;
            return intensity ? document.view().look.projected_range(intensity->histogram) : ValueRange{};
        };
        return make_number_field(
            document, caption, [range, end] { return rounded_within(range().*end, range()); },
            [&document, range, end](double value) {
                ValueRange changed = range();
                changed.*end = value;
                if (changed.width() > 0) document.change_view([&](View& view) { view.look.projection = changed; });
            });
    };
    return row_of({field({"projection_low", "", "The value that is clear"}, &ValueRange::low),
                   field({"projection_high", "", "The value that is brightest"}, &ValueRange::high), nullptr});
}

void add_method(Document& document, QFormLayout& group) {
    auto* mode = new QComboBox;
    mode->setObjectName("mode");
    mode->setToolTip("Slicing and ray casting give the same picture; ray casting is quicker");
    mode->addItems({"Slicing", "Ray casting", "Maximum intensity", "Iso-surface"});
    QObject::connect(mode, &QComboBox::activated, mode, [&document](int index) {
        document.change_view([&](View& view) { view.rendering.mode = Mode(index); });
    });
    QCheckBox* shadows =
        make_view_tick(document, {"shadows", "Shadows", "What lies behind others, as seen from the light, is darker"},
                       [](View& view) -> bool& { return view.rendering.has_shadows; });
    QCheckBox* occlusion =
        make_view_tick(document, {"occlusion", "Ambient occlusion", "Hollows grow darker while the view rests"},
                       [](View& view) -> bool& { return view.rendering.has_occlusion; });
    ValueSlider* iso = make_iso_slider(document);
    QLayout* projection = make_projection_fields(document);
    group.addRow(mode);
    group.addRow(shadows);
    group.addRow(occlusion);
    group.addRow("Value", iso);
    group.addRow("Range", projection);
    document.subscribe([=, &document, &group] {
        const Mode own = document.view().rendering.mode;
        mode->setCurrentIndex(static_cast<int>(own));
        group.setRowVisible(shadows, own == Mode::slicing);
        group.setRowVisible(occlusion, own == Mode::raycast || own == Mode::iso);
        group.setRowVisible(iso, own == Mode::iso);
        group.setRowVisible(projection, own == Mode::mip);
    });
}

void add_camera(Document& document, QFormLayout& group) {
    auto* sides = new QHBoxLayout;
    sides->setSpacing(2);
    for (std::size_t side = 0; side < side_names.size(); ++side) {
        const char* name = side_names.at(side).data();
        QPushButton* button = make_button(
            {name, QString(name[0]).toUpper(), QString("Look from the %1 side (Ctrl+%2)").arg(name).arg(side + 1)},
            [&document, side] {
                document.change_view([&](View& view) {
                    view.camera = view.camera.turned_to(document.outcome().layers.grid(), Side(side));
                });
            });
        button->setMinimumWidth(30);
        sides->addWidget(button);
    }
    group.addRow(sides);
    group.addRow(make_view_tick(document,
                                {"parallel", "Parallel projection", "Lengths are then the same at every depth"},
                                [](View& view) -> bool& { return view.camera.is_parallel; }));
    group.addRow("Angle",
                 make_slider(
                     document, {"field_of_view", "", "The field of view. A wide one suits flying through the volume."},
                     {{10, 110}, "°"},
                     [&document] { return 2 * std::atan(document.view().camera.half_view) * degrees_per_radian; },
                     [&document](double degrees) {
                         document.change_view([&](View& view) {
                             view.camera.set_half_view(std::tan(degrees / degrees_per_radian / 2));
                         });
                     }));
    group.addRow(make_button({"background", "Background…", "The colour behind the volume"}, [&document, sides] {
        ask_for_colour(sides->parentWidget(), document.view().rendering.background, [&document](const Colour& colour) {
            document.change_view([&](View& view) { view.rendering.background = colour; });
        });
    }));
}

void add_light(Document& document, QFormLayout& group) {
    const auto add = [&](const Caption& caption, const SliderScale& scale, double Light::*member) {
        group.addRow(caption.title, make_view_slider(document, caption, scale, [member](View& view) -> double& {
                         return view.rendering.light.*member;
                     }));
    };
    const SliderScale angle{{-Light::widest_degrees, Light::widest_degrees}, "°"};
    add({"light_azimuth", "Right", "How far right of the camera the light stands"}, angle, &Light::azimuth);
    add({"light_elevation", "Up", "How far above the camera the light stands"}, angle, &Light::elevation);
    add({"ambient", "Ambient", "The share of the light that comes from all sides"}, percentage, &Light::ambient);
    add({"gloss", "Gloss", "The strength of highlights"}, percentage, &Light::gloss);
}

void add_clipping(Document& document, Tools& tools, QFormLayout& group) {
    group.addRow(make_tick(
        document, {"clip_handles", "Show handles", "Drag them to crop the volume, and to move and tilt the planes"},
        [&tools] { return tools.shows_clip_handles; },
        [&document, &tools](bool ticked) {
            tools.shows_clip_handles = ticked;
            document.notify();
        }));
    QPushButton* add =
        make_button({"add_plane", "Add plane", "Remove all that lies before the crosshair"}, [&document, &tools] {
            tools.shows_clip_handles = true;
            document.change_view([&](View& view) {
                view.rendering.clipping.planes.push_back(
                    {document.grid().position_of(centre_of(view.cursor)), view.camera.back});
            });
        });
    document.subscribe([&document, add] {
        add->setEnabled(document.view().rendering.clipping.planes.size() < Clipping::most_planes);
    });
    group.addRow(add);
    group.addRow(make_button({"reset_clipping", "Reset", "Show the whole volume again"},
                             [&document] { document.change_view([](View& view) { view.rendering.clipping = {}; }); }));
}

void add_annotations(Document& document, QFormLayout& group) {
    const auto add = [&](const Caption& caption, bool Annotations::*member) {
        group.addRow(
            make_view_tick(document, caption, [member](View& view) -> bool& { return view.annotations.*member; }));
    };
    add({"marker", "Orientation", "The patient's directions, or X, Y and Z if the file states none"},
        &Annotations::has_marker);
    add({"scale_bar", "Scale bar", "In perspective it holds at the point that the view turns about"},
        &Annotations::has_scale_bar);
    add({"colour_bar", "Colour bar", "The colour of each value"}, &Annotations::has_colour_bar);
}

}  // namespace

QWidget* make_view_panel(Document& document, Tools& tools) {
    auto* panel = new QWidget;
    auto* row = new QHBoxLayout(panel);
    row->setContentsMargins(12, 8, 12, 6);
    row->setSpacing(18);
    add_method(document, *add_group(*row, "Method", 1));
    add_camera(document, *add_group(*row, "Camera", 1));
    add_light(document, *add_group(*row, "Light", 1));
    add_clipping(document, tools, *add_group(*row, "Clipping", 0));
    add_annotations(document, *add_group(*row, "Show", 0));
    document.subscribe([&document, panel] { panel->setEnabled(document.is_open()); });
    return panel;
}

}  // namespace voxwright
