#pragma once

#include "core/io/open_options.hpp"
#include "core/pipeline/recipe_file.hpp"
#include "core/pipeline/step.hpp"
#include "core/warning.hpp"

namespace voxwright {

/// The steps of all layers.
const StepList& all_steps();

/// A step that only says what the voxels are, with these values for `from` and `as`.
Invocation treating_as(Kind kind, const Value& from = {}, const Value& as = {});

/// The recipe with `last` at its end, unless it ends in a step that gives the same type of result.
Recipe ending_in(Recipe recipe, const Invocation& last);

/// The recipe up to its first step that measures phases, which is added if there is none. Steps after that only show
/// what it measures. `measures` are switched on in addition; each is one of the `optional_measures`.
Recipe measuring_phases(Recipe recipe, const std::vector<std::string>& measures = {});

bool holds_hand_edits(const Recipe& recipe);
/// For other scans: without hand edits, and without steps that train on the window's strokes. Hand edits that take or
/// give a kept result leave behind a step that only passes it on.
std::vector<RecipeEntry> without_painting(const std::vector<RecipeEntry>& entries);

/// Every file of the volumes that steps name.
std::vector<Path> files_of_steps(const Recipe& recipe);

struct OpenedRecipe {
    std::vector<RecipeEntry> entries;
    /// Sentences: what differs since it was saved, and which files it reads from outside its folder.
    Warnings warnings;
};

/// What a recipe is going to run on, on which migrating it depends.
struct RecipeSubject {
    /// Empty if it is not known.
    Path volume;
    OpenOptions options;
    /// What the user has said of its voxels.
    std::optional<Kind> kind;
    /// Whether the result will be taken for labels.
    bool needs_labels = false;
};

/// A recipe's file, or if there is no such file, the built-in recipe of that name.
OpenedRecipe recipe_named(const std::string& name, const RecipeSubject& subject = {});

}  // namespace voxwright
