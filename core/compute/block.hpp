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

/// A box of voxels on the device. Each row is padded to a multiple of 16 voxels, so that kernels load and store
/// whole aligned vectors at any size. What the padding holds is undefined.
struct Block {
    Buffer buffer;
    VoxelType type = VoxelType::uint8;
    /// Its place in the whole grid.
    Box box;

    [[nodiscard]] const Index3& size() const { return box.size; }
    [[nodiscard]] std::int64_t pitch() const { return round_up(box.size[0], 16); }
    [[nodiscard]] std::int64_t rows() const { return box.size[1] * box.size[2]; }
    [[nodiscard]] std::int64_t padded_voxels() const { return pitch() * rows(); }
    [[nodiscard]] std::int64_t bytes() const { return padded_voxels() * bytes_per_voxel(type); }
    [[nodiscard]] KernelShape shape() const;
    [[nodiscard]] Slices slices() const { return {box.origin[2], box.size[2]}; }
    /// Where slices of the grid begin and end in this block, as an int2.
    [[nodiscard]] std::array<std::int32_t, 2> place_of(const Slices& part) const {
        return {narrow(part.first - box.origin[2]), narrow(part.end() - box.origin[2])};
    }
};

/// The device memory that a block would take.
std::int64_t block_bytes(VoxelType type, const Index3& size);
/// The same for a whole volume, as the pool counts it.
std::int64_t device_bytes(const Header& header);
/// Kernels that label and measure count the voxels of a block in 32 bits.
bool is_countable(const Index3& size);
Block allocate_block(Device& device, VoxelType type, const Box& box);

/// Fills `part` from the voxels of `block` that begin at the block's own index `first`.
void copy_part(Device& device, const Block& block, const Index3& first, const Block& part);

/// A copy of a box of the grid, which `block` must hold.
Block part_of(Device& device, const Block& block, const Box& box);

/// Copies `count` slices between blocks of one type, width and height.
void copy_slices(Device& device, const Block& source, std::int64_t first, std::int64_t count, const Block& target,
                 std::int64_t target_first);

/// These move whole slices, as many as `bytes` holds, beginning at the block's slice `first`.
void write_slices(Device& device, const Block& block, std::int64_t first, std::span<const std::byte> bytes);
void read_slices(Device& device, const Block& block, std::int64_t first, std::span<std::byte> bytes);

/// Some slices of the grid, from a block of uint32.
std::vector<std::uint32_t> download_slices(Device& device, const Block& block, const Slices& slices);

/// A volume that lives on the device.
struct DeviceVolume {
    Header header;
    Block block;
    /// Flags for each voxel, as sample.cl defines them. Without it, all of the header's region is the sample.
    std::optional<Block> sample;
};

DeviceVolume upload(Device& device, const Volume& volume);
Volume download(Device& device, const DeviceVolume& volume);

/// How many voxels a work-item takes at once, where the widest type that it reads or writes is `widest`.
std::int64_t lanes_for(const Device& device, VoxelType widest);

}  // namespace voxwright
