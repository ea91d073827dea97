#pragma once

#include "classify/features/feature_set.hpp"
#include "classify/features/samples.hpp"
#include "core/compute/separable.hpp"
#include "core/compute/slabs.hpp"

namespace voxwright {

/// For each scale, the highest derivative that is needed, or -1 for nothing at all.
using FeatureOrders = std::array<std::int32_t, FeatureSet::scale_count>;

/// What features.cl needs for some slices of a volume.
struct FeatureSlab {
    /// They reach one slice farther, where there is one. A scale that is not needed shares the first's.
    std::array<Block, FeatureSet::scale_count> smoothed;
    std::int64_t first_slice = 0;
    Buffer setting;
};

/// Computes features on a grid, a slab at a time.
class FeatureMaker {
public:
    FeatureMaker(const FeatureSet& features, const Grid& grid, const FeatureOrders& orders = {2, 2, 2, 2});

    [[nodiscard]] Index3 halo() const;
    /// Values are multiplied by `gain`.
    FeatureSlab make_slab(Device& device, const Block& input, float gain, std::int64_t first, std::int64_t count) const;
    /// The same for a box of `input` alone, which is right except at those of its faces that cut through `input`.
    FeatureSlab make_part(Device& device, const Block& input, float gain, const Box& box) const;
    /// At most what `make_slab` allocates.
    [[nodiscard]] std::int64_t slab_bytes(const Device& device, const Index3& size, std::int64_t count) const;
    static Program program(const Device& device, VoxelType input);

    /// By the code that prediction uses. Slabs with nothing painted are passed over.
    Samples gather(Device& device, const Block& input, float gain, const Painted& painted) const;

    /// How many slices to take at a time, if each needs so many float32 copies.
    static std::int64_t slab_depth(const Index3& size, std::int64_t copies);

private:
    Buffer upload_setting(Device& device, const Index3& origin, std::int64_t first_slice, float gain) const;

    FeatureSet features_;
    Grid grid_;
    FeatureOrders orders_;
    std::vector<SeparableFilter> filters_;
};

/// Whether a scan is in Hounsfield units, which are the same on every scanner.
bool is_ct(const Slabs& scan);

/// What the values of a scan are multiplied by. Its brightness is the mean magnitude of the voxels whose magnitude is
/// above the mean.
float gain_for(const Slabs& scan, const FeatureSet& features);

}  // namespace voxwright
