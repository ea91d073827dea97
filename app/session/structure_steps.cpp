#include "app/session/structure_steps.hpp"

#include "app/engine/structure.hpp"
#include "filters/morphometry/morphometry.hpp"

namespace voxwright {

namespace {

bool maps_phase(const Step& step) {
    return step.input_use == InputUse::phases && step.gives == DataType::volume;
}

/// The index of the step that measures, which is added if there is none.
std::size_t ensure_structure_entry(Session& session, Project& project) {
    if (const std::optional<std::size_t> index = structure_entry(project)) return *index;
    // A map is no segmentation, so the phases are those before it.
    const bool shows_map = shown_phase_map(project) != nullptr;
    const std::size_t index = project.shown - (shows_map ? 1 : 0);
    project.stack.insert(stack_position(project, index), session.project.new_entry(Invocation(morphometry_step)));
    if (shows_map) ++project.shown;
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

void show_phase_map(Session& session, const Step* step, std::uint32_t label) {
    session.project.edit([&](Project& project) {
        const std::size_t next = ensure_structure_entry(session, project) + 1;
        // A map that later steps follow is the user's own.
        if (next + 1 == project.stack.size() && maps_phase(project.stack.back().invocation.step()) &&
            project.stack.back().invocation.find<std::string>("as") == nullptr)
            project.stack.pop_back();
        project.shown = next - 1;
        if (step == nullptr) return;
        Invocation map(*step);
        map.set("label", static_cast<double>(label));
        for (const Parameter& parameter : step->parameters) {
            if (parameter.name == "parts") map.set(parameter.name, "true");
        }
        project.stack.insert(stack_position(project, next), session.project.new_entry(map));
        project.shown = next + 1;
    });
    session.view.change([&](View& view) {
        view.annotations.has_colour_bar = step != nullptr && step->on_masks.effect == Effect::gives_intensities;
        view.annotations.has_legend = step != nullptr && !view.annotations.has_colour_bar;
    });
}

}  // namespace voxwright
