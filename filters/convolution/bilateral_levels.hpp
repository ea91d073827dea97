#pragma once

#include "core/compute/separable.hpp"
#include "core/histogram.hpp"

namespace voxwright {

/// A bilateral filter whose cost follows the range of the values, and hardly its sigma. See bilateral_levels.cl.
class BilateralLevels {
public:
    BilateralLevels(const Vector3& sigma, double range);

    /// How many levels values within these ends need.
    [[nodiscard]] double count_for(const ValueRange& values) const;
    /// `output` may be the same block as `input`.
    void apply(Device& device, const ValueRange& values, const Block& input, const Block& output) const;
    [[nodiscard]] std::int64_t scratch_bytes(const Device& device, VoxelType input, const Index3& size) const;

private:
    [[nodiscard]] std::int64_t slab_depth(const Index3& size) const;
    [[nodiscard]] Block filter_slices(Device& device, const ValueRange& values, const Block& input,
                                      const Slices& slices) const;

    SeparableFilter gaussian_;
    double range_;
};

}  // namespace voxwright
