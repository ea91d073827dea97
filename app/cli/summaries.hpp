#pragma once

#include "app/cli/commands.hpp"
#include "core/io/own_format.hpp"
#include "filters/measure/tables.hpp"

namespace voxwright::cli {

/// Only the first rank's are files. `path` may be empty, for no table of particles.
Tables open_tables(const Options& options, const Path& path, bool names_scans);

/// Adds a scan, prints its summary, and returns that for the report.
Json add_and_print(Tables& tables, const std::string& scan, const ParticleTable& table);

}  // namespace voxwright::cli
