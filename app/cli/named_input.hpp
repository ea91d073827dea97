#pragma once

#include "app/cli/commands.hpp"
#include "app/engine/run.hpp"

namespace voxwright::cli {

/// The names and files that --also gives, in their order.
std::vector<std::pair<std::string, std::string>> further_volumes(const Options& options);
std::map<std::string, SourceRef> open_further_volumes(const Options& options, const Header* scan = nullptr);

/// A volume or a scene, with what the options say of it. For a scene it also guards the outputs.
Input open_input(const Options& options, const std::string& name);

/// The steps, and then those that measure what the options ask for, with columns for each volume of --also.
Recipe measuring(const Recipe& steps, const Options& options);

/// Shows its progress, and has any failure name the input.
CompiledRun compile_run(const Options& options, const Input& input, const Recipe& recipe);

}  // namespace voxwright::cli
