#include "app/cli/input_files.hpp"

#include <algorithm>

#include "app/cli/named_input.hpp"
#include "app/engine/catalogue.hpp"
#include "core/io/formats.hpp"

namespace voxwright::cli {

namespace {

void add_volume_files(std::vector<Path>& files, const std::string& volume, const OpenOptions& opening = {}) {
    if (!volume.empty()) std::ranges::move(files_of_volume(volume, opening), std::back_inserter(files));
}

/// Kernels, elements and models that were named on the command line.
void add_attached_files(std::vector<Path>& files, const Invocation& invocation) {
    for (const Parameter& parameter : invocation.step().parameters) {
        if (const auto* text = invocation.find<TextFile>(parameter.name)) files.emplace_back(text->name);
        if (const auto* volume = invocation.find<VolumeFile>(parameter.name)) add_volume_files(files, volume->name);
    }
}

}  // namespace

std::vector<Path> second_files(const Options& options, const Recipe& recipe) {
    std::vector<Path> files = files_of_steps(recipe);
    for (const std::string& volume : {options.labels, options.intensity, options.fixed, options.compared})
        add_volume_files(files, volume, {.allows_outside = options.open.allows_outside});
    for (const auto& [name, file] : further_volumes(options))
        add_volume_files(files, file, {.allows_outside = options.open.allows_outside});
    return files;
}

std::vector<Path> input_files(const Options& options) {
    std::vector<Path> files = second_files(options, options.recipe);
    files.insert(files.end(), {options.recipe_name, options.render.preset});
    for (const std::string& volume : {options.input, options.render.volume})
        add_volume_files(files, volume, options.open);
    for (const std::string& scan : options.scans) add_volume_files(files, scan, options.open);
    for (const std::string& strokes : options.training_strokes)
        add_volume_files(files, strokes, {.allows_outside = options.open.allows_outside});
    // A recipe's file embeds them.
    for (const Invocation& invocation : std::span(options.recipe).first(options.steps.size()))
        add_attached_files(files, invocation);
    return files;
}

}  // namespace voxwright::cli
