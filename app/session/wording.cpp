#include "app/session/wording.hpp"

#include <algorithm>
#include <regex>

#include <fmt/format.h>

#include "app/engine/catalogue.hpp"

namespace voxwright {

std::string title_of(const Parameter& parameter) {
    if (!parameter.title.empty()) return parameter.title;
    std::string title = parameter.name;
    std::ranges::replace(title, '-', ' ');
    title.front() = static_cast<char>(std::toupper(title.front()));
    return title;
}

std::string in_window_terms(std::string message) {
    const auto replace = [&](const std::string& pattern, const std::string& text) {
        message = std::regex_replace(message, std::regex(pattern), text);
    };
    static const std::regex advice(R"( \((or )?give (--|[a-z-]+:).{0,400}?\)(?=\.( |\n|$)|$))");
    message = std::regex_replace(message, advice, "");
    for (const Step* step : all_steps()) {
        if (message.find("step " + step->name) == std::string::npos) continue;
        if (message.find(fmt::format("In step {},", step->name)) != std::string::npos) {
            for (const Parameter* parameter : step->all_parameters()) {
                replace(fmt::format(" {}=(?=[0-9])", parameter->name), fmt::format(" “{}” as ", title_of(*parameter)));
                replace(fmt::format(" {}=(FILE)?", parameter->name), fmt::format(" “{}”", title_of(*parameter)));
            }
        }
        replace(fmt::format("(In|the) step {}(?![-\\w])", step->name), fmt::format("$1 step “{}”", step->title));
    }
    return message;
}

}  // namespace voxwright
