#pragma once

#include "app/cli/commands.hpp"
#include "core/io/files/files.hpp"

namespace voxwright::cli {

/// Those that steps name, and those of --labels, --intensity, --to and --also: all that is read along with a scan.
std::vector<Path> second_files(const Options& options, const Recipe& recipe);

/// Every file that the options name to read, with all the files of each volume.
std::vector<Path> input_files(const Options& options);

}  // namespace voxwright::cli
