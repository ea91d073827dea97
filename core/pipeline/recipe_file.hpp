#pragma once

#include "core/io/files.hpp"
#include "core/io/own_format.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

struct RecipeEntry {
    Invocation invocation;
    bool enabled = true;
};

/// The JSON that docs/formats.md describes. It holds every parameter, and embeds kernels, elements and models.
std::string recipe_to_text(const std::vector<RecipeEntry>& entries);

std::vector<RecipeEntry> read_recipe(const StepList& steps, const Path& path);
/// Just the list of steps, which a scene holds too. Errors are clauses.
Json json_of(const std::vector<RecipeEntry>& entries);
std::vector<RecipeEntry> entries_from(const StepList& steps, const Json& stored);

/// One of resources/recipes, by its name; none if there is no such.
std::optional<std::vector<RecipeEntry>> built_in_recipe(const StepList& steps, const std::string& name);

/// Without the steps that are switched off.
Recipe enabled_steps(const std::vector<RecipeEntry>& entries);

}  // namespace voxwright
