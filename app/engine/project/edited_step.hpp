#pragma once

#include "app/engine/project/project.hpp"
#include "filters/editing/hand_edits.hpp"

namespace voxwright {

// The step of a project that holds hand edits.

/// How many entries lead to the last volume that is shown. Tables and surfaces may follow those.
std::size_t entries_to_shown_volume(const Project& project);
/// The index of the entry that gives that volume, if it applies hand edits.
std::optional<std::size_t> shown_edit_step(const Project& project);

/// Empty if the entry has none.
HandEdits edits_in(const StackEntry& entry);
/// If nothing changes, neither does the entry.
void change_edits(StackEntry& entry, const std::function<void(HandEdits&)>& change);
void append_edit(HandEdits& edits, std::int64_t time, const Edit& edit);

}  // namespace voxwright
