#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/grid.hpp"
#include "core/table.hpp"

namespace voxwright {

struct Summary {
    std::int64_t count = 0;
    double volume_fraction = 0;
    /// D10, D50 and D90: the least equivalent diameter up to which that share of the particles lies, or of their
    /// volume. They are NaN if there is no particle.
    Vector3 by_number{};
    Vector3 by_volume{};
    /// What the fraction is of.
    std::string sample;
    /// Whether the particles at the border are left out, so that the others count with their border weight.
    bool is_weighted = false;
};

/// None unless the table is one of particles. Of all rows, or of those that `is_shown` flags if it is not empty.
/// Lengths are in `unit`.
std::optional<Summary> summarise(const Table& table, const TableUnit& unit,
                                 std::span<const std::uint8_t> is_shown = {});

/// A few lines for people to read.
std::string summary_text(const Summary& summary, const TableUnit& unit);

/// Its numbers by the names of their columns.
std::vector<std::pair<std::string, double>> summary_fields(const Summary& summary, const TableUnit& unit);

}  // namespace voxwright
