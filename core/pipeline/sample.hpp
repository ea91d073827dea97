#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

// The sample is the voxels that are data. A region lies in the header; padding and masks need a volume of flags, which
// these plans make and use.

/// These mirror sample.cl.
struct SampleFlags {
    static constexpr std::int32_t not_padding = 1;
    static constexpr std::int32_t not_masked = 2;
    static constexpr std::int32_t within_border = 4;
    static constexpr std::int32_t all = not_padding | not_masked | within_border;
};

/// From a volume to its flags. All are set, except at the padding of `limits` and beyond its bounds.
Plan plan_sample(const Header& volume, const SampleLimits& limits);
/// Clears some flags where the other volume is 0.
Plan plan_narrowing(const Header& flags, std::int32_t cleared);
/// Sets a mask or labels to 0 where the flags, which are the other volume, leave a voxel out.
Plan plan_confinement(const Header& volume, Confinement confinement);
/// Fills what lies outside the region: with the lowest value, or in a mask or labels with 0.
Plan plan_region_fill(const Header& volume);

/// Sets the voxels of a block to 0 that lie outside the header's region, or that `flags` leave out. Those may be null.
void clear_outside_sample(Device& device, const Header& header, const Block* flags, const Block& block);

/// These give the same voxels with another sample, for a volume that has a field of view. The first lacks the rim into
/// which filters have blended the padding.
Slabs without_blended_rim(const Slabs& volume);
Slabs with_padding_as_sample(const Slabs& volume);

/// Such as "region within the mask", for what a volume fraction is of.
std::string describe_sample(const Header& header);

}  // namespace voxwright
