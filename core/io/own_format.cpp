#include "core/io/own_format.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

/// Keys are case-insensitive, because users edit these files. No key contains user text.
Json with_lower_case_keys(Json stored) {
    if (!stored.is_structured()) return stored;
    for (Json& part : stored) part = with_lower_case_keys(std::move(part));
    if (stored.is_array()) return stored;
    Json lowered = Json::object();
    for (const auto& [key, value] : stored.items()) lowered[lower_case(key)] = std::move(value);
    return lowered;
}

}  // namespace

Json OwnFormat::start() const {
    return {{"format", fmt::format("voxwright-{}", noun)}, {"version", version}};
}

Json parse_json(std::string_view text) {
    const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
        if (depth > 32) throw Error("it is nested too deeply");
        return true;
    };
    try {
        return Json::parse(text, limit_depth);
    } catch (const Json::parse_error& failure) {
        const std::string_view before = text.substr(0, failure.byte - 1);
        throw Error("it is not valid JSON at line {}, column {}", std::ranges::count(before, '\n') + 1,
                    before.size() - before.rfind('\n'));
    }
}

void reading_json(std::string_view noun, const std::string& name, const std::function<void()>& take) {
    const auto refusal = [&](std::string_view cause) {
        return Error("the {} '{}' cannot be used: {}", noun, name, cause);
    };
    try {
        take();
    } catch (const Json::exception& failure) {
        // The message starts with the JSON library's exception ID, which is dropped.
        const std::string_view message = failure.what();
        throw refusal(
            fmt::format("a field is missing or of the wrong type: {}", message.substr(message.find("] ") + 2)));
    } catch (const Error& cause) {
        throw refusal(cause.what());
    }
}

void OwnFormat::read(const std::string& text, const std::string& name,
                     const std::function<void(const Json&)>& take) const {
    reading_json(noun, name, [&] {
        const Json stored = with_lower_case_keys(parse_json(text));
        if (!stored.contains("format") ||
            lower_case(stored["format"].get<std::string>()) != fmt::format("voxwright-{}", noun))
            throw Error("it is not a Voxwright {}", noun);
        if (stored.at("version").get<double>() > version) throw Error("it needs a newer version of Voxwright");
        take(stored);
    });
}

std::size_t choice_from(const Json& stored, std::span<const std::string_view> words) {
    const auto found = std::ranges::find(words, lower_case(stored.get<std::string>()));
    if (found == words.end())
        throw Error("'{}' is not {}", stored.get<std::string>(), list_alternatives({words.begin(), words.end()}));
    return found - words.begin();
}

Json json_number(double value) {
    if (std::abs(value) < 9e18 && value == std::floor(value)) return static_cast<std::int64_t>(value);
    return value;
}

std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace voxwright
