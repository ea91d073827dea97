#pragma once

#include "tests/support/volumes.hpp"

namespace voxwright::test {

/// Calls `visit` with each neighbour of a voxel that lies in the volume.
void for_each_neighbour(const Index3& voxel, const Index3& size, int connectivity,
                        const std::function<void(const Index3&)>& visit);

/// The components of the voxels that are not 0, by flooding from each in storage order. With `by_value`, those of all
/// voxels, where a component holds one value.
Volume flooded(const Volume& volume, int connectivity, bool by_value = false);

bool is_on_border(const Index3& voxel, const Index3& size);

struct Ellipsoid {
    /// In patient space.
    Vector3 centre;
    Vector3 radii;
    /// It is turned by this much about z, and then about x.
    double angle = 0;

    [[nodiscard]] bool holds(const Vector3& position) const;
};

Volume mask_of(const Grid& grid, const std::vector<Ellipsoid>& ellipsoids);

/// A noisy uint8 scan with peaks at 40 and 120. Its balls, in the order of their labels, have radii of 12, 8 and 5
/// voxels; the first two touch. A fourth is cut by the border.
Volume grains();

/// The same voxels under another header of the same size and type.
Volume with_kind(const Volume& volume, Kind kind);

/// One path of face neighbours that winds through every other slice.
Volume spiral(std::int64_t side);

}  // namespace voxwright::test
