#pragma once

#include "app/engine/project/project.hpp"
#include "filters/editing/hand_edits.hpp"

namespace voxwright {

// The step of a project that holds hand edits.

/// How many entries lead to the last volume that is shown. Tables and surfaces may follow those.
std::size_t entries_to_shown_volume(const Project& project);
/// The index of the entry that gives that volume, if it applies hand edits.
std::optional<std::size_t> shown_edit_step(const Project& project);

/// That one, or else the entry that comes next, if that applies them. It is where new edits go.
std::optional<std::size_t> edit_target(const Project& project);

/// Fixed labels do not depend on the steps before them. So if the entry `failing` leads to some that are shown, this
/// switches off the entries from it up to them, apart from later ones that crop or regrid, and returns true.
bool bypass_to_fixed_labels(Project& project, std::size_t failing, std::int64_t time);

/// The entry after the selected one whose fixed labels keep changes of that one from reaching the result, if any.
std::optional<std::size_t> later_fixed_step(const Project& project, std::int64_t times);

/// Empty if the entry has none.
HandEdits edits_in(const StackEntry& entry);
/// If nothing changes, neither does the entry.
void change_edits(StackEntry& entry, const std::function<void(HandEdits&)>& change);
void append_edit(HandEdits& edits, std::int64_t time, const Edit& edit);

}  // namespace voxwright
