#pragma once

#include "app/session/session.hpp"

namespace voxwright {

// The Structure tab keeps its settings as steps: one that measures, and after it perhaps one that maps a phase. So
// scenes, recipes and undo cover them.

/// The step that measures, or one with the defaults.
Invocation structure_settings(const Project& project);
/// It adds that step after the selected one if there is none. The selection stays.
void set_structure_value(Session& session, const std::string& name, const Value& value);

/// The selected step, if it maps a phase; else null.
const Invocation* shown_phase_map(const Project& project);
/// Shows what such a step gives for a label, with its key. With null, it shows the phases again.
void show_phase_map(Session& session, const Step* step, std::uint32_t label);

}  // namespace voxwright
