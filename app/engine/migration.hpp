#pragma once

#include "core/io/open_options.hpp"
#include "core/pipeline/recipe_file.hpp"

namespace voxwright {

// Brings the steps of a version 1 recipe or scene to today's meaning. In that version the background class kept its
// number in results, and every step took labels for numbers.

/// What version 1 took a volume for.
struct FormerVolume {
    Kind kind = Kind::intensity;
    /// Whether steps would now refuse it until they are told that it is intensities.
    bool looks_like_labels = false;
    /// The label that stood for the background, or 0. If there is one, `labels` lists all that may occur.
    std::uint32_t background = 0;
    std::vector<std::uint32_t> labels;
    bool has_axis_of_one_voxel = false;
    /// The most that its type holds, where it is labels.
    double highest_label = 255;

    /// A file that cannot be read counts as a scan; whatever needs it will tell of that.
    static FormerVolume of_file(const Path& path, const OpenOptions& options, bool inspects_values);
};

struct Migration {
    std::vector<RecipeEntry> entries;
    /// For each entry, the index of the stored one that it is, or that it serves.
    std::vector<std::size_t> origins;
    /// For each entry, whether it was added.
    std::vector<bool> is_added;
    /// Clauses, one for each changed behaviour that may change the result.
    std::vector<std::string> differences;
    Kind result_kind = Kind::intensity;

    /// A sentence that tells of those, if there are any.
    [[nodiscard]] std::optional<std::string> warning(const Path& stored) const;
};

/// `learned` is what a step that learns from strokes gives.
Migration migrate_steps(const std::vector<RecipeEntry>& entries, const FormerVolume& input,
                        const FormerVolume& learned = {});

}  // namespace voxwright
