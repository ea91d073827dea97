#include "core/pipeline/step_text.hpp"

#include <set>

namespace voxwright {

namespace {

std::vector<std::string> split_settings(std::string_view text) {
    std::vector<std::string> settings(1);
    for (const char letter : text) {
        if (letter != ',') {
            settings.back() += letter;
        } else if (settings.back().ends_with('\\')) {
            settings.back().back() = letter;
        } else {
            settings.emplace_back();
        }
    }
    return settings;
}

void apply_settings(Invocation& invocation, std::string_view text) {
    std::set<std::string> given;
    for (const std::string& setting : split_settings(text)) {
        const auto equals = setting.find('=');
        if (equals == std::string::npos) throw UsageError("'{}' is not of the form key=value", setting);
        const std::string key = setting.substr(0, equals);
        if (!given.insert(key).second) throw UsageError("{} is given twice", key);
        invocation.set(key, invocation.step().parameter(key).parse(setting.substr(equals + 1)));
    }
}

}  // namespace

Invocation parse_step(const StepList& steps, std::string_view text) {
    const auto colon = text.find(':');
    Invocation invocation(find_step(steps, text.substr(0, colon)));
    try {
        if (colon != std::string_view::npos) apply_settings(invocation, text.substr(colon + 1));
    } catch (const UsageError& cause) {
        throw UsageError("In step {}, {}.", invocation.step().name, cause.what());
    }
    return invocation;
}

Recipe parse_steps(const StepList& steps, const std::vector<std::string>& texts) {
    Recipe recipe;
    for (const std::string& text : texts) recipe.push_back(parse_step(steps, text));
    return recipe;
}

std::string shell_word(const std::string& text) {
    constexpr std::string_view harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./";
    if (!text.empty() && text.find_first_not_of(harmless) == std::string::npos) return text;
    std::string word = "'";
    for (const char letter : text) word += letter == '\'' ? R"('\'')" : std::string(1, letter);
    return word + "'";
}

std::string step_text(const Invocation& invocation) {
    std::string text = invocation.step().name;
    char separator = ':';
    for (const Parameter* parameter : invocation.step().all_parameters()) {
        const Value& value = invocation.value(parameter->name);
        if (value == parameter->initial()) continue;
        text += std::exchange(separator, ',') + parameter->name + '=';
        for (const char letter : text_of(value)) text += letter == ',' ? "\\," : std::string(1, letter);
    }
    return text;
}

}  // namespace voxwright
