#pragma once

#include "app/session/document.hpp"

namespace voxwright {

/// A voxel value that the selected step takes, whether it was given or chosen by the step.
struct Level {
    const Parameter* parameter = nullptr;
    double value = 0;
    bool is_given = false;

    bool operator==(const Level&) const = default;
};

std::vector<Level> selected_levels(const Document& document);

/// The values that the selected step leaves in doubt, if it has such a zone.
std::optional<ValueRange> undecided_values(const Document& document);

/// Highlights a particle, and brings it to the middle of the 3D view and under the crosshair.
void go_to_particle(Document& document, const Particle& particle);

}  // namespace voxwright
