#pragma once

#include "app/cli/cluster.hpp"

namespace voxwright::cli {

/// Runs the subcommand that the arguments name. `cluster` is null without MPI. Wrong arguments give a `UsageError`.
void parse_and_run(int argc, char** argv, Cluster* cluster);

}  // namespace voxwright::cli
