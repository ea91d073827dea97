#include "core/io/csv.hpp"

#include <cmath>

#include <fmt/format.h>

namespace voxwright {

std::string csv_text(std::string_view text) {
    const std::size_t start = text.find_first_not_of(" \t\r\n");
    const bool is_formula =
        start != std::string_view::npos && std::string_view("=+-@").find(text[start]) != std::string_view::npos;
    const bool is_numeric = start != std::string_view::npos &&
                            text.find_first_not_of("0123456789.,:/-+%eE ") == std::string_view::npos &&
                            text.find_first_of("0123456789") != std::string_view::npos;
    std::string cell = is_formula || is_numeric ? "\"'" : "\"";
    for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

std::string csv_number(double number) {
    if (std::isnan(number)) return "";
    const bool is_count = number == std::round(number) && std::abs(number) < 1e15;
    return is_count ? fmt::format("{:.0f}", number + 0.0) : fmt::format("{:.10g}", number);
}

}  // namespace voxwright
