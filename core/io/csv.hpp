#pragma once

#include <string>
#include <string_view>

namespace voxwright {

/// Quotes text as a CSV cell. Text that a spreadsheet would interpret as a formula, a number or a date is prefixed with
/// an apostrophe.
std::string csv_text(std::string_view text);

/// Formats a number with ten significant digits and a decimal point. NaN gives an empty cell.
std::string csv_number(double number);

}  // namespace voxwright
