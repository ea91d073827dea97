#pragma once

#include "core/compute/separable.hpp"
#include "filters/labels/voxel_loop.hpp"

namespace voxwright {

/// Joint smoothing of labels. Their indicators are filtered by 2 G(σ) − G(2σ). A Gaussian alone moves a surface
/// by σ² times its mean curvature, and so shrinks what is convex; the second term cancels that.
class LabelSmoother {
public:
    /// `sigma` is in voxels.
    explicit LabelSmoother(const Vector3& sigma);

    [[nodiscard]] const Index3& halo() const { return filters_.back().radius(); }
    /// Other labels than the `changeable` neither gain nor lose a voxel. The blocks must differ.
    void apply(Device& device, const Block& labels, const LabelSet& changeable, const Block& output) const;
    [[nodiscard]] std::int64_t scratch_bytes(const Device& device, VoxelType type, const Index3& size) const;

private:
    std::vector<SeparableFilter> filters_;
};

}  // namespace voxwright
