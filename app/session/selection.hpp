#pragma once

#include "app/session/session.hpp"

namespace voxwright {

/// A voxel value that the selected step takes, whether it was given or chosen by the step.
struct Level {
    const Parameter* parameter = nullptr;
    double value = 0;
    bool is_given = false;

    bool operator==(const Level&) const = default;
};

std::vector<Level> selected_levels(const Session& session);

/// The values that the selected step leaves undecided, if it has such a zone.
std::optional<ValueRange> undecided_values(const Session& session);

/// Highlights a particle, and brings it to the middle of the 3D view and under the crosshair.
void go_to_particle(Session& session, const Table& table, std::size_t row);

}  // namespace voxwright
