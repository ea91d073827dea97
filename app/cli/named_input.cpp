#include "app/cli/named_input.hpp"

#include <regex>

#include "app/cli/console.hpp"
#include "app/cli/safety.hpp"
#include "app/engine/catalogue.hpp"
#include "core/io/formats.hpp"
#include "filters/measure/measure.hpp"

namespace voxwright::cli {

std::vector<std::pair<std::string, std::string>> further_volumes(const Options& options) {
    static const std::regex pattern("[A-Za-z][A-Za-z0-9_-]{0,63}");
    std::vector<std::pair<std::string, std::string>> volumes;
    for (const std::string& text : options.also) {
        const std::string name = text.substr(0, text.find('='));
        if (name.size() + 1 >= text.size() || !std::regex_match(name, pattern))
            throw UsageError(
                "--also takes NAME=FILE, where the name is a letter and then letters, digits, _ or -, not '{}'.", text);
        const auto keeps_it = [&](const Invocation& step) { return text_of(step.value("as")) == name; };
        if (name == original_name || std::ranges::any_of(options.recipe, keeps_it) ||
            std::ranges::any_of(volumes, [&](const auto& earlier) { return earlier.first == name; }))
            throw UsageError("The name '{}' of --also is taken already.", name);
        volumes.emplace_back(name, text.substr(name.size() + 1));
    }
    return volumes;
}

std::map<std::string, SourceRef> open_further_volumes(const Options& options, const Header* scan) {
    SourceFiles files(options.open);
    if (scan != nullptr) files.lay_over(*scan);
    std::map<std::string, SourceRef> volumes;
    for (const auto& [name, file] : further_volumes(options))
        volumes[name] = files.open(file, VolumeUse::input, ProgressLine(options, "Opening").progress());
    return volumes;
}

Input open_input(const Options& options, const std::string& name) {
    Input input = Input::open(name, options.open, ProgressLine(options, "Opening").progress());
    input.kind = kind_named(options.kind);
    input.sources.volumes.merge(open_further_volumes(options, &input.sources.original->header));
    guard_outputs(options, {options.output, options.probabilities, options.report, options.summary}, input.files);
    return input;
}

Recipe measuring(const Recipe& steps, const Options& options) {
    Recipe recipe = ending_in(steps, Invocation(measure_step));
    if (!options.intensity.empty()) {
        if (std::ranges::count(recipe.back().step().parameters, scan_input, &Parameter::supplied_by) == 0)
            throw UsageError("--intensity does not apply to the step {}.", recipe.back().step().name);
        recipe.back().set(std::ranges::find(recipe.back().step().parameters, scan_input, &Parameter::supplied_by)->name,
                          options.intensity);
    }
    for (const auto& [name, file] : further_volumes(options)) {
        Invocation& step = recipe.emplace_back(measure_step);
        step.set("intensity", name);
        step.set("columns", "intensity");
    }
    return recipe;
}

CompiledRun compile_run(const Options& options, const Input& input, const Recipe& recipe) {
    std::unique_ptr<CompiledRun> compiled;
    naming_file(input.name(), [&] {
        compiled = std::make_unique<CompiledRun>(input, recipe, ProgressLine(options, "Inspecting").progress());
    });
    return std::move(*compiled);
}

}  // namespace voxwright::cli
