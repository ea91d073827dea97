#pragma once

#include <functional>
#include <span>

#include "core/table.hpp"

namespace voxwright {

/// The first line of a CSV file. A column with a dimension ends in its unit.
std::string table_heading(const Table& table, const TableUnit& unit);

/// Hands `write` a line for each row, or for those that `is_shown` flags if it is not empty. Each begins with `prefix`.
void write_table_rows(const Table& table, const TableUnit& unit, const std::function<void(std::string_view)>& write,
                      const std::string& prefix = "", std::span<const std::uint8_t> is_shown = {});

}  // namespace voxwright
