#pragma once

#include <span>

#include "core/compute/lattice.hpp"

namespace voxwright {

/// The slow change of brightness across a scan, on a coarse grid of nodes from its first voxel to its last. A voxel is
/// corrected to zero + (value − zero) · correction, or to value + correction.
struct ShadingField {
    static constexpr std::int64_t most_nodes = 1 << 18;

    Index3 size{};
    Index3 nodes{};
    /// In voxels. It is more than was asked for if that would take too many nodes.
    Vector3 sigma{};
    bool divides = true;
    double zero = 0;
    std::vector<double> corrections;

    /// It has no corrections yet.
    ShadingField(const Index3& voxels, const Vector3& wanted_sigma, bool is_factor);

    /// How many voxels a lattice should have.
    [[nodiscard]] std::int64_t voxels_needed() const;
    /// Fits the level of the dominant material, so that where the materials lie is not taken for shading.
    void fit(const Lattice& lattice, std::span<const float> values);

    /// The node before an index along an axis, and the share of the way to the next.
    [[nodiscard]] std::pair<std::int64_t, double> place_of(int axis, std::int64_t index) const;
    [[nodiscard]] Vector3 nodes_per_voxel() const;
};

}  // namespace voxwright
