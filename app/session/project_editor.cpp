#include "app/session/project_editor.hpp"

#include <algorithm>

namespace voxwright {

void ProjectEditor::edit(const std::function<void(Project&)>& change, std::string gesture) {
    Project edited = current();
    change(edited);
    if (!scan_.is_open() || edited == current()) return;
    if (!lock_.expired()) {
        notices_.warn("Nothing can be changed while a scan opens; Escape cancels that.");
        return changed();
    }
    history_.record(std::move(edited), std::move(gesture));
    announce();
}

void ProjectEditor::restyle(const std::function<void(Project&)>& change, std::string gesture) {
    Project edited = current();
    change(edited);
    history_.record(std::move(edited), std::move(gesture));
    changed();
}

void ProjectEditor::show_time(std::int64_t time) {
    time = std::clamp<std::int64_t>(time, 0, times() - 1);
    if (time == current().time) return;
    history_.show_time(time, current().follows_time(scan_.source().times) ? current().painted_time : time);
    announce();
}

void ProjectEditor::show(std::size_t entries) {
    if (entries == current().shown || entries > current().stack.size()) return;
    history_.show(entries);
    announce();
}

void ProjectEditor::carry_measurements(const Grid& from, const Grid& to) {
    history_.amend([&](Project& project) { carry_over(project.measurements, from, to); });
    if (!current().measurements.empty()) announce();
}

void ProjectEditor::amend(const std::function<void(Project&)>& change) {
    history_.amend(change);
    announce();
}

void ProjectEditor::undo() {
    history_.undo();
    announce();
}

void ProjectEditor::redo() {
    history_.redo();
    announce();
}

void ProjectEditor::insert_after_shown(Project& project, const Invocation& invocation) {
    project.stack.insert(stack_position(project, project.shown), new_entry(invocation));
    ++project.shown;
}

std::shared_ptr<void> ProjectEditor::lock_edits() {
    std::shared_ptr<void> lock = lock_.lock();
    if (!lock) lock_ = lock = std::make_shared<bool>();
    return lock;
}

void ProjectEditor::reset(Project project) {
    for (const StackEntry& entry : project.stack) last_id_ = std::max(last_id_, entry.id);
    history_ = History(std::move(project));
}

void ProjectEditor::announce() {
    invalidated();
    changed();
}

}  // namespace voxwright
