#pragma once

#include "app/cli/commands.hpp"
#include "app/engine/run.hpp"

namespace voxwright::cli {

/// The names and files that --also gives, in their order. Only training on several scans may repeat a name.
std::vector<std::pair<std::string, std::string>> further_volumes(const Options& options);
/// Each name once.
std::vector<std::string> further_names(const Options& options);
/// Those that are parts of each scan's own file, and the others.
std::map<std::string, std::string> parts_of_scan(const Options& options);
std::map<std::string, SourceRef> open_further_volumes(const Options& options, const Header* scan = nullptr);
/// Adds all of them to the sources of one of `count` scans, which was opened by that name. Among several scans, each
/// name is given once for each, in their order, or once as a part of each scan's own file.
void add_further_volumes(const Options& options, const std::string& scan, Inputs& sources, std::size_t index = 0,
                         std::size_t count = 1);

/// A volume or a scene, with what the options say of it. For a scene it also guards the outputs.
Input open_input(const Options& options, const std::string& name);

/// The steps, and then those that measure what the options ask for, with columns for each volume of --also.
Recipe measuring(const Recipe& steps, const Options& options);
/// The steps, ending in `morphometry` with what the options ask of it.
Recipe with_morphometry(const Recipe& steps, const Options& options);

/// Shows its progress, and has any failure name the input.
CompiledRun compile_run(const Options& options, const Input& input, const Recipe& recipe);

}  // namespace voxwright::cli
