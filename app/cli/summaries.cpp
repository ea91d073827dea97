#include "app/cli/summaries.hpp"

#include <nlohmann/json.hpp>

namespace voxwright::cli {

Tables open_tables(const Options& options, const Path& path, bool names_scans) {
    if (options.ranks().own() != 0) return {{}, {}, options.unit, names_scans};
    return {path, options.summary, options.unit, names_scans};
}

Json summary_json(const Summary& summary, const TableUnit& unit) {
    Json fields;
    for (const auto& [name, value] : summary_fields(summary, unit)) fields[name] = json_number(value);
    return fields;
}

}  // namespace voxwright::cli
