#pragma once

#include "core/pipeline/parameter.hpp"

namespace voxwright {

/// The label of the parameter's control.
std::string title_of(const Parameter& parameter);

/// The engine's messages name steps and keys as recipes spell them, and end in any advice for the command line, as in
/// "(or give --kind labels)". This drops that advice, and names the window's steps and controls.
std::string in_window_terms(std::string message);

}  // namespace voxwright
