#pragma once

#include "app/engine/evaluator.hpp"
#include "core/table.hpp"

namespace voxwright {

/// The morphometry of a project.
struct Structure {
    /// Null if there is nothing to measure, or if that has failed.
    std::shared_ptr<const Table> table;
    /// Warnings, or why it has failed.
    std::vector<std::string> notes;
};

/// The index of the first step that is switched on and measures phases.
std::optional<std::size_t> structure_entry(const Project& project);

/// What that step gives, whichever is selected. Without one, the basic measures of the labels that are shown.
Structure structure_of(Evaluator& evaluator, OpenProject open, const Progress& progress);

}  // namespace voxwright
