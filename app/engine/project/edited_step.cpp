#include "app/engine/project/edited_step.hpp"

#include "filters/editing/retouch.hpp"

namespace voxwright {

namespace {

/// Such steps set the grid and the sample, which fixed labels take from their input.
bool shapes_the_grid(const Step& step) {
    return step.group == "Volume" && step.on_labels.effect == Effect::keeps_kind;
}

}  // namespace

std::size_t entries_to_shown_volume(const Project& project) {
    std::size_t count = project.shown;
    const auto gives_volume = [](const StackEntry& entry) {
        return entry.enabled && entry.invocation.step().gives == DataType::volume;
    };
    while (count > 0 && !gives_volume(project.stack[count - 1])) --count;
    return count;
}

std::optional<std::size_t> shown_edit_step(const Project& project) {
    const std::size_t count = entries_to_shown_volume(project);
    return count > 0 && applies_edits(project.stack[count - 1].invocation) ? std::optional(count - 1) : std::nullopt;
}

std::optional<std::size_t> edit_target(const Project& project) {
    if (const auto shown = shown_edit_step(project)) return shown;
    const std::size_t next = entries_to_shown_volume(project);
    const bool takes_edits =
        next < project.stack.size() && project.stack[next].enabled && applies_edits(project.stack[next].invocation);
    return takes_edits ? std::optional(next) : std::nullopt;
}

bool bypass_to_fixed_labels(Project& project, std::size_t failing, std::int64_t time) {
    for (std::size_t fixed = failing + 1; fixed < project.shown; ++fixed) {
        if (!project.stack[fixed].enabled || !edits_in(project.stack[fixed]).at(time).is_fixed()) continue;
        project.stack[failing].enabled = false;
        for (std::size_t i = failing + 1; i < fixed; ++i)
            project.stack[i].enabled &= shapes_the_grid(project.stack[i].invocation.step());
        return true;
    }
    return false;
}

std::optional<std::size_t> later_fixed_step(const Project& project, std::int64_t times) {
    if (project.selected() == nullptr || shapes_the_grid(project.selected()->invocation.step())) return std::nullopt;
    for (std::size_t index = project.shown; index < project.stack.size(); ++index) {
        const StackEntry& entry = project.stack[index];
        if (entry.enabled && edits_in(entry).at(project.edited_time(times)).is_fixed()) return index;
    }
    return std::nullopt;
}

HandEdits edits_in(const StackEntry& entry) {
    const auto edits = edits_of(entry.invocation);
    return edits ? *edits : HandEdits{};
}

void change_edits(StackEntry& entry, const std::function<void(HandEdits&)>& change) {
    const HandEdits before = edits_in(entry);
    HandEdits edits = before;
    change(edits);
    if (edits != before) entry.invocation = with_edits(entry.invocation, std::move(edits));
}

void append_edit(HandEdits& edits, std::int64_t time, const Edit& edit) {
    EditList& list = edits.frames[time].edits;
    list = list.with(edit);
}

}  // namespace voxwright
