#include "core/io/own_format.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/error.hpp"

namespace voxwright {

Json OwnFormat::start() const {
    return {{"format", fmt::format("voxwright-{}", noun)}, {"version", version}};
}

void OwnFormat::read(const std::string& text, const std::string& name,
                     const std::function<void(const Json&)>& take) const {
    const auto refusal = [&](std::string_view cause) {
        return Error("the {} '{}' cannot be used: {}", noun, name, cause);
    };
    const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
        if (depth > 32) throw Error("it is nested too deeply");
        return true;
    };
    try {
        const Json stored = Json::parse(text, limit_depth);
        if (!stored.contains("format") || stored["format"] != start()["format"]) {
            throw Error("it is not a Voxwright {}", noun);
        }
        if (stored.at("version").get<double>() > version) throw Error("it needs a newer version of Voxwright");
        take(stored);
    } catch (const Json::parse_error& failure) {
        throw refusal(fmt::format("it is not valid JSON at byte {}", failure.byte));
    } catch (const Json::exception&) {
        throw refusal("a field is missing or of the wrong type");
    } catch (const Error& cause) {
        throw refusal(cause.what());
    }
}

Json json_number(double value) {
    if (std::abs(value) < 9e18 && value == std::floor(value)) return static_cast<std::int64_t>(value);
    return value;
}

std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace voxwright
