#pragma once

#include "app/cli/commands.hpp"

namespace voxwright::cli {

/// Reads the recipe, checks the outputs, and runs the command. The first rank speaks for all, and alone does what
/// cannot be shared.
void run_on_ranks(void (*command)(const Options&), Options options);

}  // namespace voxwright::cli
