#pragma once

#include <span>
#include <string>
#include <vector>

namespace voxwright::cli {

/// What the parser knows of a subcommand.
struct CommandHelp {
    struct Option {
        /// None for a positional argument.
        std::vector<std::string> flags;
        /// What stands for its value; empty if it takes none.
        std::string value;
        std::vector<std::string> choices;
        std::string help;
    };

    std::string name;
    std::string summary;
    std::vector<Option> options;
};

std::string manual_page(std::span<const CommandHelp> commands);

/// What the last of the words after the program's name may become.
std::vector<std::string> completions(std::span<const CommandHelp> commands, std::span<const std::string> words);

}  // namespace voxwright::cli
