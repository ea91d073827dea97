#include "core/compute/block.hpp"

namespace voxwright {

namespace {

Rows rows_of(const Block& block, std::int64_t first_slice, std::size_t bytes) {
    const std::int64_t row_bytes = block.size()[0] * bytes_per_voxel(block.type);
    return {.first = first_slice * block.size()[1],
            .count = static_cast<std::int64_t>(bytes) / row_bytes,
            .bytes = row_bytes,
            .pitch_bytes = block.pitch() * bytes_per_voxel(block.type)};
}

}  // namespace

KernelShape Block::shape() const {
    return {narrow(size()[0]), narrow(size()[1]), narrow(size()[2]), narrow(pitch())};
}

std::int64_t block_bytes(VoxelType type, const Index3& size) {
    return Block{.type = type, .box = {.size = size}}.bytes();
}

std::int64_t device_bytes(const Header& header) {
    return round_up(block_bytes(header.type, header.grid.size), 256);
}

bool is_countable(const Index3& size) {
    return block_bytes(VoxelType::uint8, size) < UINT32_MAX - 64;
}

Block allocate_block(Device& device, VoxelType type, const Box& box) {
    return {device.allocate(block_bytes(type, box.size)), type, box};
}

void copy_part(Device& device, const Block& block, const Index3& first, const Block& part) {
    const std::int64_t lanes = lanes_for(device, block.type);
    const std::int64_t vectors = part.padded_voxels() / lanes;
    device.launch_each(Program{{"common/copy_part.cl"}}.define("INPUT", block.type).define("LANES", lanes), "copy_part",
                       vectors, {block.buffer, block.shape(), as_int4(first), part.buffer, part.shape(), vectors});
}

Block part_of(Device& device, const Block& block, const Box& box) {
    if (box == block.box) return block;
    Block part = allocate_block(device, block.type, box);
    const Index3& origin = block.box.origin;
    copy_part(device, block, {box.origin[0] - origin[0], box.origin[1] - origin[1], box.origin[2] - origin[2]}, part);
    return part;
}

void copy_slices(Device& device, const Block& source, std::int64_t first, std::int64_t count, const Block& target,
                 std::int64_t target_first) {
    const std::int64_t slice = source.bytes() / source.size()[2];
    device.copy(source.buffer, target.buffer, count * slice, first * slice, target_first * slice);
}

void write_slices(Device& device, const Block& block, std::int64_t first, std::span<const std::byte> bytes) {
    device.write(block.buffer, rows_of(block, first, bytes.size()), bytes.data());
}

void read_slices(Device& device, const Block& block, std::int64_t first, std::span<std::byte> bytes) {
    device.read(block.buffer, rows_of(block, first, bytes.size()), bytes.data());
}

std::vector<std::uint32_t> download_slices(Device& device, const Block& block, const Slices& slices) {
    std::vector<std::uint32_t> values(block.size()[0] * block.size()[1] * slices.count);
    read_slices(device, block, block.place_of(slices)[0], std::as_writable_bytes(std::span(values)));
    return values;
}

DeviceVolume upload(Device& device, const Volume& volume) {
    DeviceVolume uploaded{volume.header(), allocate_block(device, volume.header().type, {.size = volume.size()})};
    write_slices(device, uploaded.block, 0, volume.bytes());
    return uploaded;
}

Volume download(Device& device, const DeviceVolume& volume) {
    Volume downloaded(volume.header);
    read_slices(device, volume.block, 0, downloaded.bytes());
    return downloaded;
}

std::int64_t lanes_for(const Device& device, VoxelType widest) {
    // A GPU has its best memory throughput at 16 bytes per work-item.
    return device.style() == KernelStyle::gpu ? 16 / bytes_per_voxel(widest) : 16;
}

}  // namespace voxwright
