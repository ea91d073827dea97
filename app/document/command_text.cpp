#include "app/document/command_text.hpp"

#include <algorithm>

#include "classify/retouch.hpp"
#include "classify/steps.hpp"
#include "core/pipeline/step_text.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

std::string shell_word(const std::string& text) {
    constexpr std::string_view harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./";
    if (!text.empty() && text.find_first_not_of(harmless) == std::string::npos) return text;
    std::string word = "'";
    for (const char letter : text) word += letter == '\'' ? R"('\'')" : std::string(1, letter);
    return word + "'";
}

}  // namespace

std::string command_text(const Work& work, const Path& volume, const Path& strokes) {
    const auto path_word = [](const Path& path) {
        return shell_word(std::filesystem::absolute(path).lexically_normal());
    };
    std::string steps;
    bool learns = false;
    for (const Invocation& invocation : work.recipe()) {
        if (takes_touch_ups(invocation)) continue;
        steps += ' ' + shell_word(step_text(invocation));
        learns |= learns_from_strokes(invocation);
    }
    const std::string start = learns ? fmt::format("segment {} --labels {}", path_word(volume), path_word(strokes))
                                     : "run " + path_word(volume);
    return fmt::format("voxwright-cli {} -o result.nrrd{}", start, steps);
}

std::int64_t parse_memory(const std::string& text) {
    const std::string lower = lower_case(text);
    const std::size_t digits = std::min(lower.find_first_not_of("0123456789."), lower.size());
    const auto amount = parse_number(std::string_view(lower).substr(0, digits));
    const std::string unit = lower.substr(digits);
    double bytes = amount.value_or(0);
    for (const std::string prefix : {"", "k", "m", "g", "t"}) {
        if ((unit == prefix || unit == prefix + "b" || unit == prefix + "ib") && bytes >= 1 && bytes < 1e18) {
            return static_cast<std::int64_t>(bytes);
        }
        bytes *= 1024;
    }
    throw UsageError("--memory must be a size such as 512M or 2G, not '{}'.", text);
}

}  // namespace voxwright
