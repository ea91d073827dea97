#include "app/session/structure_steps.hpp"

#include "app/engine/structure.hpp"
#include "filters/morphometry/morphometry.hpp"

namespace voxwright {

namespace {

/// A map that is kept under a name serves something else.
bool ends_in_phase_map(const Project& project) {
    return !project.stack.empty() && maps_phase(project.stack.back().invocation.step()) &&
           project.stack.back().invocation.find<std::string>("as") == nullptr;
}

/// The index of the step that measures. If there is none, it is added after all steps but a map.
std::size_t ensure_structure_entry(Session& session, Project& project) {
    if (const std::optional<std::size_t> index = structure_entry(project)) return *index;
    const std::size_t index = project.stack.size() - (ends_in_phase_map(project) ? 1 : 0);
    project.stack.insert(stack_position(project, index), session.project.new_entry(Invocation(morphometry_step)));
    if (project.shown > index) ++project.shown;
    return index;
}

}  // namespace

Invocation structure_settings(const Project& project) {
    const std::optional<std::size_t> index = structure_entry(project);
    return index ? project.stack[*index].invocation : Invocation(morphometry_step);
}

void set_structure_value(Session& session, const std::string& name, const Value& value) {
    session.project.edit([&](Project& project) {
        const std::size_t index = ensure_structure_entry(session, project);
        project.stack[index].invocation.set(name, value);
    });
}

const Invocation* shown_phase_map(const Project& project) {
    const StackEntry* entry = project.selected();
    return entry != nullptr && entry->enabled && maps_phase(entry->invocation.step()) ? &entry->invocation : nullptr;
}

void show_phase_map(Session& session, const std::optional<Invocation>& map) {
    session.project.edit([&](Project& project) {
        const std::size_t measuring = ensure_structure_entry(session, project);
        const bool has_map = ends_in_phase_map(project);
        if (has_map && map && &project.stack.back().invocation.step() == &map->step()) {
            // Its other settings stay.
            project.stack.back().invocation.set("label", map->value("label"));
            project.stack.back().enabled = true;
        } else {
            if (has_map) project.stack.pop_back();
            if (map) project.stack.push_back(session.project.new_entry(*map));
        }
        project.shown = map ? project.stack.size() : measuring;
    });
    session.view.change([&](View& view) {
        view.annotations.has_colour_bar = map && map->step().on_masks.effect == Effect::gives_intensities;
        view.annotations.has_legend = map && !view.annotations.has_colour_bar;
        // Small pores and thin curves would vanish in the haze of the scan.
        view.scan_opacity = View{}.scan_opacity / (map ? 5 : 1);
    });
}

}  // namespace voxwright
