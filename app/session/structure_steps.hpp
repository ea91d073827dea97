#pragma once

#include "app/session/session.hpp"

namespace voxwright {

// The Structure tab keeps its settings as steps: one that measures, and perhaps a last one that maps a phase. So
// scenes, recipes and undo cover them.

/// The step that measures, or one with the defaults.
Invocation structure_settings(const Project& project);
/// It adds that step at the end if there is none. The selection stays.
void set_structure_value(Session& session, const std::string& name, const Value& value);

/// The selected step, if it maps a phase; else null.
const Invocation* shown_phase_map(const Project& project);
/// Shows what such a step gives, with its key. With none, it shows the phases again.
void show_phase_map(Session& session, const std::optional<Invocation>& map);

}  // namespace voxwright
