#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace voxwright {

/// Reads all of `text` as a finite number, with a decimal point in every locale.
std::optional<double> parse_number(std::string_view text);

std::vector<std::string_view> split(std::string_view text, char separator);
std::string lower_case(std::string_view text);

/// Such as "a, b or c".
std::string list_alternatives(const std::vector<std::string>& words);

/// Such as "13.5 MiB".
std::string describe_bytes(std::int64_t bytes);

/// Parses the value of --memory, such as "512M". Throws a `UsageError` if it is invalid.
std::int64_t parse_memory(const std::string& text);

/// Such as ", about 3 min left"; empty until the estimate is meaningful.
std::string time_left(double fraction, double milliseconds);

}  // namespace voxwright
