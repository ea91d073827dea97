#pragma once

#include "core/io/open_options.hpp"
#include "core/pipeline/recipe_file.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

/// The steps of all layers.
const StepList& all_steps();

/// A step that only says what the voxels are, with these values for `from` and `as`.
Invocation treating_as(Kind kind, const Value& from = {}, const Value& as = {});

bool holds_touch_ups(const Recipe& recipe);
/// For other scans. A step of touch-ups that takes or gives a kept result leaves behind one that only passes it on.
std::vector<RecipeEntry> without_touch_ups(const std::vector<RecipeEntry>& entries);

/// Every file of the volumes that steps name.
std::vector<Path> files_of_steps(const Recipe& recipe);

struct OpenedRecipe {
    std::vector<RecipeEntry> entries;
    /// Sentences: what differs since it was saved, and which files it reads from outside its folder.
    std::vector<std::string> warnings;
};

/// A recipe's file, or if there is no such file, the built-in recipe of that name. Migrating it depends on what the
/// volume at `input` holds, where that is known.
OpenedRecipe recipe_named(const std::string& name, const Path& input = {}, const OpenOptions& options = {});

}  // namespace voxwright
