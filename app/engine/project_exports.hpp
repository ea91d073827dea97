#pragma once

#include "app/engine/evaluator.hpp"
#include "filters/editing/hand_edits.hpp"

namespace voxwright {

// What an open project gives for files and for other scans. Each throws if a step that it needs fails.

/// Writes what the shown step gives.
void export_shown(Evaluator& evaluator, const OpenProject& open, const ResultFile& file, const Progress& progress);
void export_shown_surfaces(Evaluator& evaluator, const OpenProject& open, const ResultFile& file,
                           const Progress& progress);
/// These two are of the last classifier among the shown steps. The model is one for other scans.
void export_transferable_model(Evaluator& evaluator, OpenProject open, const Path& path, const Progress& progress);
void export_class_probabilities(Evaluator& evaluator, const OpenProject& open, const Path& path,
                                const Progress& progress);

/// The project for other scans, or other parts of this one: with no strokes, and with a model that holds there in each
/// step whose own would not. A step that has no model yet stays as it is.
Project transferable_project(Evaluator& evaluator, const OpenProject& open, const Progress& progress);
/// The stack of that, without hand edits.
std::vector<RecipeEntry> transferable_recipe(Evaluator& evaluator, const OpenProject& open, const Progress& progress);
/// A segmentation that was opened in the place of a scan has its layers in a first step, which takes the labels of that
/// same file. For other scans, this makes that step take each scan itself.
void use_each_scans_own_layers(Project& project, const Source& scan);

/// The model that the strokes give in the first step that learns from them; none if there is no such step, or it fails.
std::optional<Model> learned_model(Evaluator& evaluator, OpenProject open, const Progress& progress);

/// The shown result, as hand edits begin with it.
struct StartingLabels {
    FixedLabels fixed;
    std::vector<LabelName> segments;
    /// For a scene to hold.
    bool is_too_large = false;
};
StartingLabels starting_labels(Evaluator& evaluator, const OpenProject& open, const Progress& progress);

}  // namespace voxwright
