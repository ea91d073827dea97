#pragma once

#include <functional>

#include "app/engine/project/project.hpp"

namespace voxwright {

/// The present `Project`, and those before and after it.
class History {
public:
    History() = default;
    explicit History(Project project) : present_(std::move(project)) {}

    [[nodiscard]] const Project& present() const { return present_; }
    [[nodiscard]] bool can_undo() const { return !past_.empty(); }
    [[nodiscard]] bool can_redo() const { return !future_.empty(); }

    /// Edits in a row that name the same `gesture`, such as one drag of a slider, are undone as one.
    void record(Project project, std::string gesture = "");
    void end_gesture() { gesture_.clear(); }
    /// Selecting another step or time point is not an edit, so it adds no snapshot.
    void show(std::size_t shown) { present_.shown = shown; }
    void show_time(std::int64_t time, std::int64_t painted_time) {
        present_.time = time;
        present_.painted_time = painted_time;
    }
    /// Changes every snapshot alike, which is no edit either.
    void amend(const std::function<void(Project&)>& change);
    void undo() { travel(past_, future_); }
    void redo() { travel(future_, past_); }

private:
    void travel(std::vector<Project>& from, std::vector<Project>& to);

    std::vector<Project> past_;
    Project present_;
    std::vector<Project> future_;
    std::string gesture_;
};

}  // namespace voxwright
