#include "app/cli/named_input.hpp"

#include <regex>

#include "app/cli/console.hpp"
#include "app/cli/safety.hpp"
#include "app/engine/catalogue.hpp"
#include "core/io/formats.hpp"
#include "core/text.hpp"
#include "filters/measure/measure.hpp"
#include "filters/morphometry/morphometry.hpp"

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
        const bool is_repeated =
            options.training_strokes.size() < 2 &&
            std::ranges::any_of(volumes, [&](const auto& earlier) { return earlier.first == name; });
        if (name == original_name || std::ranges::any_of(options.recipe, keeps_it) || is_repeated)
            throw UsageError("The name '{}' of --also is taken already.", name);
        volumes.emplace_back(name, text.substr(name.size() + 1));
    }
    return volumes;
}

std::vector<std::string> further_names(const Options& options) {
    std::vector<std::string> names;
    for (const auto& [name, file] : further_volumes(options)) {
        if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    return names;
}

std::map<std::string, std::string> parts_of_scan(const Options& options) {
    std::map<std::string, std::string> parts;
    for (const auto& [name, file] : further_volumes(options)) {
        if (is_part_of_scan(file)) parts[name] = file;
    }
    return parts;
}

std::map<std::string, SourceRef> open_further_volumes(const Options& options, const Header* scan) {
    SourceFiles files(options.open);
    if (scan != nullptr) files.lay_over(*scan);
    std::map<std::string, SourceRef> volumes;
    for (const auto& [name, file] : further_volumes(options)) {
        if (!is_part_of_scan(file))
            volumes[name] = files.open(file, VolumeUse::input, ProgressLine(options, "Opening").progress());
    }
    return volumes;
}

void add_further_volumes(const Options& options, const std::string& scan, Inputs& sources, std::size_t index,
                         std::size_t count) {
    std::map<std::string, std::vector<std::string>> by_name;
    for (const auto& [name, file] : further_volumes(options)) by_name[name].push_back(file);
    SourceFiles files(options.open);
    files.lay_over(sources.original->header);
    for (const auto& [name, given] : by_name) {
        if (given.size() != count && (given.size() > 1 || !is_part_of_scan(given.front()))) {
            throw UsageError(
                "Each of the {0} scans needs its own --also {1}=FILE, in their order, but there {2} {3}; for a part of "
                "each scan's own file, give one such as {1}=@channel=1.",
                count, name, given.size() > 1 ? "are" : "is", given.size());
        }
        const std::string& file = given.size() == count ? given[index] : given.front();
        const ProgressLine line(options, "Opening");
        sources.volumes.emplace(name, is_part_of_scan(file)
                                          ? open_part_of_scan(scan, file, options.open, line.progress())
                                          : files.open(file, VolumeUse::input, line.progress()));
    }
}

Input open_input(const Options& options, const std::string& name) {
    Input input = Input::open(name, options.open, ProgressLine(options, "Opening").progress());
    input.kind = kind_named(options.kind);
    add_further_volumes(options, name, input.sources);
    guard_outputs(options, {options.output, options.probabilities, options.report, options.summary}, input.files);
    for (const auto& [detail, file] : options.details) guard_outputs(options, {file}, input.files);
    return input;
}

Recipe with_morphometry(const Recipe& steps, const Options& options) {
    std::vector<std::string> measures;
    const std::string listed = options.measures.value_or("");
    for (const std::string_view measure : split(listed, ',')) {
        if (!measure.empty() && measure != "none") measures.emplace_back(measure);
    }
    for (const auto& [detail, measure] : {std::pair(branches_detail, "skeleton"), {distribution_detail, "thickness"}}) {
        if (options.details.contains(detail)) measures.emplace_back(measure);
    }
    Recipe recipe = measuring_phases(steps, measures);
    if (!options.profile_axis.empty()) recipe.back().set("axis", options.profile_axis);
    return recipe;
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
