#include "app/cli/reference.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "app/engine/catalogue.hpp"
#include "render/presets.hpp"

namespace voxwright::cli {

namespace {

using Option = CommandHelp::Option;

std::string roff(std::string_view text) {
    std::string escaped = "\\&";
    for (const char letter : text) escaped += letter == '\\' ? "\\e" : letter == '-' ? "\\-" : std::string(1, letter);
    return escaped;
}

std::string entry(const std::string& term, const std::string& text) {
    return fmt::format(".TP\n\\fB{}\\fR\n{}.\n", roff(term), roff(text));
}

/// Names of steps, and after a colon or a comma their keys.
std::vector<std::string> step_words(const std::string& word) {
    std::vector<std::string> offers;
    const std::string start = word.substr(0, word.find_last_of(":,") + 1);
    for (const Step* step : all_steps()) {
        if (start.empty()) offers.push_back(step->name);
        if (!word.starts_with(step->name + ':')) continue;
        for (const Parameter* parameter : step->all_parameters()) {
            const std::string key = start + parameter->name + '=';
            const auto* choice = std::get_if<ChoiceType>(&parameter->type);
            if (!word.starts_with(key)) offers.push_back(key);
            if (!word.starts_with(key) || choice == nullptr) continue;
            for (const std::string& value : choice->words) offers.push_back(key + value);
        }
    }
    return offers;
}

std::vector<std::string> words_for(const CommandHelp& command, std::span<const std::string> words) {
    std::vector<std::string> offers;
    if (words.back().starts_with('-')) {
        for (const Option& option : command.options)
            offers.insert(offers.end(), option.flags.begin(), option.flags.end());
        return offers;
    }
    std::size_t positionals = 0;
    for (std::size_t i = 0; i + 1 < words.size(); ++i) {
        const auto option = std::ranges::find_if(
            command.options, [&](const Option& own) { return std::ranges::count(own.flags, words[i]) > 0; });
        positionals += option == command.options.end() ? 1 : 0;
        if (option == command.options.end() || option->value.empty() || ++i + 1 < words.size()) continue;
        if (words[i - 1] != "--preset") return option->choices;
        for (const Preset& preset : built_in_presets()) offers.push_back(preset.name);
        return offers;
    }
    const bool takes_steps = positionals > 0 && std::ranges::count(command.options, "STEP", &Option::value) > 0;
    return takes_steps || command.name == "steps" ? step_words(words.back()) : offers;
}

}  // namespace

std::string manual_page(std::span<const CommandHelp> commands) {
    std::string page = R"(.TH VOXWRIGHT-CLI 1 "" Voxwright
.SH NAME
voxwright-cli \- filter, segment, measure and draw CT, MR and micro-CT scans
.SH SYNOPSIS
.B voxwright-cli
.IR "COMMAND " [ ARGUMENT ...]
.SH DESCRIPTION
It needs no display. A step is written as name or name:key=value,key=value, and steps run from left to right.
The exit status is 0 when done, 1 on a failure, and 2 on wrong usage.
.SH COMMANDS
)";
    for (const CommandHelp& command : commands) {
        page += fmt::format(".SS {}\n{}.\n", command.name, roff(command.summary));
        for (const Option& option : command.options) {
            const std::string value =
                option.choices.empty() ? option.value : fmt::format("{}", fmt::join(option.choices, "|"));
            page += entry(option.flags.empty() ? value : fmt::format("{} {}", fmt::join(option.flags, ", "), value),
                          option.help);
        }
    }
    page += ".SH STEPS\n";
    for (const Step* step : all_steps()) page += entry(step->name, step->summary);
    return page + ".SH SEE ALSO\n.BR voxwright (1),\nand the manual in\n.IR share/doc/voxwright .\n";
}

std::vector<std::string> completions(std::span<const CommandHelp> commands, std::span<const std::string> words) {
    std::vector<std::string> offers;
    for (const CommandHelp& command : commands) {
        if (words.size() == 1) offers.push_back(command.name);
        if (words.size() > 1 && words.front() == command.name) offers = words_for(command, words.subspan(1));
    }
    std::erase_if(offers, [&](const std::string& offer) { return !offer.starts_with(words.back()); });
    return offers;
}

}  // namespace voxwright::cli
