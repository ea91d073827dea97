#include "core/io/table_file.hpp"

#include <algorithm>
#include <cctype>

#include "core/io/csv.hpp"

namespace voxwright {

std::string table_heading(const Table& table, const TableUnit& unit) {
    std::string line;
    for (const Column& column : table.columns) {
        const std::string name = unit.heading(column);
        // A column may be named after a user's file.
        const bool is_plain =
            std::isalpha(static_cast<unsigned char>(name[0])) != 0 &&
            std::ranges::all_of(name, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
        line += (line.empty() ? "" : ",") + (is_plain ? name : csv_text(name));
    }
    return line + '\n';
}

void write_table_rows(const Table& table, const TableUnit& unit, const std::function<void(std::string_view)>& write,
                      const std::string& prefix, std::span<const std::uint8_t> is_shown) {
    std::string line;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        if (!is_shown.empty() && is_shown[row] == 0) continue;
        line = prefix;
        for (const Column& column : table.columns) line.append(csv_number(unit.value(column, row))) += ',';
        line.back() = '\n';
        write(line);
    }
}

}  // namespace voxwright
