#include "filters/measure/tables.hpp"

#include "core/error.hpp"
#include "core/io/csv.hpp"
#include "filters/measure/table_file.hpp"

namespace voxwright {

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

void Tables::begin(const TableUnit& unit) {
    unit_ = unit;
    if (particles_) write_table_heading(*particles_, unit, names_scans_);
    std::string heading = "scan";
    for (const auto& [name, value] : summary_fields({}, unit)) heading += ',' + name;
    if (summaries_) summaries_->write(heading + '\n');
}

Summary Tables::add(const std::string& scan, const ParticleTable& table) {
    const TableUnit unit = unit_for(table.physical);
    if (!unit_) begin(unit);
    if (particles_) write_table_rows(*particles_, table, unit, names_scans_ ? std::optional(scan) : std::nullopt);
    const Summary summary = summarise(table, unit);
    std::string line = csv_text(scan);
    for (const auto& [name, value] : summary_fields(summary, unit)) line += ',' + csv_number(value);
    if (summaries_) summaries_->write(line + '\n');
    return summary;
}

void Tables::finish() {
    if (!unit_) return;
    if (particles_) particles_->commit();
    if (summaries_) summaries_->commit();
}

}  // namespace voxwright
