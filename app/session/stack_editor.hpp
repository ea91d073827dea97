#pragma once

#include "app/session/preview.hpp"
#include "app/session/project_editor.hpp"

namespace voxwright {

/// Edits the stack of steps.
class StackEditor {
public:
    StackEditor(ProjectEditor& project, const OpenScan& scan, const Preview& preview)
        : project_(project), scan_(scan), preview_(preview) {}

    /// Inserts it after the selected step, and selects it.
    void add_step(const Step& step);
    void remove_step(std::size_t index);
    void move_step(std::size_t from, std::size_t to);
    void enable_step(std::size_t index, bool enabled);
    /// Changes of one parameter are undone together, until the gesture ends.
    void set_value(StepId id, const std::string& name, Value value);
    /// Fixes the parameters that the step chose automatically at those values.
    void pin_findings(StepId id);

    /// The kind of voxels that the first step declares, if it does.
    [[nodiscard]] std::optional<Kind> chosen_kind() const;
    void choose_kind(Kind kind);
    /// Replaces the segmentation by a built-in recipe. The steps before the segmentation stay.
    void segment_by_recipe(const std::string& name);
    void replace_stack(const std::vector<RecipeEntry>& entries);

private:
    ProjectEditor& project_;
    const OpenScan& scan_;
    const Preview& preview_;
};

/// How many entries come before the first that turns the intensities of a scan into a mask or labels.
std::size_t entries_before_segmentation(const Project& project, Header header);

}  // namespace voxwright
