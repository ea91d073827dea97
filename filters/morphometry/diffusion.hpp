#pragma once

#include "core/compute/block.hpp"

namespace voxwright {

/// Steady diffusion between the first and the last face of a block along an axis.
struct Diffusion {
    /// A uint8 block. The voxels that have `flag` set conduct, through their faces.
    Block flags;
    std::uint32_t flag = 1;
    int axis = 2;
    Vector3 spacing{1, 1, 1};
    int most_iterations = 3000;

    /// The flux as a share of that through the whole block, to about four digits. Empty if the solver has not
    /// converged.
    [[nodiscard]] std::optional<double> relative_diffusivity(Device& device) const;
    /// What that allocates.
    static std::int64_t bytes(const Index3& size);
};

}  // namespace voxwright
