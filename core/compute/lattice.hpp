#pragma once

#include "core/compute/slabs.hpp"

namespace voxwright {

/// A bounded number of voxels that stand for a volume: all those whose three indices are listed. What is estimated from
/// them does not depend on how the volume is cut.
struct Lattice {
    /// In order, along each axis.
    std::array<std::vector<std::int32_t>, 3> indices;

    /// At most so many voxels, nearly evenly spaced. The gaps vary, so that no periodic structure is always missed.
    static Lattice of(const Index3& size, std::int64_t most_voxels);

    [[nodiscard]] Index3 size() const {
        return {std::ssize(indices[0]), std::ssize(indices[1]), std::ssize(indices[2])};
    }
    /// With x fastest. They are NaN outside the sample, and where they are not finite. Every rank gets all.
    [[nodiscard]] std::vector<float> values_in(const Slabs& volume) const;
    /// An upper bound on what that allocates.
    static std::int64_t scratch_bytes(const Index3& size, std::int64_t most_voxels);
};

/// The value below which that share of the others lies, leaving out NaN; NaN if there is none.
double quantile(std::vector<float> values, double share);

}  // namespace voxwright
