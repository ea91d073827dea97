#pragma once

#include <string>
#include <string_view>

namespace voxwright {

/// A cell that a spreadsheet shows as this text. One that it would take for a formula, a number or a date gets an
/// apostrophe first.
std::string csv_text(std::string_view text);

/// With ten significant digits and a decimal point. NaN is an empty cell.
std::string csv_number(double number);

}  // namespace voxwright
