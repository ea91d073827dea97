#pragma once

#include <array>
#include <vector>

#include "core/compute/block.hpp"

namespace voxwright {

/// The farthest that a separable filter may reach along an axis.
inline constexpr std::int64_t largest_separable_radius = 256;

/// A filter that works along z, then y, then x. Past the block's faces it sees the nearest voxel.
class SeparableFilter {
public:
    /// Along each axis, output[i] is the sum over k of taps[k] · input[i + k − radius]. Tap counts are odd.
    static SeparableFilter weighted_sum(const std::array<std::vector<float>, 3>& taps);
    /// The largest or smallest value of a box, exactly. NaN takes no part.
    static SeparableFilter maximum(const Index3& radius);
    static SeparableFilter minimum(const Index3& radius);

    [[nodiscard]] const Index3& radius() const { return radius_; }

    /// `output` has the size of `input`, and may be the same block.
    void apply(Device& device, const Block& input, const Block& output) const;
    /// At most what `apply` allocates.
    [[nodiscard]] std::int64_t scratch_bytes(const Device& device, VoxelType input, const Index3& size) const;

private:
    class Passes;

    [[nodiscard]] VoxelType type_between_passes(VoxelType input) const;
    [[nodiscard]] std::int64_t slab_depth(const Device& device, VoxelType input, const Index3& size) const;

    Program arithmetic_;
    Index3 radius_{};
    std::vector<float> taps_;  // of x, y and z in turn; empty for an extremum
};

}  // namespace voxwright
