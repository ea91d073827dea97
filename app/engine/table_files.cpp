#include "app/engine/table_files.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/io/csv.hpp"
#include "core/io/table_file.hpp"

namespace voxwright {

namespace {

std::string summary_heading(const TableUnit& unit) {
    std::string heading = "scan";
    for (const auto& [name, value] : summary_fields({}, unit)) heading += ',' + name;
    return heading +
           fmt::format(
               ",result,voxel_size_x_{0},voxel_size_y_{0},voxel_size_z_{0},thresholds,volume_fraction_of,weighting\n",
               unit.name);
}

std::string summary_line(const Summary& summary, const ScanFacts& facts, const TableUnit& unit) {
    std::string line = csv_text(facts.scan);
    for (const auto& [name, value] : summary_fields(summary, unit)) line += ',' + csv_number(value);
    line += ',' + csv_text(facts.result.string());
    for (int axis = 0; axis < 3; ++axis)
        line += ',' + (facts.voxel_size ? csv_number(unit.factor * (*facts.voxel_size)[axis]) : "");
    return line + ',' + csv_text(fmt::format("{}", fmt::join(facts.thresholds, " "))) + ',' + summary.sample +
           (summary.is_weighted ? ",Miles-Lantuejoul\n" : ",none\n");
}

constexpr const char* no_summary = "Only a table of particles has a summary.";

Summary required_summary(const Table& table, const TableUnit& unit) {
    const std::optional<Summary> summary = summarise(table, unit);
    if (!summary) throw UsageError("{}", no_summary);
    return *summary;
}

}  // namespace

TableFiles::TableFiles(const Path& table, const Path& summaries, std::string unit, bool names_scans)
    : wanted_unit_(std::move(unit)), names_scans_(names_scans) {
    if (!table.empty()) table_.emplace(table);
    if (!summaries.empty()) summaries_.emplace(summaries);
}

TableUnit TableFiles::unit_for(bool is_physical) const {
    const TableUnit unit = TableUnit::of(is_physical, wanted_unit_);
    if (unit_ && unit_->name != unit.name) {
        throw Error("Its unit is the {}, but the table's is the {}; add the step spacing.", unit.name, unit_->name);
    }
    return unit;
}

void TableFiles::check(const TableLines& lines) const {
    check(lines.is_physical);
    if (summaries_ && lines.summary.empty()) throw UsageError("{}", no_summary);
}

void TableFiles::begin(bool is_physical, const std::string& heading) {
    const TableUnit unit = unit_for(is_physical);
    if (std::exchange(unit_, unit)) return;
    if (table_) table_->write((names_scans_ ? "scan," : "") + heading);
    if (summaries_) summaries_->write(summary_heading(unit));
}

void TableFiles::add(const Table& table, const ScanFacts& facts, std::span<const std::uint8_t> is_shown) {
    const TableUnit unit = unit_for(table.physical);
    begin(table.physical, table_heading(table, unit));
    if (table_)
        write_table_rows(
            table, unit, [&](std::string_view line) { table_->write(line); }, "", is_shown);
    if (summaries_) summaries_->write(summary_line(required_summary(table, unit), facts, unit));
}

TableLines TableFiles::lines_of(const Table& table, const ScanFacts& facts) const {
    const TableUnit unit = unit_for(table.physical);
    TableLines lines{table.physical, table_heading(table, unit)};
    write_table_rows(
        table, unit, [&](std::string_view line) { lines.rows += line; }, csv_text(facts.scan) + ',');
    if (table.fraction || summaries_) lines.summary = summary_line(required_summary(table, unit), facts, unit);
    return lines;
}

void TableFiles::append(const TableLines& lines) {
    if (!is_committed_) {
        carry_over(lines);
        return finish();
    }
    check(lines.is_physical);
    if (table_) table_->append(lines.rows);
    if (summaries_) summaries_->append(lines.summary);
}

void TableFiles::carry_over(const TableLines& lines) {
    if (!table_ && !summaries_) return;
    begin(lines.is_physical, lines.heading);
    if (table_) table_->write(lines.rows);
    if (summaries_) summaries_->write(lines.summary);
}

void TableFiles::finish() {
    if (!unit_) return;
    if (table_) table_->commit();
    if (summaries_) summaries_->commit();
    is_committed_ = true;
}

}  // namespace voxwright
