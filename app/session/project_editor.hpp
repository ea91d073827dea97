#pragma once

#include "app/session/history.hpp"
#include "app/session/notices.hpp"
#include "app/session/open_scan.hpp"

namespace voxwright {

/// Holds the project with its history. Every edit goes through it, and can be undone.
class ProjectEditor {
public:
    ProjectEditor(const OpenScan& scan, Notices& notices) : scan_(scan), notices_(notices) {}

    [[nodiscard]] const Project& current() const { return history_.present(); }
    [[nodiscard]] const History& history() const { return history_; }

    /// `change` works on a copy. Edits in a row with the same `gesture` are undone together, until `end_gesture`.
    void edit(const std::function<void(Project&)>& change, std::string gesture = "");
    /// The same for an edit that needs no new preview.
    void restyle(const std::function<void(Project&)>& change, std::string gesture = "");
    void end_gesture() { history_.end_gesture(); }
    /// Selects the step after so many entries of the stack. This is not an edit.
    void show(std::size_t entries);
    /// Nor is this.
    void show_time(std::int64_t time);
    [[nodiscard]] std::int64_t times() const { return times_of(current(), scan_.source().times); }
    /// Keeps the measurements, and those that undo brings back, on their voxels when the views get another voxel size.
    void carry_measurements(const Grid& from, const Grid& to);
    /// Changes the project and all that undo and redo bring back alike. This is not an edit.
    void amend(const std::function<void(Project&)>& change);
    void undo();
    void redo();

    /// For use within an edit. Both give the step a new id; the second also selects it.
    StackEntry new_entry(const Invocation& invocation) { return {++last_id_, invocation}; }
    void insert_after_shown(Project& project, const Invocation& invocation);

    /// Edits would be lost with a scan that is being replaced, so they are refused while any such lock lives. Any
    /// thread may release it.
    [[nodiscard]] std::shared_ptr<void> lock_edits();
    /// Starts a new history. Emits nothing.
    void reset(Project project);

    /// Also after a refused edit, so that controls return to the true value.
    Event<> changed;
    /// The preview is out of date. It comes before `changed`.
    Event<> invalidated;

private:
    void announce();

    const OpenScan& scan_;
    Notices& notices_;
    History history_;
    StepId last_id_ = 0;
    std::weak_ptr<void> lock_;
};

/// An iterator into the project's stack.
inline auto stack_position(Project& project, std::size_t index) {
    return project.stack.begin() + static_cast<std::ptrdiff_t>(index);
}

}  // namespace voxwright
