#include "core/io/stated_details.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/io/dicom/dicom_text.hpp"
#include "core/text.hpp"

namespace voxwright {

std::vector<Choices::Channel> rgb_channels(std::int64_t count) {
    if (count != 3 && count != 4) return {};
    std::vector<Choices::Channel> channels{
        {"Red", Colour{1, 0, 0}}, {"Green", Colour{0, 1, 0}}, {"Blue", Colour{0, 0, 1}}, {"Alpha"}};
    channels.resize(count);
    return channels;
}

Colour colour_of_rgb(std::uint32_t rgb) {
    const auto level = [&](int shift) { return static_cast<float>(rgb >> shift & 0xff) / 255; };
    return {level(16), level(8), level(0)};
}

std::optional<double> stated_seconds(double amount, std::string_view unit) {
    static const std::map<std::string, double> known{{"s", 1},
                                                     {"sec", 1},
                                                     {"second", 1},
                                                     {"ms", 1e-3},
                                                     {"msec", 1e-3},
                                                     {"millisecond", 1e-3},
                                                     {"us", 1e-6},
                                                     {"µs", 1e-6},
                                                     {"μs", 1e-6},
                                                     {"usec", 1e-6},
                                                     {"microsecond", 1e-6},
                                                     {"ns", 1e-9},
                                                     {"nanosecond", 1e-9},
                                                     {"min", 60},
                                                     {"minute", 60},
                                                     {"h", 3600},
                                                     {"hr", 3600},
                                                     {"hour", 3600},
                                                     {"d", 86400},
                                                     {"day", 86400}};
    std::string name = lower_case(unit);
    if (name.size() > 2 && name.ends_with('s') && !known.contains(name)) name.pop_back();
    const auto found = known.find(name);
    if (found == known.end() || amount <= 0 || !std::isnormal(amount * found->second)) return std::nullopt;
    return amount * found->second;
}

std::string stated_value_unit(const std::string& text) {
    constexpr std::size_t longest_unit = 40;
    constexpr auto no_units = std::to_array<std::string_view>(
        {"gray value", "none", "no units", "unknown", "unspecified", "normalized", "???"});
    std::string unit = printable_utf8(text);
    unit.erase(0, unit.find_first_not_of(" \""));
    unit.erase(unit.find_last_not_of(" \"") + 1);
    return unit.size() > longest_unit || std::ranges::count(no_units, lower_case(unit)) > 0 ? "" : unit;
}

Choices with_sound_details(Choices choices) {
    if (choices.times < 2) choices.seconds_between_times.reset();
    std::vector<Choices::Channel>& details = choices.channel_details;
    if (std::ssize(details) != choices.channels) details.clear();
    // Programs that know no colours write white for every channel.
    const bool are_alike = details.size() > 1 && std::ranges::count(details, details.front().colour,
                                                                    &Choices::Channel::colour) == choices.channels;
    bool tells_anything = false;
    for (Choices::Channel& channel : details) {
        channel.name = printable_utf8(channel.name);
        if (are_alike || channel.colour == Colour{}) channel.colour.reset();
        tells_anything |= !channel.name.empty() || channel.colour.has_value();
    }
    if (!tells_anything) details.clear();
    return choices;
}

}  // namespace voxwright
