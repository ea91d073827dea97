#include "app/session/command_text.hpp"

#include <algorithm>

#include "app/session/step_roles.hpp"
#include "core/pipeline/step_text.hpp"

namespace voxwright {

namespace {

std::string shell_word(const std::string& text) {
    constexpr std::string_view harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./";
    if (!text.empty() && text.find_first_not_of(harmless) == std::string::npos) return text;
    std::string word = "'";
    for (const char letter : text) word += letter == '\'' ? R"('\'')" : std::string(1, letter);
    return word + "'";
}

std::string flags_of(const OpenOptions& options) {
    std::string flags;
    if (!options.series.empty()) flags += " --series " + shell_word(options.series);
    if (options.channel != 0) flags += fmt::format(" --channel {}", options.channel);
    if (options.time != 0) flags += fmt::format(" --time {}", options.time);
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
    for (const Invocation& invocation : project.recipe()) {
        if (paint_role_of(invocation) == PaintRole::touch_up) continue;
        steps += ' ' + shell_word(step_text(invocation));
        learns |= paint_role_of(invocation) == PaintRole::learner;
    }
    const std::string start =
        learns ? fmt::format("segment {} --labels {} --background {}", path_word(volume), path_word(strokes),
                             project.background() != 0 ? std::to_string(project.background()) : "none")
               : "run " + path_word(volume);
    return fmt::format("voxwright-cli {}{} -o result.nrrd{}", start, flags_of(options), steps);
}

}  // namespace voxwright
