#include "app/window/panels/view_panel.hpp"

#include <cmath>
#include <numbers>

#include <QComboBox>
#include <QFormLayout>

#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"

namespace voxwright {

namespace {

constexpr double degrees_per_radian = 180 / std::numbers::pi;

ValueSlider* make_iso_slider(Session& session) {
    const auto set = [&session](std::optional<double> value) {
        if (value && std::abs(*value) < 1e38) session.view.change_look([&](Look& look) { look.iso = value; });
    };
    auto* slider = new ValueSlider(
        "iso", {.on_slide = set, .on_typed = [set](const std::string& text) { set(number_in(text, "")); }});
    slider->setToolTip("The value of the iso-surface. Signed values get one on each side of zero.");
    follow(slider, {session.preview.outcome_changed, session.view.changed}, [&session, slider] {
        const auto intensity = session.view.selected_voxels().intensity;
        const double value = session.view.look().iso_value();
        slider->display(value, QString::number(value, 'g', 6).toStdString(),
                        intensity ? intensity->histogram.range : ValueRange{}, 500);
    });
    return slider;
}

QLayout* make_projection_fields(Session& session) {
    const auto field = [&](const Caption& caption, double ValueRange::*end) {
        const auto range = [&session] {
            const auto intensity = session.view.selected_voxels().intensity;
            return intensity ? session.view.look().projected_range(intensity->histogram) : ValueRange{};
        };
        return make_number_field(
            session, {session.preview.outcome_changed, session.view.changed}, caption,
            [range, end] { return rounded_within(range().*end, range()); },
            [&session, range, end](double value) {
                ValueRange changed = range();
                changed.*end = value;
                if (changed.width() > 0) session.view.change_look([&](Look& look) { look.projection = changed; });
            });
    };
    return row_of({field({"projection_low", "", "The value that is clear"}, &ValueRange::low),
                   field({"projection_high", "", "The value that is brightest"}, &ValueRange::high), nullptr});
}

void add_method(Session& session, QFormLayout& group) {
    auto* mode = new QComboBox;
    mode->setObjectName("mode");
    mode->setToolTip(
        "Slicing and ray casting give the same picture. Automatic uses slicing for shadows and for small pictures.");
    mode->addItems({"Automatic", "Slicing", "Ray casting", "Maximum intensity", "Iso-surface"});
    QObject::connect(mode, &QComboBox::activated, mode, [&session](int index) {
        session.view.change([&](View& view) { view.rendering.mode = Mode(index); });
    });
    QCheckBox* shadows = make_view_tick(session, {"shadows", "Shadows", "Structures cast shadows on those behind them"},
                                        [](View& view) -> bool& { return view.rendering.has_shadows; });
    QCheckBox* occlusion = make_view_tick(
        session, {"occlusion", "Ambient occlusion", "Darken hollows; the effect builds up while the view is still"},
        [](View& view) -> bool& { return view.rendering.has_occlusion; });
    ValueSlider* iso = make_iso_slider(session);
    QLayout* projection = make_projection_fields(session);
    group.addRow(mode);
    group.addRow(shadows);
    group.addRow(occlusion);
    group.addRow("Value", iso);
    group.addRow("Range", projection);
    follow(mode, {session.view.changed}, [=, &session, &group] {
        const Rendering& rendering = session.view.current().rendering;
        const Mode own = rendering.mode;
        mode->setCurrentIndex(static_cast<int>(own));
        group.setRowVisible(shadows, rendering.allows_shadows());
        group.setRowVisible(occlusion, rendering.allows_occlusion());
        group.setRowVisible(iso, own == Mode::iso);
        group.setRowVisible(projection, own == Mode::mip);
    });
}

void add_camera(Session& session, QFormLayout& group) {
    auto* sides = new QHBoxLayout;
    sides->setSpacing(2);
    for (std::size_t side = 0; side < side_names.size(); ++side) {
        const char* name = side_names.at(side).data();
        QPushButton* button = make_button(
            {name, QString(name[0]).toUpper(), QString("Look from the %1 side (Ctrl+%2)").arg(name).arg(side + 1)},
            [&session, side] {
                session.view.change([&](View& view) {
                    view.camera = view.camera.turned_to(session.preview.outcome().layers.grid(), Side(side));
                });
            });
        button->setMinimumWidth(30);
        sides->addWidget(button);
    }
    group.addRow(sides);
    group.addRow(make_view_tick(session,
                                {"parallel", "Parallel projection", "Lengths are then the same at every depth"},
                                [](View& view) -> bool& { return view.camera.is_parallel; }));
    group.addRow(
        "View angle",
        make_slider(
            {session.view.changed},
            {"field_of_view", "", "The field of view. A wide one suits flying through the volume."}, {{10, 110}, "°"},
            [&session] { return 2 * std::atan(session.view.current().camera.half_view) * degrees_per_radian; },
            [&session](double degrees) {
                session.view.change(
                    [&](View& view) { view.camera.set_half_view(std::tan(degrees / degrees_per_radian / 2)); });
            }));
    group.addRow(make_button({"background", "Background…", "The colour behind the volume"}, [&session, sides] {
        ask_for_colour(sides->parentWidget(), session.view.current().rendering.background,
                       [&session](const Colour& colour) {
                           session.view.change([&](View& view) { view.rendering.background = colour; });
                       });
    }));
}

void add_light(Session& session, QFormLayout& group) {
    const auto add = [&](const Caption& caption, const SliderScale& scale, double Light::*member) {
        group.addRow(caption.title, make_view_slider(session, caption, scale, [member](View& view) -> double& {
                         return view.rendering.light.*member;
                     }));
    };
    const SliderScale angle{{-Light::widest_degrees, Light::widest_degrees}, "°"};
    add({"light_azimuth", "Azimuth", "How far right of the camera the light stands"}, angle, &Light::azimuth);
    add({"light_elevation", "Elevation", "How far above the camera the light stands"}, angle, &Light::elevation);
    add({"ambient", "Ambient", "The share of the light that comes from all sides"}, percentage, &Light::ambient);
    add({"gloss", "Specular", "The strength of highlights"}, percentage, &Light::gloss);
}

void add_clipping(Session& session, Tools& tools, QFormLayout& group) {
    group.addRow(make_tick(
        {tools.changed},
        {"clip_handles", "Show handles", "Drag them to crop the volume, and to move and tilt the planes"},
        [&tools] { return tools.shows_clip_handles; },
        [&tools](bool ticked) {
            tools.shows_clip_handles = ticked;
            tools.changed();
        }));
    QPushButton* add =
        make_button({"add_plane", "Add plane", "Add a clipping plane through the crosshair, facing the camera"},
                    [&session, &tools] {
                        tools.shows_clip_handles = true;
                        tools.changed();
                        session.view.change([&](View& view) {
                            view.rendering.clipping.planes.push_back(
                                {session.preview.grid().position_of(view.cursor_index()), view.camera.back});
                        });
                    });
    follow(add, {session.view.changed}, [&session, add] {
        add->setEnabled(session.view.current().rendering.clipping.planes.size() < Clipping::most_planes);
    });
    group.addRow(add);
    group.addRow(make_button({"reset_clipping", "Reset", "Show the whole volume again"},
                             [&session] { session.view.change([](View& view) { view.rendering.clipping = {}; }); }));
}

void add_annotations(Session& session, QFormLayout& group) {
    const auto add = [&](const Caption& caption, bool Annotations::*member) {
        group.addRow(
            make_view_tick(session, caption, [member](View& view) -> bool& { return view.annotations.*member; }));
    };
    add({"marker", "Orientation", "The patient's directions, or X, Y and Z if the file states none"},
        &Annotations::has_marker);
    add({"scale_bar", "Scale bar", "In perspective it holds at the point that the view turns about"},
        &Annotations::has_scale_bar);
    add({"colour_bar", "Colour bar", "The colour of each value"}, &Annotations::has_colour_bar);
    add({"legend", "Legend", "The names and colours of the classes"}, &Annotations::has_legend);
}

}  // namespace

QWidget* make_view_panel(Session& session, Tools& tools) {
    auto* panel = new QWidget;
    auto* row = new QHBoxLayout(panel);
    row->setContentsMargins(12, 8, 12, 6);
    row->setSpacing(18);
    add_method(session, *add_group(*row, "Rendering", 1));
    add_camera(session, *add_group(*row, "Camera", 1));
    add_light(session, *add_group(*row, "Light", 1));
    add_clipping(session, tools, *add_group(*row, "Clipping", 0));
    add_annotations(session, *add_group(*row, "Annotations", 0));
    follow(panel, {session.scan.changed}, [&session, panel] { panel->setEnabled(session.scan.is_open()); });
    return panel;
}

}  // namespace voxwright
