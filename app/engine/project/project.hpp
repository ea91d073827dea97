#pragma once

#include "app/engine/project/keyframes.hpp"
#include "app/engine/project/project_layer.hpp"
#include "app/engine/project/strokes.hpp"
#include "classify/model/model.hpp"
#include "core/pipeline/recipe_file.hpp"
#include "core/pipeline/step.hpp"
#include "filters/editing/segmentation.hpp"
#include "render/measurement.hpp"

namespace voxwright {

/// Stays with a step when the stack is reordered. 0 stands for the original volume.
using StepId = int;

struct StackEntry {
    StepId id = 0;
    Invocation invocation;
    bool enabled = true;

    bool operator==(const StackEntry&) const = default;
};

/// Class 1 begins as the background.
LabelName usual_class(std::uint32_t label);

/// A model from a scene, and what it was trained from. While that stays, the labels are those that the scene was saved
/// with, whichever version trained it.
struct KeptModel {
    Model model;
    Strokes strokes;
    std::uint32_t background = 0;
    Recipe before;
    /// The step that learned it; none while no step learns.
    std::optional<Invocation> learner;
    /// Those that these steps take, without their styles.
    std::vector<ProjectLayer> layers;
};

/// All that the user has made, and so all that undo restores. It holds no scan and no result.
struct Project {
    std::vector<StackEntry> stack;
    /// Imported labels, by the id under which steps name them. That is the name of their file.
    std::map<std::string, Segmentation> segmentations;
    Strokes strokes;

    /// By rising label.
    std::vector<LabelName> classes{usual_class(1), usual_class(2), usual_class(3)};
    /// The transfer functions that the user has changed, by `Header::quantity`.
    std::map<std::string, TransferFunction> transfers;
    Keyframes keyframes;
    std::shared_ptr<const KeptModel> kept;
    /// How many entries of the stack lead to what the views show: 0 for the original.
    std::size_t shown = 0;
    /// From the bottom up.
    std::vector<ProjectLayer> layers;
    std::vector<Measurement> measurements;
    /// For the table of segments: the layer whose values it gives, and a second segmentation. Each may be empty.
    std::string measured_layer;
    std::string compared_file;
    /// The time point that the views show, and the one that the strokes lie on.
    std::int64_t time = 0;
    std::int64_t painted_time = 0;

    /// Null if there is none of that name.
    [[nodiscard]] const ProjectLayer* find_layer(const std::string& name) const;
    ProjectLayer* find_layer(const std::string& name);
    /// Those that are no results, and that these steps name.
    [[nodiscard]] std::vector<ProjectLayer> layers_taken_by(const Recipe& steps) const;
    /// That, or that with a number, so that no layer and no kept result has it yet.
    [[nodiscard]] std::string unused_name(const std::string& wanted) const;
    /// Whether the steps give other results at other time points. They do not if only layers change that no step takes.
    [[nodiscard]] bool follows_time(std::int64_t times_of_scan) const;
    /// The time point under which hand edits are kept.
    [[nodiscard]] std::int64_t edited_time(std::int64_t times_of_scan) const {
        return follows_time(times_of_scan) ? time : 0;
    }
    /// The index of the last entry that is switched on and holds hand edits, if it lies beyond what is shown.
    [[nodiscard]] std::optional<std::size_t> edits_beyond_shown() const;

    /// Null while the original is shown.
    [[nodiscard]] const StackEntry* selected() const { return shown > 0 ? &stack.at(shown - 1) : nullptr; }

    /// What the last of the shown steps gives that is switched on.
    [[nodiscard]] DataType shown_type() const;

    /// Adds it, or changes the name and colour of the class with its label. There is at most one background.
    void put_class(const LabelName& name);
    /// The label of the class that yields 0, or 0 for none.
    [[nodiscard]] std::uint32_t background() const;
    void set_background(std::uint32_t label);
    /// Adds the classes of a result. They replace the present ones if nothing has been painted yet.
    void adopt_classes(const std::vector<LabelName>& names);
    /// Adopts the classes of a step's model, if it has one.
    void adopt_classes_of(const Invocation& invocation);

    /// The whole stack.
    [[nodiscard]] std::vector<RecipeEntry> entries() const;
    /// The steps that lead to what is shown, without those that are switched off.
    [[nodiscard]] Recipe recipe() const;
    /// Replaces the steps that `recipe` gives.
    void set_recipe(const Recipe& recipe);
    /// Stores the model of the first step that learns from the strokes.
    void keep_model(const Model& model);
    /// Null once anything has changed that it was trained from.
    [[nodiscard]] const Model* kept_model() const;
    /// The enabled steps that give volumes, before the first step that learns from the strokes.
    [[nodiscard]] Recipe steps_before_learning() const;

    /// The index of the first step that is switched on and learns from the strokes, or else the size of the stack.
    [[nodiscard]] std::size_t first_learner() const;
    /// The files that its steps, its layers and its table of segments read, without the labels that it holds itself.
    [[nodiscard]] std::vector<NamedFile> second_files() const;
    /// The segmentations at the present time point, as steps name them: whole by the id alone, and each layer by its
    /// number after that.
    [[nodiscard]] std::map<std::string, SourceRef> embedded_volumes() const;
    bool operator==(const Project&) const = default;
};

/// How many time points a project has: those of its scan, or of a layer if that has more.
std::int64_t times_of(const Project& project, std::int64_t times_of_scan);

}  // namespace voxwright
