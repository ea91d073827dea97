#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/volume.hpp"

namespace voxwright {

/// The spacing in mm along each axis for which a file states one.
using PictureSpacing = std::array<std::optional<double>, 3>;

/// `amount` of `unit` in mm. It is nothing for an amount of zero, for pixels, and with a warning for an unknown unit.
std::optional<double> stated_length(double amount, std::string_view unit, Warnings& warnings);

/// Sets the grid's spacing. Each axis that has to be guessed gets a warning, but the depth of a single slice does not.
void apply_spacing(const PictureSpacing& spacing, bool is_stack, Header& header);

}  // namespace voxwright
