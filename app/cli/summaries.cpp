#include "app/cli/summaries.hpp"

#include <iostream>

#include <nlohmann/json.hpp>

namespace voxwright::cli {

Tables open_tables(const Options& options, const Path& path, bool names_scans) {
    if (options.ranks().own() != 0) return {{}, {}, options.unit, names_scans};
    return {path, options.summary, options.unit, names_scans};
}

Json add_and_print(Tables& tables, const std::string& scan, const ParticleTable& table) {
    const Summary summary = tables.add(scan, table);
    const TableUnit unit = tables.unit_for(table.physical);
    std::cout << (tables.names_scans() ? scan + '\n' : "") << summary_text(summary, unit) << std::flush;
    Json fields;
    for (const auto& [name, value] : summary_fields(summary, unit)) fields[name] = json_number(value);
    return fields;
}

}  // namespace voxwright::cli
