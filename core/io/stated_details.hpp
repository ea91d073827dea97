#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/open_options.hpp"

namespace voxwright {

// What files state about their values, channels and time points. None of it is needed to read the voxels, so what is
// damaged or unknown is left out.

/// Red, green and blue, and alpha if `count` is 4. Empty for any other count.
std::vector<Choices::Channel> rgb_channels(std::int64_t count);

/// From the three lowest bytes, with red as the highest of them.
Colour colour_of_rgb(std::uint32_t rgb);

/// A positive duration in seconds, or nothing if the amount is none or the unit is unknown.
std::optional<double> stated_seconds(double amount, std::string_view unit);

/// A unit for `Header::value_unit`: one short line of UTF-8, and empty for the words that stand for no unit.
std::string stated_value_unit(const std::string& text);

/// Leaves out the details of channels and time points that do not fit their counts, or that tell nothing.
Choices with_sound_details(Choices choices);

}  // namespace voxwright
