#pragma once

#include "app/cli/commands.hpp"
#include "core/io/files.hpp"

namespace voxwright::cli {

/// Of the volumes that steps name, as with `with=` and `file=`.
std::vector<Path> files_of_steps(const Recipe& recipe);

/// Those, and the files of --labels and --intensity: all that is read along with a scan.
std::vector<Path> second_files(const Options& options, const Recipe& recipe);

/// Every file that the options name to read, with all the files of each volume.
std::vector<Path> input_files(const Options& options);

}  // namespace voxwright::cli
