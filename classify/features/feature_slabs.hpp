#pragma once

#include "classify/features/feature_set.hpp"
#include "classify/features/further_volumes.hpp"
#include "classify/features/samples.hpp"
#include "classify/features/structure_tensor.hpp"
#include "core/compute/slabs.hpp"

namespace voxwright {

/// The highest derivative order needed at each scale, or -1 if the scale is unused.
using FeatureOrders = std::array<std::int32_t, FeatureSet::scale_count>;

/// The features that are computed for whole slabs.
struct UsedFeatures {
    /// Those of the scan, and then of each further volume. A volume that is left out gets all its features.
    std::vector<FeatureOrders> orders;
    bool has_texture = false;
};

/// The inputs of features.cl for a range of slices.
struct FeatureSlab {
    /// The smoothed slabs, with a halo of one slice where the volume has one. An unused scale shares the first block.
    std::array<Block, FeatureSet::scale_count> smoothed;
    std::int64_t first_slice = 0;
    Buffer setting;
    /// For each further volume, a slab of its values and one for each scale, all multiplied by its gain. Those of
    /// the structure tensor follow, if it is used.
    Buffer further;
};

/// Computes features on a grid, a slab at a time.
class FeatureMaker {
public:
    FeatureMaker(const FeatureSet& features, const Grid& grid, UsedFeatures used = {});

    [[nodiscard]] Index3 halo() const;
    /// Values are multiplied by `gain`.
    FeatureSlab make_slab(Device& device, const Block& input, float gain, std::int64_t first, std::int64_t count,
                          std::span<const FurtherBlock> further) const;
    /// Like `make_slab`, for a box of `input`. The result is exact except at the box's faces that lie inside `input`.
    FeatureSlab make_part(Device& device, const Block& input, float gain, const Box& box,
                          std::span<const FurtherBlock> further) const;
    /// An upper bound on the memory that `make_slab` allocates for the slices of `tile`, or `make_part` for fewer rows.
    [[nodiscard]] std::int64_t tile_bytes(const Device& device, const Index3& size, const Index3& tile) const;
    /// The same for `gather`.
    [[nodiscard]] std::int64_t gather_bytes(const Device& device, const Index3& size) const;
    /// How many float32 copies of a slice that is.
    [[nodiscard]] std::int64_t copies() const;
    [[nodiscard]] Program program(const Device& device, VoxelType input) const;

    /// Computes the features of the painted voxels with the same code as prediction, except that the structure tensor
    /// is summed at each of them. Only the boxes around strokes are smoothed.
    Samples gather(Device& device, const Block& input, float gain, const Painted& painted,
                   std::span<const FurtherBlock> further = {}) const;

    /// The number of slices to process at a time, if each slice needs `copies` float32 copies.
    static std::int64_t slab_depth(const Index3& size, std::int64_t copies);
    /// Such a slab or, where the slices are so large that it would be thin, a band of rows through more slices.
    static Index3 tile_for(const Index3& size, std::int64_t copies);

private:
    /// The features of some voxels, given in the block's indices, one after the other.
    std::vector<float> gather_near(Device& device, const Block& input, float gain, std::span<const Index3> voxels,
                                   std::span<const FurtherBlock> further) const;

    /// Smooths a volume at one scale, within the box that is being made.
    using Smoother = std::function<Block(const Block& volume, int scale)>;

    /// Fills in all but the setting.
    void smooth_all(Device& device, const Block& input, float gain, std::span<const FurtherBlock> further,
                    const Box& box, const Smoother& smooth, FeatureSlab& slab) const;
    Buffer upload_setting(Device& device, const Index3& origin, const Slices& slab, float gain) const;

    FeatureSet features_;
    Grid grid_;
    std::vector<FeatureOrders> orders_;
    bool has_texture_;
    StructureTensor tensor_;
    std::vector<SeparableFilter> filters_;
};

/// Whether a scan is in Hounsfield units, which are the same on every scanner.
bool is_ct(const Slabs& scan);

/// The normalisation factor for a scan's values. The brightness of a scan is the mean magnitude of the voxels whose
/// magnitude is above the overall mean.
float gain_for(const Slabs& scan, const FeatureSet& features);

}  // namespace voxwright
