#pragma once

#include "app/engine/project/keyframes.hpp"
#include "app/engine/project/strokes.hpp"
#include "classify/model/model.hpp"
#include "core/pipeline/recipe_file.hpp"
#include "core/pipeline/step.hpp"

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
};

/// All that the user has made, and so all that undo restores. It holds no volume.
struct Project {
    std::vector<StackEntry> stack;
    Strokes strokes;
    /// What is painted while the result is frozen. It trains nothing.
    Strokes touch_ups;
    /// By rising label.
    std::vector<LabelName> classes{usual_class(1), usual_class(2), usual_class(3)};
    /// By `Header::quantity`, those that the user has changed.
    std::map<std::string, TransferFunction> transfers;
    Keyframes keyframes;
    std::shared_ptr<const KeptModel> kept;
    /// How many entries of the stack lead to what the views show: 0 for the original.
    std::size_t shown = 0;

    /// Null while the original is shown.
    [[nodiscard]] const StackEntry* selected() const { return shown > 0 ? &stack.at(shown - 1) : nullptr; }

    /// Adds it, or changes the name and colour of the class with its label. There is at most one background.
    void put_class(const LabelName& name);
    /// The label of the class that yields 0, or 0 for none.
    [[nodiscard]] std::uint32_t background() const;
    void set_background(std::uint32_t label);
    /// The classes that nothing was painted with give way to those of a result.
    void adopt_classes(const std::vector<LabelName>& names);
    /// Those of its model, if it is a step that has one.
    void adopt_classes_of(const Invocation& invocation);

    /// The whole stack.
    [[nodiscard]] std::vector<RecipeEntry> entries() const;
    /// The steps that lead to what is shown, without those that are switched off.
    [[nodiscard]] Recipe recipe() const;
    /// Replaces just those.
    void set_recipe(const Recipe& recipe);
    /// For the first step that learns from the strokes.
    void keep_model(const Model& model);
    /// Null once anything has changed that it was trained from.
    [[nodiscard]] const Model* kept_model() const;
    /// Those that are switched on, before the first that learns from the strokes.
    [[nodiscard]] Recipe steps_before_learning() const;
    /// Whether the brush touches up labels, and does not train.
    [[nodiscard]] bool is_frozen() const;
    /// A step that takes the touch-ups gets them, and any other stays as it is.
    [[nodiscard]] Invocation touched_up(const Invocation& invocation, const Index3& size) const;
    bool operator==(const Project&) const = default;
};

}  // namespace voxwright
