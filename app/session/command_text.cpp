#include "app/session/command_text.hpp"

#include <algorithm>

#include "app/engine/result_file.hpp"
#include "app/session/step_roles.hpp"
#include "classify/steps.hpp"
#include "core/pipeline/step_text.hpp"

namespace voxwright {

namespace {

std::string flags_of(const OpenOptions& options) {
    std::string flags;
    if (!options.series.empty()) flags += " --series " + shell_word(options.series);
    if (options.channel) flags += fmt::format(" --channel {}", *options.channel);
    if (options.time) flags += fmt::format(" --time {}", *options.time);
    if (options.raw) flags += " --raw " + options.raw->text();
    if (!options.regrids) flags += " --no-regrid";
    return options.allows_outside ? flags + " --allow-outside" : flags;
}

/// A layer's file, as a command names it.
std::string name_of_part(const ProjectLayer& layer, const Path& volume, const OpenOptions& options, std::int64_t time) {
    if (!layer.channel) return layer.times > 1 ? fmt::format("{}@time={}", layer.file, time) : layer.file;
    std::string name =
        fmt::format("{}@channel={}", std::filesystem::absolute(volume).lexically_normal().string(), *layer.channel);
    if (!options.series.empty()) name += "@series=" + options.series;
    return options.time ? fmt::format("{}@time={}", name, *options.time) : name;
}

}  // namespace

std::string command_text(const Project& project, const Path& volume, const OpenOptions& options, const Path& strokes) {
    const auto path_word = [](const Path& path) {
        return shell_word(std::filesystem::absolute(path).lexically_normal());
    };
    Recipe recipe = project.recipe();
    const bool learns = std::ranges::any_of(recipe, learns_from_strokes);
    std::string further;
    for (const ProjectLayer& layer : project.layers_taken_by(recipe)) {
        const std::string file = name_of_part(layer, volume, options, project.time);
        // The command `segment` would learn from every --also.
        if (!learns) further += " --also " + shell_word(layer.name + "=" + file);
        for (Invocation& invocation : recipe) rename_volume(invocation, layer.name, learns ? file : layer.name);
    }
    std::string steps;
    DataType type = DataType::volume;
    for (const Invocation& invocation : recipe) {
        if (paint_role_of(invocation) == PaintRole::editor) continue;
        steps += ' ' + shell_word(step_text(invocation));
        type = invocation.step().gives;
    }
    const std::string start =
        learns ? fmt::format("segment {} --labels {} --background {}", path_word(volume), path_word(strokes),
                             project.background() != 0 ? std::to_string(project.background()) : "none")
               : "run " + path_word(volume);
    return fmt::format("voxwright-cli {}{} -o result{}{}", start, flags_of(options) + further, usual_ending(type),
                       steps);
}

}  // namespace voxwright
