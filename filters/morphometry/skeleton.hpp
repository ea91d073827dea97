#pragma once

#include "filters/morphometry/phase.hpp"

namespace voxwright {

/// The curve skeleton of a phase, as bits on the device. skeleton.cl tells the method. Each rank finds all of it.
class Skeleton {
public:
    /// End branches are pruned unless they reach more than `margin`, in the smallest spacing, beyond the largest ball
    /// around their junction.
    Skeleton(const Phase& phase, double margin);
    static constexpr double usual_margin = 2;
    /// The device memory that it needs for the whole volume, after the distances of the phase.
    static std::int64_t bytes(const Index3& size);

    /// Fills a uint8 volume with 1 on the skeleton, or if it `tells_parts`, with 2 at junctions and 3 at ends.
    void write(const Slabs& output, bool tells_parts) const;
    /// In storage order.
    [[nodiscard]] std::vector<Index3> voxels() const;

private:
    /// The `Layout` of skeleton.cl.
    struct Layout {
        std::int32_t words, y, z, slice;
        explicit Layout(const Index3& size);
    };

    /// What thinning keeps beside the topology. The kernels take it as `keeps_ends`.
    enum class Kept : std::int32_t { isthmuses, ends };

    /// Gathers the distances, in steps of what it gives.
    double gather_depths(const Phase& phase);
    /// One round over the six faces, down to a depth. Gives whether it has deleted anything.
    bool thin_once(Kept kept, std::int32_t depth);
    void thin(Kept kept);
    void launch(const char* kernel, KernelArguments arguments) const;

    Device& device_;
    Layout layout_;
    /// A rank without slabs has none.
    std::int64_t count_ = 0;
    /// The distances as uint8.
    Block depths_;
    std::int32_t deepest_ = 0;
    Buffer bits_, candidates_, anchors_;
};

}  // namespace voxwright
