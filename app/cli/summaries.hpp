#pragma once

#include "app/cli/commands.hpp"
#include "core/io/own_format.hpp"
#include "filters/measure/tables.hpp"

namespace voxwright::cli {

/// Only the first rank's are files. `path` may be empty, for no table of particles.
Tables open_tables(const Options& options, const Path& path, bool names_scans);

/// For the report.
Json summary_json(const Summary& summary, const TableUnit& unit);

}  // namespace voxwright::cli
