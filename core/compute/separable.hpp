#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "core/compute/block.hpp"

namespace voxwright {

/// An epilogue that is applied to a weighted sum before it is stored: weight · sum, optionally squared, plus keep · the
/// voxel of another block, and optionally the square root of that. It lets several filters accumulate without an extra
/// pass.
struct Ending {
    float weight = 1;
    float keep = 0;
    std::int32_t squares = 0;
    std::int32_t takes_root = 0;
};

/// A separable filter, applied along z, then y, then x. Beyond the block's faces, the nearest voxel is repeated.
class SeparableFilter {
public:
    /// Along each axis, output[i] is the sum over k of taps[k] · input[i + k − radius]. Tap counts are odd.
    static SeparableFilter weighted_sum(const std::array<std::vector<float>, 3>& taps,
                                        std::optional<Ending> ending = {});
    /// An exact maximum or minimum filter over a box. NaN is ignored.
    static SeparableFilter maximum(const Index3& radius);
    static SeparableFilter minimum(const Index3& radius);

    [[nodiscard]] const Index3& radius() const { return radius_; }

    /// A small filter takes one pass and almost no scratch memory, provided that it does not run in place.
    [[nodiscard]] bool is_small() const { return std::ranges::max(radius_) <= 1; }

    /// A short weighted sum also takes one pass on a GPU, provided that it does not run in place.
    [[nodiscard]] bool is_short() const;

    /// `output` has the size of `input`, and may be the same block. `Ending::keep` refers to `input`.
    void apply(Device& device, const Block& input, const Block& output) const;
    /// Fills the float32 block `output` with the result for as many slices of `input` as it holds, starting at `first`.
    void apply_to_slices(Device& device, const Block& input, std::int64_t first, const Block& output) const;
    /// Applies each filter to `input` in turn; `Ending::keep` refers to `output`. The two blocks must differ.
    /// Consecutive filters with the same taps along z share that pass.
    static void accumulate(Device& device, const std::vector<SeparableFilter>& filters, const Block& input,
                           const Block& output);
    /// An upper bound on the memory that `apply` allocates.
    [[nodiscard]] std::int64_t scratch_bytes(const Device& device, VoxelType input, const Index3& size,
                                             bool in_place = true) const;
    static std::int64_t scratch_to_accumulate(const Device& device, const std::vector<SeparableFilter>& filters,
                                              VoxelType input, const Index3& size);

private:
    class Passes;

    /// The largest slab depth that any of the filters needs.
    static std::int64_t common_depth(const Device& device, const std::vector<SeparableFilter>& filters, VoxelType input,
                                     const Index3& size);
    [[nodiscard]] Program program(bool gpu, VoxelType from, VoxelType to, VoxelType work) const;
    void march(Device& device, const Block& input, const Block& output, const Block& kept) const;
    [[nodiscard]] std::span<const float> taps_along_z() const;
    [[nodiscard]] VoxelType type_between_passes(VoxelType input) const;
    [[nodiscard]] std::int64_t slab_depth(const Device& device, VoxelType input, const Index3& size) const;
    [[nodiscard]] bool takes_one_pass(const Device& device) const;

    Program arithmetic_;
    Index3 radius_{};
    std::optional<Ending> ending_;
    std::vector<float> taps_;  // of x, y and z in turn; empty for an extremum
};

}  // namespace voxwright
