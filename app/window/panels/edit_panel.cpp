#include "app/window/panels/edit_panel.hpp"

#include <QGridLayout>

#include "app/window/viewport/edit_gestures.hpp"
#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/hand_tools.hpp"
#include "app/window/widgets/segment_choice.hpp"
#include "app/window/widgets/theme.hpp"
#include "filters/measure/measure.hpp"

namespace voxwright {

namespace {

template <typename Use>
QComboBox* make_use_choice(Tools& tools, const Caption& caption, const QStringList& titles, Use& use) {
    return make_choice(
        {tools.changed}, caption, titles, [&use] { return static_cast<int>(use); },
        [&tools, &use](int index) {
            use = Use(index);
            tools.changed();
        });
}

QCheckBox* make_tool_tick(Tools& tools, const Caption& caption, bool& member) {
    return make_tick(
        {tools.changed}, caption, [&member] { return member; },
        [&tools, &member](bool ticked) {
            member = ticked;
            tools.changed();
        });
}

}  // namespace

EditPanel::EditPanel(Session& session, Tools& tools, QWidget& shortcut_owner) : session_(session), tools_(tools) {
    follow(this, {session.preview.outcome_changed}, [this] { suit_scan(); });
    setObjectName("edit_panel");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 7, 10, 4);

    const auto add_column = [row](const QString& title, int stretch) -> QFormLayout& {
        if (row->count() > 0) row->addSpacing(12);
        return *add_group(*row, title, stretch);
    };
    QFormLayout& tool_group = add_column("Tools", 4);
    add_tools(tool_group, shortcut_owner);
    add_tool_options(tool_group);
    add_rules(add_column("Masking", 3));
    QFormLayout& whole = add_column("Selected segment", 4);
    add_operations(whole);
    add_filling(whole);
    add_booleans(whole);

    QFormLayout& result = add_column("Result", 0);
    result.addRow(make_tick(
        {session.project.changed, session.preview.outcome_changed},
        {"follow_steps", "Follow the steps",
         "Apply the edits to whatever the earlier steps give. Otherwise the labels stay as the first edit found them."},
        [&session] { return session.edits.current().follows_steps; },
        [&session](bool follows) { session.edits.follow_steps(follows); }));
    result.addRow(make_button({"preview_surfaces", "Preview surfaces",
                               "Add the step that makes surfaces, with their smoothing and number of triangles"},
                              [&session] {
                                  if (session.project.current().shown_type() != DataType::surfaces)
                                      session.stack.add_step(mesh_step);
                              }));
}

void EditPanel::suit_scan() {
    const auto& intensity = session_.preview.outcome().layers.intensity;
    if (!session_.scan.is_open()) return;
    const double voxel = glm::compMax(session_.preview.grid().spacing);
    const bool is_new_scan = std::exchange(suited_scan_, session_.scan.volume().get()) != suited_scan_;
    if (std::exchange(suited_voxel_, voxel) == voxel && !is_new_scan) return;
    tools_.distance = rounded_within(voxel, {0, voxel});
    if (!is_new_scan) return tools_.changed();
    tools_.particle = 0;
    if (intensity) {
        const Histogram& histogram = intensity->histogram;
        intensities_ = {rounded_within(histogram.split(), histogram.range), histogram.range.high};
        const ValueRange window = session_.view.current().look.window;
        tools_.tolerance = rounded_within(window.width() / 10, window);
    }
    tools_.changed();
}

void EditPanel::add_tools(QFormLayout& group, QWidget& shortcut_owner) {
    auto* grid = new QGridLayout;
    grid->setSpacing(2);
    for (const HandTool& own : hand_tools) {
        add_shortcut(&shortcut_owner, own.key, own.title,
                     [this, &own] { choose_hand_tool(session_, tools_, own.tool); });
        const int index = grid->count();
        grid->addWidget(make_tool_button(session_, tools_, own.tool), index / 4, index % 4);
    }
    group.addRow(grid);
}

void EditPanel::add_tool_options(QFormLayout& group) {
    auto* tolerance = new QLabel("Tolerance");
    const std::vector<std::pair<Tool, QWidget*>> options{
        {Tool::fill, tolerance},
        {Tool::fill,
         make_number_field(
             session_, {tools_.changed}, {"tolerance", "", "How far a value may differ from the one that is clicked"},
             [this] { return tools_.tolerance; },
             [this](double value) {
                 tools_.tolerance = std::abs(value);
                 tools_.changed();
             })},
        {Tool::fill, make_tool_tick(tools_, {"fill_in_3d", "3D", "Let the fill leave its slice"}, tools_.fills_in_3d)},
        {Tool::scissors,
         make_use_choice(tools_, {"scissors_use", "", "What the scissors do"},
                         {"Erase inside", "Erase outside", "Move to the selected segment"}, tools_.scissors)},
        {Tool::scissors,
         make_tool_tick(tools_, {"one_slice", "One slice", "Otherwise the scissors cut through all slices"},
                        tools_.cuts_one_slice)},
        {Tool::islands, make_use_choice(tools_, {"island_use", "", "What a click on an island does"},
                                        {"Keep only this island", "Remove this island", "Move to the selected segment"},
                                        tools_.island)}};
    auto* row = new QHBoxLayout;
    for (const auto& option : options) row->addWidget(option.second);
    QLabel* use = plain_label("hint");
    group.addRow(row);
    group.addRow(use);
    follow(use, {tools_.changed}, [this, options, use] {
        for (const auto& [tool, widget] : options) widget->setVisible(tool == tools_.tool);
        use->setText(tools_.edits() ? use_of(tools_.tool) : "The brush and the eraser are in the side panel.");
    });
}

void EditPanel::add_rules(QFormLayout& group) {
    SegmentEditor& edits = session_.edits;
    const Events events{edits.rules_changed, tools_.changed};
    const auto limit = [this](bool limits) {
        session_.edits.change_rules(
            [&](EditRules& rules) { rules.intensities = limits ? std::optional(intensities_) : std::nullopt; });
    };
    const auto make_end = [&](const Caption& caption, double& end) {
        return make_number_field(
            session_, events, caption, [&end] { return end; },
            [&end, limit](double value) {
                end = value;
                limit(true);
            });
    };
    group.addRow(
        make_tick(
            events, {"limit_intensities", "Intensities", "Change only voxels whose intensities lie in this range"},
            [&edits] { return edits.rules().intensities.has_value(); }, limit),
        row_of({make_end({"lowest_intensity", "", "The lowest intensity"}, intensities_.low),
                make_end({"highest_intensity", "", "The highest intensity"}, intensities_.high)}));

    using Place = EditRules::Place;
    group.addRow("Editable area",
                 new SegmentChoice(
                     session_, {"edit_place", "", "Where the tools may act"},
                     {"Anywhere", "Inside any segment", "Outside all segments"}, "Inside ",
                     [&edits] {
                         const EditRules& rules = edits.rules();
                         return rules.place == Place::inside_one ? std::int64_t{rules.inside}
                                                                 : -static_cast<std::int64_t>(rules.place);
                     },
                     [&edits](std::int64_t value) {
                         edits.change_rules([&](EditRules& rules) {
                             rules.place = value > 0 ? Place::inside_one : Place(-value);
                             rules.inside = static_cast<std::uint32_t>(std::max<std::int64_t>(value, 0));
                         });
                     }));
    group.addRow(
        "Overlap",
        make_choice(
            events, {"edit_overlap", "", "What adding to a segment does to the others"},
            {"Overwrite others", "Allow overlap"}, [&edits] { return edits.rules().overlaps ? 1 : 0; },
            [&edits](int index) { edits.change_rules([&](EditRules& rules) { rules.overlaps = index == 1; }); }));
    group.addRow(make_tool_tick(
        tools_,
        {"only_chosen", "Change only the selected segment",
         "Otherwise erasing, the scissors and smoothing change all segments that are visible and not locked"},
        tools_.changes_only_chosen));
}

QWidget* EditPanel::make_operation(const char* name, const QString& title, const QString& tip,
                                   const std::function<Edit()>& edit) {
    return make_button({name, title, tip}, [this, edit] {
        Edit own = edit();
        if (own.action != Edit::Action::smooth || tools_.changes_only_chosen) {
            own.label = chosen_segment(session_, tools_);
            if (own.label == 0) return;
        }
        session_.edits.apply(own);
    });
}

void EditPanel::add_operations(QFormLayout& group) {
    using Part = shape::Zone::Part;
    auto* title = new QLabel;
    follow(title, {session_.preview.outcome_changed},
           [this, title] { title->setText(with_unit("Distance", session_)); });
    group.addRow(
        title, row_of({make_number_field(
                           session_, {tools_.changed},
                           {"edit_distance", "", "The margin, the thickness of the shell, and the sigma of smoothing"},
                           [this] { return tools_.distance * shown_unit(session_).factor; },
                           [this](double value) {
                               tools_.distance = std::min(std::abs(value), 1e9) / shown_unit(session_).factor;
                               tools_.changed();
                           }),
                       make_operation(
                           "fill_all", "Fill editable area",
                           "Add every voxel that the masking allows; with a range of intensities, that is a threshold",
                           [] { return Edit{}; })}));
    const auto zone = [this](Part part) {
        return [this, part] {
            return Edit{shape::Zone{part, tools_.distance},
                        part == Part::margin ? Edit::Action::add : Edit::Action::erase};
        };
    };
    group.addRow(
        row_of({make_operation("grow", "Grow", "Add a margin of that distance", zone(Part::margin)),
                make_operation("shrink", "Shrink", "Take off a rim of that distance", zone(Part::rim)),
                make_operation("hollow", "Hollow", "Leave a shell of that thickness", zone(Part::core)),
                make_operation("smooth_all", "Smoothing",
                               "Smooth all segments jointly, or only the selected one, as set under Masking",
                               [this] { return Edit{.action = Edit::Action::smooth, .sigma = tools_.distance}; })}));
}

Edit EditPanel::filling() const {
    if (filled_plane_ == 0) return {.shape = shape::Gaps{}, .label = tools_.label};
    return {.shape = shape::Gaps{SliceAxes(session_.preview.outcome().layers.grid(), Plane(filled_plane_ - 1)).through},
            .label = tools_.label};
}

void EditPanel::add_filling(QFormLayout& group) {
    const auto show = [this](bool shows) { session_.edits.preview(shows ? std::optional(filling()) : std::nullopt); };
    QComboBox* planes = make_choice(
        {}, {"filled_slices", "", "The slices that the segment is drawn in"},
        {"Any direction", "Axial", "Coronal", "Sagittal"}, [this] { return filled_plane_; },
        [this](int index) {
            filled_plane_ = index;
            tools_.changed();
        });
    QCheckBox* preview = make_tick(
        {session_.options.changed}, {"preview_filling", "Preview", "Show the filling while you draw further slices"},
        [this] { return session_.options.draft() != nullptr; }, show);
    follow(preview, {tools_.changed, session_.edits.rules_changed}, [this] {
        if (!session_.options.draft()) return;
        // The preview stays with its segment, so that choosing another does not seem to lose the filling.
        Edit edit = filling();
        edit.label = session_.options.draft()->label;
        session_.edits.preview(session_.edits.is_editing() ? std::optional(edit) : std::nullopt);
    });
    group.addRow(row_of(
        {make_operation("fill_between", "Fill between", "Interpolate the segment between the slices that hold it",
                        [this, show] {
                            show(false);
                            return filling();
                        }),
         planes, preview}));
}

void EditPanel::add_booleans(QFormLayout& group) {
    auto* other = new SegmentChoice(
        session_, {"other_segment", "", "The second segment"}, {"Second segment…"}, "",
        [this] { return std::int64_t{other_segment_}; },
        [this](std::int64_t label) { other_segment_ = static_cast<std::uint32_t>(label); });
    const auto make = [this](const Caption& caption, const std::function<void()>& act) {
        return make_button(caption, [this, act] {
            if (other_segment_ == 0 || other_segment_ == tools_.label)
                return session_.notices.warn("Choose a second segment first.");
            act();
        });
    };
    const auto with_other = [this](Edit::Action action, bool is_outside) {
        return [=, this] {
            session_.edits.apply(
                {shape::Segment{other_segment_}, action, tools_.label, is_outside, 0, {.overlaps = true}});
        };
    };
    group.addRow(row_of({other, make({"absorb", "Merge segments",
                                      "Move all of the second segment into the selected one, and delete it"},
                                     [this] { session_.segments.merge(other_segment_, tools_.label); })}));
    group.addRow(row_of({make({"union", "Union", "Add the second segment's voxels, which then lie in both"},
                              with_other(Edit::Action::add, false)),
                         make({"difference", "Difference", "Erase what lies in the second segment"},
                              with_other(Edit::Action::erase, false)),
                         make({"intersection", "Intersection", "Keep only what lies in the second segment"},
                              with_other(Edit::Action::erase, true))}));
}

}  // namespace voxwright
