#include "core/compute/stencil.hpp"

#include "core/compute/two_passes.hpp"

namespace voxwright {

namespace {

/// The size of the padded copy of `depth` slices. Kernels read whole vectors and whole tiles, even at the far
/// faces.
Index3 padded_size(const Stencil& stencil, const Index3& size, std::int64_t depth) {
    return {round_up(size[0], 16) + round_up(2 * stencil.halo[0], 16) + 16,
            round_up(size[1], stencil.rows) + 2 * stencil.halo[1],
            round_up(depth, stencil.gpu_slices) + 2 * stencil.halo[2]};
}

/// Two slabs exist at a time, and together they should take no more memory than the input.
std::int64_t slab_depth(const Stencil& stencil, VoxelType input, const Index3& size) {
    const Index3 slice = padded_size(stencil, size, 0);
    const std::int64_t affordable =
        block_bytes(input, size) / 2 / block_bytes(stencil.between, {slice[0], slice[1], 1});
    const std::int64_t depth = std::max({affordable - 2 * stencil.halo[2], 2 * stencil.halo[2], std::int64_t{1}});
    return 2 * depth > size[2] ? size[2] : round_up(divide_up(size[2], divide_up(size[2], depth)), stencil.gpu_slices);
}

}  // namespace

void pad_block(Device& device, const Block& input, const Index3& first, const Block& padded, std::int64_t depth,
               Stencil::Border border, bool takes_heights) {
    const std::int64_t lanes = lanes_for(device, padded.type);
    Program program{{"common/pad.cl"}};
    program.define("INPUT", input.type).define("BETWEEN", padded.type).define("LANES", lanes);
    program.define("BORDER", static_cast<std::int64_t>(border)).define("TAKES_HEIGHTS", takes_heights ? 1 : 0);
    const std::int64_t vectors = padded.pitch() * padded.size()[1] * depth / lanes;
    device.launch_each(program, "pad", vectors,
                       {input.buffer, input.shape(), as_int4(first), padded.buffer, padded.shape(), vectors});
}

std::int64_t Stencil::scratch_bytes(VoxelType input, const Index3& size) const {
    const std::int64_t depth = slab_depth(*this, input, size);
    constexpr std::int64_t rounding = 1024;
    return (depth < size[2] ? 2 : 1) * block_bytes(between, padded_size(*this, size, depth)) + 4 * std::ssize(table) +
           rounding;
}

void Stencil::apply(Device& device, const Block& input, const Block& output) const {
    const bool gpu = device.style() == KernelStyle::gpu;
    const std::int64_t group_size = gpu ? gpu_group_size : 1;
    const std::int64_t width = std::min<std::int64_t>(gpu ? gpu_width : 512, between == VoxelType::int64 ? 256 : 512);
    const std::int64_t slices = gpu ? gpu_slices : 1;
    Program code = program;
    code.files.insert(code.files.begin(), "common/stencil.cl");
    code.define("BETWEEN", between).define("OUTPUT", output.type).define("LANES", gpu ? gpu_lanes : 16);
    code.define("GROUP_SIZE", group_size).define("ROWS", rows).define("WIDTH", width).define("SLICES", slices);
    const std::int64_t groups_per_piece =
        device.groups_per_piece(cost * static_cast<double>(std::min(width, input.pitch()) * rows * slices));

    const Index3& size = input.size();
    const std::int64_t depth = slab_depth(*this, input.type, size);
    const Buffer entries = device.upload(table);
    pass_through_slabs(
        device, size[2], depth,
        [&](std::int64_t first, std::int64_t count) {
            Block slab = allocate_block(device, between, {.size = padded_size(*this, size, depth)});
            pad_block(device, input, {-halo[0], -halo[1], first - halo[2]}, slab, round_up(count, slices) + 2 * halo[2],
                      border, takes_heights);
            return slab;
        },
        [&](const Block& slab, std::int64_t first, std::int64_t count) {
            const std::int64_t groups =
                divide_up(input.pitch(), width) * divide_up(size[1], rows) * divide_up(count, slices);
            device.launch_in_pieces(
                code, "stencil", groups, group_size, groups_per_piece,
                {slab.buffer, slab.shape(), as_int4(halo), entries, output.buffer, output.shape(), narrow(first)});
        });
}

}  // namespace voxwright
