#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

/// Reads `name` or `name:key=value,key=value`, where a backslash escapes a comma.
Invocation parse_step(const StepList& steps, std::string_view text);

Recipe parse_steps(const StepList& steps, const std::vector<std::string>& texts);

/// What `parse_step` reads back. Values that are the default are left out.
std::string step_text(const Invocation& invocation);

/// The text as one word of a shell's command, in quotes if it needs them.
std::string shell_word(const std::string& text);

}  // namespace voxwright
