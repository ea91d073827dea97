#pragma once

#include <array>
#include <vector>

#include "core/compute/block.hpp"

namespace voxwright {

/// The voxels whose centres lie in a header's region, or else all, as one stretch of each row. Kernels read it through
/// region_rows.cl.
class RegionRows {
public:
    /// For a box of the header's grid, in whose indices it counts.
    RegionRows(const Header& header, const Box& box);
    explicit RegionRows(const DeviceVolume& volume) : RegionRows(volume.header, volume.block.box) {}

    [[nodiscard]] std::int64_t voxels() const;
    Buffer upload(Device& device) const { return device.upload(stretches_); }
    /// What `upload` allocates.
    static std::int64_t bytes(const Index3& size) { return round_up(16 * (size[1] + 1), 256); }

private:
    /// The inner part leaves out the voxels that have a face on the border. Ends are excluded.
    struct Stretch {
        std::int32_t begin = 0, end = 0, inner_begin = 0, inner_end = 0;
    };

    std::vector<Stretch> stretches_;  // along z, and then along x for each y
};

}  // namespace voxwright
