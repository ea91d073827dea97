#include "app/cli/tables.hpp"

#include <iostream>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/io/csv.hpp"
#include "filters/measure/summary.hpp"
#include "filters/measure/table_file.hpp"

namespace voxwright::cli {

Tables::Tables(const Options& options, const std::string& path, bool names_scans)
    : options_(options), names_scans_(names_scans) {
    if (options.ranks().own() != 0) return;
    if (!path.empty()) table_.emplace(path);
    if (!options.summary.empty()) summaries_.emplace(options.summary);
}

TableUnit Tables::unit_for(bool physical) const {
    const TableUnit unit = TableUnit::of(physical, options_.unit);
    if (unit_ && unit_->name != unit.name) {
        throw Error("Its unit is the {}, but the table's is the {}; add the step spacing.", unit.name, unit_->name);
    }
    return unit;
}

void Tables::begin(const TableUnit& unit) {
    unit_ = unit;
    if (table_) write_table_heading(*table_, unit, names_scans_);
    std::string heading = "scan";
    for (const auto& [name, value] : summary_fields({}, unit)) heading += ',' + name;
    if (summaries_) summaries_->write(heading + '\n');
}

Json Tables::add(const std::string& scan, const ParticleTable& table) {
    const TableUnit unit = unit_for(table.physical);
    if (!unit_) begin(unit);
    if (table_) write_table_rows(*table_, table, unit, names_scans_ ? std::optional(scan) : std::nullopt);

    const Summary summary = summarise(table, unit);
    Json fields;
    std::string line = csv_text(scan);
    for (const auto& [name, value] : summary_fields(summary, unit)) {
        fields[name] = json_number(value);
        line += ',' + csv_number(value);
    }
    if (summaries_) summaries_->write(line + '\n');
    std::cout << (names_scans_ ? scan + '\n' : "") << summary_text(summary, unit) << std::flush;
    return fields;
}

void Tables::finish() {
    // If no scan came this far, an earlier table stays.
    if (!unit_) return;
    if (table_) table_->commit();
    if (summaries_) summaries_->commit();
}

}  // namespace voxwright::cli
