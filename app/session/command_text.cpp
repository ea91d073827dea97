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

}  // namespace

std::string command_text(const Project& project, const Path& volume, const OpenOptions& options, const Path& strokes) {
    const auto path_word = [](const Path& path) {
        return shell_word(std::filesystem::absolute(path).lexically_normal());
    };
    std::string steps;
    bool learns = false;
    DataType type = DataType::volume;
    for (const Invocation& invocation : project.recipe()) {
        if (paint_role_of(invocation) == PaintRole::touch_up) continue;
        steps += ' ' + shell_word(step_text(invocation));
        learns |= learns_from_strokes(invocation);
        type = invocation.step().gives;
    }
    for (const ProjectLayer& layer : project.layers_taken_by(project.recipe())) {
        std::string file = layer.file;
        if (layer.channel) file = fmt::format("{}@channel={}", std::filesystem::absolute(volume).lexically_normal().string(), *layer.channel);
        if (layer.channel && !options.series.empty()) file += "@series=" + options.series;
        if (layer.times > 1 || (layer.channel && options.time)) file += fmt::format("@time={}", options.time.value_or(project.time));
        steps += " --also " + shell_word(layer.name + "=" + file);
    }
    const std::string start =
        learns ? fmt::format("segment {} --labels {} --background {}", path_word(volume), path_word(strokes),
                             project.background() != 0 ? std::to_string(project.background()) : "none")
               : "run " + path_word(volume);
    return fmt::format("voxwright-cli {}{} -o result{}{}", start, flags_of(options), usual_ending(type), steps);
}

}  // namespace voxwright
