#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "core/compute/block.hpp"

namespace voxwright {

/// What becomes of a weighted sum before it is stored: weight · sum, squared if asked, plus keep · another block's
/// voxel, and then its root if asked. So several filters can add up with no pass of their own.
struct Ending {
    float weight = 1;
    float keep = 0;
    std::int32_t squares = 0;
    std::int32_t takes_root = 0;
};

/// A filter that works along z, then y, then x. Past the block's faces it sees the nearest voxel.
class SeparableFilter {
public:
    /// Along each axis, output[i] is the sum over k of taps[k] · input[i + k − radius]. Tap counts are odd.
    static SeparableFilter weighted_sum(const std::array<std::vector<float>, 3>& taps,
                                        std::optional<Ending> ending = {});
    /// The largest or smallest value of a box, exactly. NaN takes no part.
    static SeparableFilter maximum(const Index3& radius);
    static SeparableFilter minimum(const Index3& radius);

    [[nodiscard]] const Index3& radius() const { return radius_; }

    /// A small filter takes one pass and next to no scratch, provided that it does not overwrite its input.
    [[nodiscard]] bool is_small() const { return std::ranges::max(radius_) <= 1; }

    /// `output` has the size of `input`, and may be the same block. An ending keeps from `input`.
    void apply(Device& device, const Block& input, const Block& output) const;
    /// Fills `output`, which is float32, with the result for as many slices of `input` from `first` on.
    void apply_to_slices(Device& device, const Block& input, std::int64_t first, const Block& output) const;
    /// Applies each filter to `input` in turn, where an ending keeps from `output`. The two blocks must differ.
    /// Filters in a row that agree along z share that pass.
    static void accumulate(Device& device, const std::vector<SeparableFilter>& filters, const Block& input,
                           const Block& output);
    /// At most what `apply` allocates.
    [[nodiscard]] std::int64_t scratch_bytes(const Device& device, VoxelType input, const Index3& size,
                                             bool in_place = true) const;
    static std::int64_t scratch_to_accumulate(const Device& device, const std::vector<SeparableFilter>& filters,
                                              VoxelType input, const Index3& size);

private:
    class Passes;

    /// The deepest slab that any of the filters wants.
    static std::int64_t common_depth(const Device& device, const std::vector<SeparableFilter>& filters, VoxelType input,
                                     const Index3& size);
    [[nodiscard]] std::span<const float> taps_along_z() const;
    [[nodiscard]] VoxelType type_between_passes(VoxelType input) const;
    [[nodiscard]] std::int64_t slab_depth(const Device& device, VoxelType input, const Index3& size) const;

    Program arithmetic_;
    Index3 radius_{};
    std::optional<Ending> ending_;
    std::vector<float> taps_;  // of x, y and z in turn; empty for an extremum
};

}  // namespace voxwright
