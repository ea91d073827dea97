#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

/// The voxels of one label within the sample.
struct Phase {
    /// What `marks` writes.
    struct Codes {
        std::int32_t outside = 0;
        std::int32_t other = 0;
        std::int32_t own = 1;
    };
    /// The codes of phase.cl, for kernels that tell all three apart.
    static constexpr Codes distinct{0, 1, 2};

    Slabs labels;
    /// With none, it is all but 0.
    std::optional<std::uint32_t> label;

    /// The phase that a step's parameter `label` names.
    static Phase of(const Slabs& labels, std::optional<double> label);

    /// A uint8 volume.
    [[nodiscard]] Slabs marks(const Codes& codes) const;
    /// What that allocates for a box, the result included.
    static std::int64_t marks_bytes(const Index3& size);

    /// A float32 volume: within the phase the distance to the nearest other one, and elsewhere 0. The sample's border
    /// bounds nothing.
    [[nodiscard]] Slabs distances() const;
    static std::int64_t distances_bytes(const Device& device, const Index3& size);
};

/// The start of the plan of a step that takes phases. Throws unless the input is a mask or labels.
Plan plan_for_phases(const Header& input);

}  // namespace voxwright
