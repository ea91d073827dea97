#include "filters/measure/table_file.hpp"

#include <fmt/format.h>

#include "core/io/csv.hpp"

namespace voxwright {

namespace {

void append_row(std::string& text, const Particle& particle, const TableUnit& unit) {
    for (const Column& column : particle_columns()) text.append(csv_number(unit.value(column, particle))) += ',';
    text.back() = '\n';
}

}  // namespace

void write_table_heading(AtomicFile& file, const TableUnit& unit, bool names_scans) {
    std::string line = names_scans ? "scan," : "";
    for (const Column& column : particle_columns()) {
        line += column.name;
        if (column.dimension > 0) line += fmt::format("_{}", unit.name);
        if (column.dimension > 1) line += std::to_string(column.dimension);
        line += ',';
    }
    line.back() = '\n';
    file.write(line);
}

void write_table_rows(AtomicFile& file, const ParticleTable& table, const TableUnit& unit,
                      const std::optional<std::string>& scan, std::span<const std::uint8_t> is_shown) {
    const std::string start = scan ? csv_text(*scan) + ',' : "";
    std::string line;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        if (!is_shown.empty() && is_shown[row] == 0) continue;
        line = start;
        append_row(line, table.rows[row], unit);
        file.write(line);
    }
}

std::string table_rows(const ParticleTable& table, const TableUnit& unit, const std::string& scan) {
    const std::string start = csv_text(scan) + ',';
    std::string text;
    for (const Particle& particle : table.rows) append_row(text += start, particle, unit);
    return text;
}

}  // namespace voxwright
