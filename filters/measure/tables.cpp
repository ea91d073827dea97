#include "filters/measure/tables.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/io/csv.hpp"
#include "filters/measure/table_file.hpp"

namespace voxwright {

namespace {

std::string summary_heading(const TableUnit& unit) {
    std::string heading = "scan";
    for (const auto& [name, value] : summary_fields({}, unit)) heading += ',' + name;
    return heading +
           fmt::format(",result,voxel_size_x_{0},voxel_size_y_{0},voxel_size_z_{0},thresholds,volume_fraction_of\n",
                       unit.name);
}

std::string summary_line(const std::string& scan, const Summary& summary, const ScanFacts& facts,
                         const TableUnit& unit) {
    std::string line = csv_text(scan);
    for (const auto& [name, value] : summary_fields(summary, unit)) line += ',' + csv_number(value);
    line += ',' + csv_text(facts.result.string());
    for (int axis = 0; axis < 3; ++axis)
        line += ',' + (facts.voxel_size ? csv_number(unit.factor * (*facts.voxel_size)[axis]) : "");
    return line + ',' + csv_text(fmt::format("{}", fmt::join(facts.thresholds, " "))) + ',' + summary.sample + '\n';
}

}  // namespace

std::vector<std::string> chosen_values(const Step& step, const Findings& findings) {
    std::vector<std::string> values;
    for (const Parameter& parameter : step.parameters) {
        if (const auto found = findings.find(parameter.name); found != findings.end())
            values.push_back(fmt::format("{}:{}={}", step.name, parameter.name, text_of(found->second)));
    }
    return values;
}

Tables::Tables(const Path& particles, const Path& summaries, std::string unit, bool names_scans)
    : wanted_unit_(std::move(unit)), names_scans_(names_scans) {
    if (!particles.empty()) particles_.emplace(particles);
    if (!summaries.empty()) summaries_.emplace(summaries);
}

TableUnit Tables::unit_for(bool is_physical) const {
    const TableUnit unit = TableUnit::of(is_physical, wanted_unit_);
    if (unit_ && unit_->name != unit.name) {
        throw Error("Its unit is the {}, but the table's is the {}; add the step spacing.", unit.name, unit_->name);
    }
    return unit;
}

void Tables::begin(bool is_physical) {
    const TableUnit unit = unit_for(is_physical);
    if (std::exchange(unit_, unit)) return;
    if (particles_) write_table_heading(*particles_, unit, names_scans_);
    if (summaries_) summaries_->write(summary_heading(unit));
}

Summary Tables::add(const std::string& scan, const ParticleTable& table, const ScanFacts& facts) {
    const TableUnit unit = unit_for(table.physical);
    Summary summary = summarise(table, unit);
    if (names_scans_) {
        append(lines_of(scan, table, facts));
    } else {
        begin(table.physical);
        if (particles_) write_table_rows(*particles_, table, unit);
        if (summaries_) summaries_->write(summary_line(scan, summary, facts, unit));
    }
    return summary;
}

TableLines Tables::lines_of(const std::string& scan, const ParticleTable& table, const ScanFacts& facts) const {
    const TableUnit unit = unit_for(table.physical);
    return {table.physical, table_rows(table, unit, scan), summary_line(scan, summarise(table, unit), facts, unit)};
}

void Tables::append(const TableLines& lines) {
    if (!is_committed_) {
        carry_over(lines);
        return finish();
    }
    check(lines.is_physical);
    if (particles_) particles_->append(lines.particles);
    if (summaries_) summaries_->append(lines.summary);
}

void Tables::carry_over(const TableLines& lines) {
    if (!particles_ && !summaries_) return;
    begin(lines.is_physical);
    if (particles_) particles_->write(lines.particles);
    if (summaries_) summaries_->write(lines.summary);
}

void Tables::finish() {
    if (!unit_) return;
    if (particles_) particles_->commit();
    if (summaries_) summaries_->commit();
    is_committed_ = true;
}

}  // namespace voxwright
