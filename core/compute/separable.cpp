#include "core/compute/separable.hpp"

#include <algorithm>

#include "core/compute/two_passes.hpp"

namespace voxwright {

namespace {

/// The `Axis` of separable_common.cl.
struct KernelAxis {
    std::int32_t radius, first_tap;
};

constexpr std::int64_t taps_and_rounding = 8192;
constexpr std::int64_t cpu_voxels_per_launch = 1 << 23;
/// From this radius on, it is faster for GPU work-items to share their loads than to read each window in full.
constexpr std::int64_t long_radius = 20;

// These mirror separable_gpu.cl.
constexpr std::int64_t gpu_group_size = 256;
constexpr std::int64_t gpu_span = 8;
constexpr std::int64_t gpu_columns_per_group = 32;
constexpr std::int64_t gpu_long_columns = 16;
constexpr std::int64_t gpu_tile_values = gpu_group_size * gpu_span * 4;

// These are for marching.cl. A longer filter would spend most of a tile on its halo, and is quicker in two passes.
constexpr std::int64_t longest_marching_radius = 4;
constexpr Index3 marching_tile{64, 20, 64};

/// The `Tiling` of separable_gpu.cl: how the plane is cut into tiles that fit local memory.
struct Tiling {
    std::int32_t width, halo, height, across, down;
};

Tiling tiling_for(const Block& block, std::int64_t radius_x) {
    constexpr std::int64_t most_columns = gpu_tile_values / gpu_span;
    // A tile that spans whole rows needs no halo.
    const std::int64_t halo = block.pitch() <= most_columns ? 0 : round_up(radius_x, 8);
    const std::int64_t across = divide_up(block.pitch(), most_columns - 2 * halo);
    const std::int64_t width = round_up(divide_up(block.pitch(), across), 16);
    const std::int64_t height = most_columns / (width + 2 * halo) * gpu_span;
    return {narrow(width), narrow(halo), narrow(height), narrow(divide_up(block.pitch(), width)),
            narrow(divide_up(block.size()[1], height))};
}

/// The `Workspace` of separable_cpu.cl: the rows that each work-item keeps in its cache. Lengths count vectors.
struct Workspace {
    std::int32_t stretch, row_stride, batch_stride, per_worker;
};

Workspace workspace_for(std::int64_t pitch, const Index3& radius, VoxelType work) {
    const std::int64_t row = pitch / 16;
    const std::int64_t stretch = 4096 / (16 * bytes_per_voxel(work));
    // An odd stride spreads the rows of the ring buffer over the cache's sets.
    const std::int64_t row_stride = round_up(row, 4) + 1;
    const std::int64_t for_z = (2 * radius[2] + 3) * (stretch + 1);
    const std::int64_t batch_stride = row_stride + 2 * divide_up(radius[0], 16) + 1;
    constexpr std::int64_t batch_rows = 8;
    const std::int64_t for_yx = (2 * radius[1] + 3) * row_stride + batch_rows * batch_stride;
    return {narrow(stretch), narrow(row_stride), narrow(batch_stride), narrow(round_up(std::max(for_z, for_yx), 8))};
}

std::int64_t cpu_workers(const Device& device) {
    return 2 * std::int64_t{device.info().compute_units};
}

std::int64_t workspace_bytes(const Device& device, std::int64_t pitch, const Index3& radius, VoxelType work) {
    if (device.style() == KernelStyle::gpu) return 0;
    return cpu_workers(device) * workspace_for(pitch, radius, work).per_worker * 16 * bytes_per_voxel(work);
}

}  // namespace

/// Launches the two kernels on slabs of slices, in the style of the device.
class SeparableFilter::Passes {
public:
    Passes(Device& device, const SeparableFilter& filter, const Block& input)
        : device_(device),
          filter_(filter),
          gpu_(device.style() == KernelStyle::gpu),
          work_(filter.type_between_passes(input.type)),
          taps_(device.upload(filter.taps_)),
          rows_(device.allocate(workspace_bytes(device, input.pitch(), filter.radius_, work_))),
          workspace_(workspace_for(input.pitch(), filter.radius_, work_)) {
        if (gpu_ && input.bytes() / input.size()[2] >> 32 != 0) {
            throw Error("A slice of this volume takes 4 GiB or more, which is too much to filter on a GPU.");
        }
    }

    /// Fills `count` slices of `slab` from those of `input` that begin at `first`.
    void along_z(const Block& input, std::int64_t first, std::int64_t count, const Block& slab) {
        const Program code = program(input.type, slab.type);
        if (gpu_) {
            const std::int64_t groups = divide_up(input.pitch() * input.size()[1] / 4, gpu_columns_per_group) *
                                        divide_up(count, gpu_group_size / gpu_columns_per_group * gpu_span);
            launch_on_gpu(code, "filter_z", groups,
                          {input.buffer, slab.buffer, input.shape(), narrow(first), narrow(count), taps_, axis(2)});
        } else {
            device_.launch(code, "filter_z", cpu_workers(device_), 1,
                           {input.buffer, slab.buffer, input.shape(), narrow(first), narrow(count), taps_, axis(2),
                            rows_, workspace_});
        }
    }

    /// Fills the slices of `output` that begin at `first` from `count` slices of `slab`.
    void along_y_and_x(const Block& slab, std::int64_t first, std::int64_t count, const Block& output,
                       const Block& kept) {
        Program code = program(slab.type, output.type);
        if (filter_.ending_) code.define("KEPT", kept.type);
        const Ending ending = filter_.ending_.value_or(Ending{});
        if (gpu_) {
            const Tiling tiling = tiling_for(output, filter_.radius_[0]);
            launch_on_gpu(code, "filter_yx", count * tiling.across * tiling.down,
                          {slab.buffer, output.buffer, output.shape(), narrow(first), taps_, axis(1), axis(0), tiling,
                           kept.buffer, ending});
        } else {
            device_.launch(code, "filter_yx", cpu_workers(device_), 1,
                           {slab.buffer, output.buffer, output.shape(), narrow(first), narrow(count), 0, taps_, axis(2),
                            axis(1), axis(0), rows_, workspace_, kept.buffer, ending});
        }
    }

    void all_at_once(const Block& input, const Block& output, const Block& kept) {
        Program code = program(input.type, output.type);
        if (filter_.ending_) code.define("KEPT", kept.type);
        const Ending ending = filter_.ending_.value_or(Ending{});
        const Index3& size = input.size();
        if (gpu_) {
            const Tiling tiling = tiling_for(output, filter_.radius_[0]);
            launch_on_gpu(code, "filter_small", size[2] * tiling.across * tiling.down,
                          {input.buffer, output.buffer, output.shape(), taps_, axis(2), axis(1), axis(0), tiling,
                           kept.buffer, ending});
            return;
        }
        const std::int64_t depth = std::max(2 * cpu_voxels_per_launch / (size[0] * size[1]), cpu_workers(device_));
        for (std::int64_t first = 0; first < size[2]; first += depth) {
            device_.progress().advance(static_cast<double>(first) / static_cast<double>(size[2]));
            device_.launch(
                code, "filter_yx", cpu_workers(device_), 1,
                {input.buffer, output.buffer, output.shape(), narrow(first), narrow(std::min(depth, size[2] - first)),
                 1, taps_, axis(2), axis(1), axis(0), rows_, workspace_, kept.buffer, ending});
        }
    }

    /// A minimum or maximum filter on a GPU, with one pass per axis. Its cost does not depend on the radius.
    void axis_by_axis(const Block& input, const Block& output) {
        const Program code = program(input.type, output.type);
        const Index3& size = input.size();
        const Block between = allocate_block(device_, input.type, input.box);
        const auto along_lines = [&](const Block& from, const Block& to, int along, std::int64_t across) {
            const std::int64_t sheets = along == 2 ? 1 : size[2];
            const std::int64_t groups = sheets * divide_up(across, gpu_long_columns) *
                                        divide_up(size[along], gpu_group_size / gpu_long_columns * gpu_span);
            launch_on_gpu(code, "filter_long_lines", groups,
                          {from.buffer, to.buffer, narrow(across), narrow(size[along]), axis(along).radius});
        };
        along_lines(input, between, 2, input.pitch() * size[1] / 4);
        along_lines(between, output, 1, input.pitch() / 4);
        const Tiling tiling = tiling_for(output, filter_.radius_[0]);
        const Block& last = tiling.across == 1 ? output : between;
        launch_on_gpu(code, "filter_long_rows", size[2] * tiling.across * tiling.down,
                      {output.buffer, last.buffer, output.shape(), axis(0).radius, tiling});
        device_.copy(last.buffer, output.buffer, output.bytes());
    }

private:
    void launch_on_gpu(const Program& code, const std::string& kernel, std::int64_t groups, KernelArguments arguments) {
        const auto operations = static_cast<double>(gpu_tile_values * 4 * (std::ranges::max(filter_.radius_) + 8));
        device_.launch_in_pieces(code, kernel, groups, gpu_group_size, device_.groups_per_piece(operations), arguments);
    }

    [[nodiscard]] Program program(VoxelType from, VoxelType to) const { return filter_.program(gpu_, from, to, work_); }

    [[nodiscard]] KernelAxis axis(int index) const {
        std::int64_t first_tap = 0;
        for (int before = 0; before < index; ++before) first_tap += 2 * filter_.radius_[before] + 1;
        return {narrow(filter_.radius_[index]), narrow(first_tap)};
    }

    Device& device_;
    const SeparableFilter& filter_;
    bool gpu_;
    VoxelType work_;
    Buffer taps_;
    Buffer rows_;
    Workspace workspace_;
};

SeparableFilter SeparableFilter::weighted_sum(const std::array<std::vector<float>, 3>& taps,
                                              std::optional<Ending> ending) {
    SeparableFilter filter;
    filter.ending_ = ending;
    filter.arithmetic_ = {{"separable/weighted_sum.cl"}};
    for (int axis = 0; axis < 3; ++axis) {
        filter.radius_[axis] = std::ssize(taps[axis]) / 2;
        filter.taps_.insert(filter.taps_.end(), taps[axis].begin(), taps[axis].end());
    }
    return filter;
}

SeparableFilter SeparableFilter::maximum(const Index3& radius) {
    SeparableFilter filter;
    filter.arithmetic_ = Program{{"separable/extremum.cl"}}.define("MAXIMUM", 1);
    filter.radius_ = radius;
    return filter;
}

SeparableFilter SeparableFilter::minimum(const Index3& radius) {
    SeparableFilter filter = maximum(radius);
    filter.arithmetic_ = Program{{"separable/extremum.cl"}}.define("MAXIMUM", 0);
    return filter;
}

Program SeparableFilter::program(bool gpu, VoxelType from, VoxelType to, VoxelType work) const {
    Program code = arithmetic_;
    code.files.insert(code.files.begin(), {"separable/separable_common.cl",
                                           gpu ? "separable/separable_gpu.cl" : "separable/separable_cpu.cl"});
    code.define("INPUT", from).define("OUTPUT", to).define("BETWEEN", work).define("LANES", gpu ? 4 : 16);
    // With three groups on each multiprocessor instead of two, one loads while the others compute.
    if (gpu) code.most_registers = 80;
    return code;
}

bool SeparableFilter::is_short() const {
    // The radius is compiled into the kernel, which takes only a few programs while it is the same along all axes.
    const auto [least, most] = std::ranges::minmax(radius_);
    return is_small() || (!taps_.empty() && least == most && most <= longest_marching_radius);
}

bool SeparableFilter::takes_one_pass(const Device& device) const {
    return device.style() == KernelStyle::gpu ? is_short() : is_small();
}

void SeparableFilter::march(Device& device, const Block& input, const Block& output, const Block& kept) const {
    Program code = program(true, input.type, output.type, type_between_passes(input.type));
    code.files.emplace_back("separable/marching.cl");
    std::array<std::array<float, 2 * longest_marching_radius + 1>, 3> taps{};
    code.define("RADIUS", radius_[0]).define("MOST_TAPS", std::ssize(taps[0]));
    code.define("TILE_WIDTH", marching_tile[0]).define("TILE_HEIGHT", marching_tile[1]);
    code.most_registers = 128;
    if (ending_) code.define("KEPT", kept.type);
    std::int64_t groups = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t count = 2 * radius_[axis] + 1;
        std::copy_n(taps_.begin() + axis * count, count, taps.at(axis).begin());
        groups *= divide_up(input.size()[axis], marching_tile[axis]);
    }
    device.launch_in_pieces(code, "march", groups, gpu_group_size,
                            device.groups_per_piece(100 * static_cast<double>(voxel_count(marching_tile))),
                            {input.buffer, output.buffer, output.shape(), narrow(marching_tile[2]), taps, kept.buffer,
                             ending_.value_or(Ending{})});
}

std::span<const float> SeparableFilter::taps_along_z() const {
    return std::span(taps_).last(2 * radius_[2] + 1);
}

VoxelType SeparableFilter::type_between_passes(VoxelType input) const {
    return taps_.empty() ? input : VoxelType::float32;
}

std::int64_t SeparableFilter::slab_depth(const Device& device, VoxelType input, const Index3& size) const {
    // Two slabs exist at a time, and together they take no more memory than the input.
    const std::int64_t growth = bytes_per_voxel(type_between_passes(input)) / bytes_per_voxel(input);
    std::int64_t depth = growth == 1 ? size[2] : size[2] / (2 * growth);

    if (device.style() == KernelStyle::cpu) {
        // Short launches can be cancelled sooner, but each one reads the filter's halo again.
        const std::int64_t brief = std::max(cpu_voxels_per_launch / (size[0] * size[1]), 8 * radius_[2]);
        if (2 * brief <= size[2]) depth = std::min(depth, brief);
    }
    return std::clamp<std::int64_t>(std::max(depth, radius_[2]), 1, size[2]);
}

std::int64_t SeparableFilter::scratch_bytes(const Device& device, VoxelType input, const Index3& size,
                                            bool in_place) const {
    const VoxelType work = type_between_passes(input);
    const std::int64_t depth = takes_one_pass(device) && !in_place ? 0 : slab_depth(device, input, size);
    return block_bytes(work, {size[0], size[1], depth < size[2] ? 2 * depth : depth}) +
           workspace_bytes(device, round_up(size[0], 16), radius_, work) + taps_and_rounding;
}

void SeparableFilter::apply(Device& device, const Block& input, const Block& output) const {
    const Index3& size = input.size();
    const bool in_place = input.buffer == output.buffer;
    if (!in_place && !is_small() && takes_one_pass(device)) return march(device, input, output, input);
    const std::int64_t depth = slab_depth(device, input.type, size);
    Passes passes(device, *this, input);
    if (is_small() && !in_place) return passes.all_at_once(input, output, input);
    if (taps_.empty() && device.style() == KernelStyle::gpu && std::ranges::max(radius_) >= long_radius) {
        return passes.axis_by_axis(input, output);
    }
    pass_through_slabs(
        device, size[2], depth,
        [&](std::int64_t first, std::int64_t count) {
            Block slab = allocate_block(device, type_between_passes(input.type), {.size = {size[0], size[1], depth}});
            passes.along_z(input, first, count, slab);
            return slab;
        },
        [&](const Block& slab, std::int64_t first, std::int64_t count) {
            passes.along_y_and_x(slab, first, count, output, input);
        });
}

void SeparableFilter::apply_to_slices(Device& device, const Block& input, std::int64_t first,
                                      const Block& output) const {
    Passes passes(device, *this, input);
    const Block slab = allocate_block(device, VoxelType::float32, output.box);
    passes.along_z(input, first, output.size()[2], slab);
    passes.along_y_and_x(slab, 0, output.size()[2], output, output);
}

std::int64_t SeparableFilter::common_depth(const Device& device, const std::vector<SeparableFilter>& filters,
                                           VoxelType input, const Index3& size) {
    std::int64_t depth = 1;
    for (const SeparableFilter& filter : filters) depth = std::max(depth, filter.slab_depth(device, input, size));
    return depth;
}

std::int64_t SeparableFilter::scratch_to_accumulate(const Device& device, const std::vector<SeparableFilter>& filters,
                                                    VoxelType input, const Index3& size) {
    std::int64_t bytes =
        block_bytes(VoxelType::float32, {size[0], size[1], common_depth(device, filters, input, size)});
    for (const SeparableFilter& filter : filters) {
        bytes += workspace_bytes(device, round_up(size[0], 16), filter.radius_, VoxelType::float32) + taps_and_rounding;
    }
    return bytes;
}

void SeparableFilter::accumulate(Device& device, const std::vector<SeparableFilter>& filters, const Block& input,
                                 const Block& output) {
    const Index3& size = input.size();
    // Several filters are quicker in two passes, of which they share some.
    if (filters.size() == 1 && !filters.front().is_small() && filters.front().takes_one_pass(device))
        return filters.front().march(device, input, output, output);
    std::vector<Passes> passes;
    passes.reserve(filters.size());
    for (const SeparableFilter& filter : filters) passes.emplace_back(device, filter, input);
    const std::int64_t depth = common_depth(device, filters, input.type, size);
    const Block slab = allocate_block(device, VoxelType::float32, {.size = {size[0], size[1], depth}});
    for (std::int64_t first = 0; first < size[2]; first += depth) {
        const std::int64_t count = std::min(depth, size[2] - first);
        for (std::size_t i = 0; i < filters.size(); ++i) {
            if (i == 0 || !std::ranges::equal(filters[i].taps_along_z(), filters[i - 1].taps_along_z())) {
                passes[i].along_z(input, first, count, slab);
            }
            passes[i].along_y_and_x(slab, first, count, output, output);
        }
        device.progress().advance(static_cast<double>(first + count) / static_cast<double>(size[2]));
    }
}

}  // namespace voxwright
