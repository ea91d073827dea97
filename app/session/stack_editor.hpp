#pragma once

#include "app/session/preview.hpp"
#include "app/session/project_editor.hpp"

namespace voxwright {

/// A volume that a step can take.
struct InputOffer {
    std::string title;
    /// What the step would name it. It is empty for an earlier step that keeps its result under no name yet.
    std::string name;
    /// That step, or 0.
    StepId step = 0;

    bool operator==(const InputOffer&) const = default;
};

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
    /// The scan, the results of the steps before this one, and the layers.
    [[nodiscard]] std::vector<InputOffer> offers_for(StepId id) const;
    void take_input(StepId id, const std::string& parameter, const InputOffer& offer);
    /// Adds the step that turns oblique slices into a volume.
    void add_reslicing(const PlaneAxes& axes, const Vector3& through);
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

/// The name under which an entry keeps its result. It gets one unless it has one that a layer could have.
std::string name_result(Project& project, std::size_t index);

/// How many entries come before the first that turns the intensities of a scan into a mask or labels.
std::size_t entries_before_segmentation(const Project& project, Header header);

}  // namespace voxwright
