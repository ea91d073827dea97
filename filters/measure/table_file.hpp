#pragma once

#include <optional>
#include <span>

#include "core/io/files/files.hpp"
#include "filters/measure/particle.hpp"

namespace voxwright {

/// The first line of the CSV file.
void write_table_heading(AtomicFile& file, const TableUnit& unit, bool names_scans);

/// All rows, or those that `is_shown` flags if it is not empty.
void write_table_rows(AtomicFile& file, const ParticleTable& table, const TableUnit& unit,
                      const std::optional<std::string>& scan = std::nullopt,
                      std::span<const std::uint8_t> is_shown = {});

/// All rows as one text.
std::string table_rows(const ParticleTable& table, const TableUnit& unit, const std::string& scan);

}  // namespace voxwright
