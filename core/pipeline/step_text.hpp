#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

/// Reads `name` or `name:key=value,key=value`, where a backslash escapes a comma.
Invocation parse_step(const StepList& steps, std::string_view text);

Recipe parse_steps(const StepList& steps, const std::vector<std::string>& texts);

}  // namespace voxwright
