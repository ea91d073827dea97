#include "render/interop/packer.hpp"

#include <algorithm>

#include "core/compute/gaussian_taps.hpp"
#include "core/compute/separable.hpp"

namespace voxwright {

namespace {

Program bricks_program(const Device& device, VoxelType type) {
    return Program{{"texture/bricks.cl"}}.define("INPUT", type).define("LANES", lanes_for(device, type));
}

Block reduced(Device& device, const Block& block, const Index3& size, bool holds_labels) {
    if (size == block.size()) return block;
    Block smaller = allocate_block(device, block.type, {.size = size});
    device.launch_each(
        bricks_program(device, block.type), "shrink", smaller.padded_voxels(),
        {block.buffer, block.shape(), smaller.buffer, smaller.shape(), holds_labels ? 1 : 0, smaller.padded_voxels()});
    return smaller;
}

}  // namespace

Packer::Packer(Device& device, const Staging& staging, const Block& block, TexelFormat format, bool holds_labels)
    : device_(device),
      staging_(staging),
      block_(staging.is_for_slices
                 ? block
                 : reduced(device, block, staging.fitted(block.size(), bytes_per_texel(format)), holds_labels)),
      format_(format),
      lanes_(std::min(lanes_for(device, block.type), lanes_for(device, storage_of(format)))) {
    program_.define("INPUT", block.type).define("OUTPUT", storage_of(format)).define("LANES", lanes_);
}

Texels Packer::pack(std::int32_t bias) {
    const Texels texels = allocate(format_, block_.size());
    const std::int64_t vectors = block_.padded_voxels() / lanes_;
    device_.launch_each(program_, "pack_texels", vectors,
                        {block_.buffer, block_.shape(), vectors, bias, texels.on_device});
    return deliver(texels);
}

Packer::Coverage Packer::coverage(const HiddenLabels& chosen, bool with_rest, bool with_ranges) {
    std::vector<std::uint8_t> marks(palette_size + 1, with_rest ? 255 : 0);
    for (int label = 0; label < palette_size; ++label) marks[label] = label != 0 && chosen[label] ? 255 : 0;
    const std::int64_t vectors = block_.padded_voxels() / lanes_;
    const Block sharp = allocate_block(device_, VoxelType::uint8, block_.box);
    device_.launch_each(program_, "mark_shown", vectors, {block_.buffer, vectors, device_.upload(marks), sharp.buffer});
    const Block smooth = allocate_block(device_, VoxelType::uint8, block_.box);
    SeparableFilter::weighted_sum(gaussian_taps({1.1, 1.1, 1.1})).apply(device_, sharp, smooth);
    const Texels texels = allocate(TexelFormat::unorm8, block_.size());
    device_.launch_each(program_, "pack_coverage", vectors,
                        {sharp.buffer, smooth.buffer, block_.shape(), vectors, texels.on_device});
    return {deliver(texels), with_ranges ? ranges_of(sharp, {0, 255}) : Texels{}};
}

Texels Packer::ranges_of(const Block& block, const ValueRange& unit) {
    const Index3 counts = brick_counts(block.size());
    const auto side = narrow(brick_side(block.size()));
    const Program program = bricks_program(device_, block.type);
    const Block columns = allocate_block(device_, block.type, {.size = {block.size()[0], counts[1], 2 * counts[2]}});
    const std::int64_t vectors = columns.padded_voxels() / 2 / lanes_for(device_, block.type);
    device_.launch_each(program, "range_of_rows", vectors,
                        {block.buffer, block.shape(), side, narrow(counts[1]), vectors, columns.buffer});
    const Texels texels = allocate(TexelFormat::float32, {counts[0], counts[1], 2 * counts[2]});
    device_.launch_each(program, "range_of_bricks", voxel_count(counts),
                        {columns.buffer, columns.shape(), side, narrow(counts[0]), static_cast<float>(unit.low),
                         static_cast<float>(1 / unit.width()), voxel_count(counts), texels.on_device});
    return deliver(texels);
}

Texels Packer::allocate(TexelFormat format, const Index3& size) {
    Index3 stored = size;
    if (const std::int64_t side = staging_.largest_side; std::ranges::max(size) > side) {
        const std::int64_t rows = divide_up(voxel_count(size), side);
        stored = {side, std::min(rows, side), divide_up(rows, side)};
    }
    return {format, size, stored, device_.allocate(voxel_count(stored) * bytes_per_texel(format))};
}

Texels Packer::deliver(Texels texels) {
    if (staging_.route == Route::shared_context) {
        // Another queue reads the texels next.
        device_.finish();
    } else {
        const std::int64_t bytes = voxel_count(texels.stored_size) * bytes_per_texel(texels.format);
        texels.on_host = std::make_shared<std::vector<std::byte>>(device_.download<std::byte>(texels.on_device, bytes));
        texels.on_device = {};
    }
    return texels;
}

}  // namespace voxwright
