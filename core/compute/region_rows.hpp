#pragma once

#include <array>
#include <vector>

#include "core/compute/block.hpp"

namespace voxwright {

/// The size of the least box that holds a header's region, or else its grid.
Index3 region_size(const Header& header);

/// A header's region as one span per row: the voxels whose centres lie in the region, or all voxels if there is none.
/// Kernels read it through region_rows.cl.
class RegionRows {
public:
    /// Covers a box of the header's grid. The spans are in the box's indices.
    RegionRows(const Header& header, const Box& box);
    explicit RegionRows(const DeviceVolume& volume) : RegionRows(volume.header, volume.block.box) {}

    [[nodiscard]] std::int64_t voxels() const;
    Buffer upload(Device& device) const { return device.upload(stretches_); }
    /// What `upload` allocates.
    static std::int64_t bytes(const Index3& size) { return round_up(16 * (size[1] + 1), 256); }

private:
    /// The inner span excludes the voxels that have a face on the border. End indices are exclusive.
    struct Stretch {
        std::int32_t begin = 0, end = 0, inner_begin = 0, inner_end = 0;
    };

    std::vector<Stretch> stretches_;  // along z, and then along x for each y
};

}  // namespace voxwright
