#include "core/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "core/error.hpp"

namespace voxwright {

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (problem != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
    return value;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

std::string list_alternatives(const std::vector<std::string>& words) {
    std::string text;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (i > 0) text += i + 1 == words.size() ? " or " : ", ";
        text += words[i];
    }
    return text;
}

std::string describe_bytes(std::int64_t bytes) {
    constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB"};
    auto amount = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < units.size(); ++unit) amount /= 1024;
    return fmt::format("{:.{}f} {}", amount, unit == 0 ? 0 : 1, units[unit]);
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

std::string time_left(double fraction, double milliseconds) {
    if (milliseconds < 3000 || fraction < 0.005) return "";
    const double seconds = milliseconds / 1000 * (1 - fraction) / fraction;
    if (seconds < 55) return fmt::format(", about {:.0f} s left", 5 * std::ceil(seconds / 5));
    return seconds < 5400 ? fmt::format(", about {:.0f} min left", seconds / 60)
                          : fmt::format(", about {:.1f} h left", seconds / 3600);
}

}  // namespace voxwright
