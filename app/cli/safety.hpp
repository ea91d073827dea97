#pragma once

#include "app/cli/commands.hpp"
#include "core/io/files.hpp"

namespace voxwright::cli {

/// Throws if two outputs are one file, or if one would replace an input without --overwrite.
void check_outputs(const Options& options);

/// From now on, the first interrupt or request to end makes `throw_if_interrupted` throw, so that a folder which is
/// being written gets removed. A second one ends the program.
void defer_interrupts();
void throw_if_interrupted();

}  // namespace voxwright::cli
