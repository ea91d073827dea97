#include "app/session/stack_editor.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "app/engine/catalogue.hpp"
#include "app/engine/project/edited_step.hpp"
#include "app/session/step_roles.hpp"
#include "core/error.hpp"
#include "filters/editing/retouch.hpp"

namespace voxwright {

namespace {

/// Removes the entries from `first` on. Those that hold hand edits must not be lost, and are returned switched off.
std::vector<StackEntry> cut_stack(Project& project, std::size_t first) {
    std::vector<StackEntry> edited;
    for (const StackEntry& entry : std::span(project.stack).subspan(first)) {
        if (edits_in(entry).holds_work()) edited.emplace_back(entry).enabled = false;
    }
    project.stack.erase(stack_position(project, first), project.stack.end());
    return edited;
}

}  // namespace

std::size_t entries_before_segmentation(const Project& project, Header header) {
    for (std::size_t i = 0; i < project.stack.size(); ++i) {
        const Step& step = project.stack[i].invocation.step();
        if (step.input_use != InputUse::anything) return i;
        try {
            if (project.stack[i].enabled && step.gives == DataType::volume)
                header = project.stack[i].invocation.plan(header).output;
        } catch (const Error&) {
            return i;
        }
        if (header.kind != Kind::intensity) return i;
    }
    return project.stack.size();
}

void StackEditor::add_step(const Step& step) {
    Invocation invocation = step.edits_layers ? new_edit_step({}) : Invocation(step);
    for (const Parameter& parameter : step.parameters) {
        if (const auto* count = std::get_if<CountType>(&parameter.type); count != nullptr && count->suggested)
            invocation.set(parameter.name, *count->suggested);
        const auto* level = std::get_if<LevelType>(&parameter.type);
        if (level == nullptr || !level->suggested || !scan_.is_open()) continue;
        const Layers& layers = preview_.outcome().layers;
        invocation.set(
            parameter.name,
            layers.labels ? 1 : rounded_within(layers.intensity->histogram.split(), layers.intensity->histogram.range));
    }
    project_.edit([&](Project& project) { project_.insert_after_shown(project, invocation); });
}

void StackEditor::remove_step(std::size_t index) {
    project_.edit([&](Project& project) {
        project.stack.erase(stack_position(project, index));
        if (project.shown > index) --project.shown;
    });
}

void StackEditor::move_step(std::size_t from, std::size_t to) {
    project_.edit([&](Project& project) {
        const StackEntry entry = project.stack.at(from);
        project.stack.erase(stack_position(project, from));
        project.stack.insert(stack_position(project, to), entry);
        project.shown = to + 1;
    });
}

void StackEditor::enable_step(std::size_t index, bool enabled) {
    project_.edit([&](Project& project) { project.stack.at(index).enabled = enabled; });
}

void StackEditor::set_value(StepId id, const std::string& name, Value value) {
    project_.edit(
        [&](Project& project) {
            const auto entry = std::ranges::find(project.stack, id, &StackEntry::id);
            if (entry == project.stack.end()) return;
            entry->invocation.set(name, std::move(value));
            if (entry->invocation.step().parameter(name).made_by != nullptr)
                project.adopt_classes_of(entry->invocation);
        },
        fmt::format("{} of {}", name, id));
}

std::string name_result(Project& project, std::size_t index) {
    Invocation& step = project.stack.at(index).invocation;
    std::string before = text_of(step.value("as"));
    if (is_layer_name(before)) return before;
    std::string name = project.unused_name(before.empty() ? step.step().name : before);
    for (StackEntry& entry : project.stack) rename_volume(entry.invocation, before, name);
    step.set("as", name);
    return name;
}

std::vector<InputOffer> StackEditor::offers_for(StepId id) const {
    const Project& project = project_.current();
    std::vector<InputOffer> offers{{"The scan", original_name}};
    for (std::size_t i = 0; i < project.stack.size() && project.stack[i].id != id; ++i) {
        const StackEntry& entry = project.stack[i];
        if (!entry.enabled || entry.invocation.step().gives != DataType::volume) continue;
        const std::string name = text_of(entry.invocation.value("as"));
        offers.push_back(
            {fmt::format("Step {}: {}", i + 1, name.empty() ? entry.invocation.step().title : name), name, entry.id});
    }
    for (const ProjectLayer& layer : project.layers) {
        if (!layer.is_result()) offers.push_back({"Layer " + layer.name, layer.name});
    }
    return offers;
}

void StackEditor::take_input(StepId id, const std::string& parameter, const InputOffer& offer) {
    project_.edit([&](Project& project) {
        const auto entry = std::ranges::find(project.stack, id, &StackEntry::id);
        const auto giver = std::ranges::find(project.stack, offer.step, &StackEntry::id);
        if (entry == project.stack.end()) return;
        entry->invocation.set(
            parameter, giver != project.stack.end() ? name_result(project, giver - project.stack.begin()) : offer.name);
    });
}

void StackEditor::add_reslicing(const PlaneAxes& axes, const Vector3& through) {
    project_.edit(
        [&](Project& project) { project_.insert_after_shown(project, new_reslice_step(axes[0], axes[1], through)); });
}

void StackEditor::pin_findings(StepId id) {
    project_.edit([&](Project& project) {
        const auto entry = std::ranges::find(project.stack, id, &StackEntry::id);
        if (entry == project.stack.end()) return;
        for (const auto& [name, value] : preview_.chosen_values(*entry)) entry->invocation.set(name, value);
    });
}

std::optional<Kind> StackEditor::chosen_kind() const {
    const std::vector<StackEntry>& stack = project_.current().stack;
    return !stack.empty() && stack.front().enabled ? declared_kind(stack.front().invocation) : std::nullopt;
}

void StackEditor::choose_kind(Kind kind) {
    project_.edit([&](Project& project) {
        if (chosen_kind()) return set_declared_kind(project.stack.front().invocation, kind);
        project.stack.insert(project.stack.begin(), project_.new_entry(treating_as(kind)));
        ++project.shown;
    });
}

void StackEditor::segment_by_recipe(const std::string& name) {
    const auto entries = built_in_recipe(all_steps(), name);
    if (!scan_.is_open() || !entries) return;
    project_.edit([&](Project& project) {
        const std::vector<StackEntry> edited = cut_stack(project, entries_before_segmentation(project, scan_.header()));
        for (const RecipeEntry& entry : *entries) {
            // A filter that the user has set up is not run twice.
            const auto is_same_step = [&](const StackEntry& own) {
                return &own.invocation.step() == &entry.invocation.step();
            };
            if (std::ranges::none_of(project.stack, is_same_step))
                project.stack.push_back(project_.new_entry(entry.invocation));
        }
        project.shown = project.stack.size();
        project.stack.insert(project.stack.end(), edited.begin(), edited.end());
    });
}

void StackEditor::replace_stack(const std::vector<RecipeEntry>& entries) {
    project_.edit([&](Project& project) {
        const std::vector<StackEntry> edited = cut_stack(project, 0);
        for (const RecipeEntry& entry : entries) {
            Invocation invocation = entry.invocation;
            if (applies_edits(invocation)) invocation = with_edits(invocation, edits_in({0, invocation}));
            project.stack.emplace_back(project_.new_entry(invocation)).enabled = entry.enabled;
            project.adopt_classes_of(entry.invocation);
        }
        project.shown = entries.size();
        project.stack.insert(project.stack.end(), edited.begin(), edited.end());
    });
}

}  // namespace voxwright
