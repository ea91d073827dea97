#pragma once

#include "filters/morphometry/phase.hpp"

namespace voxwright {

/// How many voxels each slice holds, along each axis.
using Profiles = std::array<std::vector<double>, 3>;

/// What the neighbourhoods of the voxels tell of a phase. Directions are the first 13 of the 3 × 3 × 3 neighbours.
struct PhaseCounts {
    Profiles of_phase, of_sample;
    /// The pairs of neighbours within the sample, and how many of them the surface parts.
    std::array<double, 13> pairs{}, crossings{};
    /// The same, and the crossings in the half voxel up to the sample's border.
    std::array<double, 13> crossings_to_border{};
    /// The faces across each axis around which the surface is flat.
    Vector3 flat_faces{};
    double euler = 0;
    /// The sample's contribution to the Euler number of a structure that goes on beyond it.
    double euler_contribution = 0;

    explicit PhaseCounts(const Phase& phase);
    static std::int64_t scratch_bytes(const Index3& size);

    [[nodiscard]] double voxels() const;
    [[nodiscard]] double sample_voxels() const;
    /// The least box that holds the sample.
    [[nodiscard]] Box sample_box() const;
    /// Whether the sample ends in two opposite faces along an axis, as a cylinder does only along its own.
    [[nodiscard]] bool has_faces(int axis) const;
};

struct Fabric {
    double anisotropy = 0;
    /// The direction of the longest intercepts, in patient space.
    Vector3 main_axis{};
};

/// From the ellipsoid of the mean intercept lengths. It is NaN where those define none.
Fabric fabric_of(const PhaseCounts& counts, const Grid& grid);

double surface_area_of(const PhaseCounts& counts, const Grid& grid);

}  // namespace voxwright
