#pragma once

#include <span>

#include "core/compute/device.hpp"
#include "core/volume.hpp"

namespace voxwright {

constexpr std::int32_t narrow(std::int64_t value) {
    return static_cast<std::int32_t>(value);
}

constexpr std::array<std::int32_t, 4> as_int4(const Index3& index) {
    return {narrow(index[0]), narrow(index[1]), narrow(index[2]), 0};
}

/// The `Shape` of prelude.cl.
struct KernelShape {
    std::int32_t x, y, z, pitch;
};

/// A box of voxels on the device. Each row is padded to a multiple of 16 voxels, so that kernels load and store whole
/// aligned vectors at any size. The content of the padding is undefined.
struct Block {
    Buffer buffer;
    VoxelType type = VoxelType::uint8;
    /// The block's position in the whole grid.
    Box box;

    [[nodiscard]] const Index3& size() const { return box.size; }
    [[nodiscard]] std::int64_t pitch() const { return round_up(box.size[0], 16); }
    [[nodiscard]] std::int64_t rows() const { return box.size[1] * box.size[2]; }
    [[nodiscard]] std::int64_t padded_voxels() const { return pitch() * rows(); }
    [[nodiscard]] std::int64_t bytes() const { return padded_voxels() * bytes_per_voxel(type); }
    [[nodiscard]] KernelShape shape() const;
    [[nodiscard]] Slices slices() const { return {box.origin[2], box.size[2]}; }
    /// The begin and end of a range of grid slices in this block's indices, as an int2.
    [[nodiscard]] std::array<std::int32_t, 2> place_of(const Slices& part) const {
        return {narrow(part.first - box.origin[2]), narrow(part.end() - box.origin[2])};
    }
};

/// The device memory that a block would take.
std::int64_t block_bytes(VoxelType type, const Index3& size);
/// The device memory that a whole volume would take, as the buffer pool counts it.
std::int64_t device_bytes(const Header& header);
/// Whether the voxel count fits the 32-bit counters of the labelling and measuring kernels.
bool is_countable(const Index3& size);
Block allocate_block(Device& device, VoxelType type, const Box& box);

/// Copies a box of `block` into `part`. `first` is the box's origin in the indices of `block`.
void copy_part(Device& device, const Block& block, const Index3& first, const Block& part);

/// Copies a box, given in grid indices, which must lie within `block`.
Block part_of(Device& device, const Block& block, const Box& box);

/// Copies `count` slices between blocks of the same type, width and height.
void copy_slices(Device& device, const Block& source, std::int64_t first, std::int64_t count, const Block& target,
                 std::int64_t target_first);

/// These upload and download as many whole slices as `bytes` holds, starting at the block's slice `first`.
void write_slices(Device& device, const Block& block, std::int64_t first, std::span<const std::byte> bytes);
void read_slices(Device& device, const Block& block, std::int64_t first, std::span<std::byte> bytes);

/// Downloads a range of grid slices from a uint32 block.
std::vector<std::uint32_t> download_slices(Device& device, const Block& block, const Slices& slices);

/// A volume that lives on the device.
struct DeviceVolume {
    Header header;
    Block block;
    /// Per-voxel sample flags, as defined in sample.cl. Without them, the header's whole region is the sample.
    std::optional<Block> sample;
};

DeviceVolume upload(Device& device, const Volume& volume);
Volume download(Device& device, const DeviceVolume& volume);

/// The vector width: how many voxels a work-item processes at once, given the widest type that it reads or writes.
std::int64_t lanes_for(const Device& device, VoxelType widest);

}  // namespace voxwright
