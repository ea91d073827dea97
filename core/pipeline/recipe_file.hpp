#pragma once

#include "core/io/files/files.hpp"
#include "core/io/own_format.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

struct RecipeEntry {
    Invocation invocation;
    bool enabled = true;
};

/// The JSON that docs/formats.md describes. It holds every parameter, and embeds kernels, elements and models.
/// Other files are named from the folder of `path`, where it is to be written.
std::string recipe_to_text(std::vector<RecipeEntry> entries, const Path& path);

struct StoredRecipe {
    std::vector<RecipeEntry> entries;
    /// Of its format. The steps of an earlier one are as they were stored, and need migrating.
    int version = 0;
};
StoredRecipe read_recipe(const StepList& steps, const Path& path);

/// Changes the name of each file that a step reads as it runs.
void rename_files(std::vector<RecipeEntry>& entries, const std::function<std::string(const std::string&)>& renamed);
struct NamedFile {
    std::string name;
    VolumeUse use = VolumeUse::input;
};
/// The files that steps read as they run.
std::vector<NamedFile> files_named_by(std::vector<RecipeEntry> entries);

/// The folder that a scene or recipe names its files from.
Path folder_of_stored(const Path& path);
/// A relative path. It always holds a slash, which distinguishes it from the name of a kept result.
std::string path_from(const Path& folder, const Path& file);
/// A sentence that names those of its `files` that lie outside the folder of a scene or recipe, if any do.
std::optional<std::string> outside_files_warning(const Path& stored, const std::vector<NamedFile>& files);
/// Just the list of steps, which a scene holds too. Errors are clauses.
Json json_of(const std::vector<RecipeEntry>& entries);
std::vector<RecipeEntry> entries_from(const StepList& steps, const Json& stored);

/// One of resources/recipes, by its name; none if there is no such.
std::optional<std::vector<RecipeEntry>> built_in_recipe(const StepList& steps, const std::string& name);

/// Without the steps that are switched off.
Recipe enabled_steps(const std::vector<RecipeEntry>& entries);

}  // namespace voxwright
