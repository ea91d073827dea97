#include "classify/geodesic/cell_grid.hpp"

#include <algorithm>
#include <cmath>

#include "classify/features/feature_set.hpp"

namespace voxwright {

CellGrid CellGrid::over(const Grid& grid, std::int64_t most) {
    CellGrid cells{.size = grid.size};
    const auto edge = [&](int axis) { return static_cast<double>(cells.factor[axis]) * grid.spacing[axis]; };
    while (cells.padded_count() > most) {
        const int finest = std::ranges::min({0, 1, 2}, {}, [&](int axis) {
            return cells.size[axis] > 1 ? edge(axis) : std::numeric_limits<double>::infinity();
        });
        cells.size[finest] = divide_up(grid.size[finest], ++cells.factor[finest]);
    }
    const Vector3 edges{edge(0), edge(1), edge(2)};
    const double side = typical_spacing({.size = grid.size, .spacing = edges});
    cells.edges = edges / side;
    cells.voxel = typical_spacing(grid) / side;
    return cells;
}

Index3 CellGrid::cube() const {
    const double side = std::max(10 * voxel, 4.0);
    const auto along = [&](int axis) { return std::llround(std::clamp(side / edges[axis], 1.0, 1e6)); };
    return {along(0), along(1), along(2)};
}

int CellGrid::fold_of(const Index3& cell) const {
    const Index3 sides = cube();
    return narrow((cell[0] / sides[0] + cell[1] / sides[1] + cell[2] / sides[2]) % folds);
}

Block cell_means(const Slabs& volume, const std::optional<Slabs>& sample, const CellGrid& cells) {
    Device& device = volume.device();
    Block means{device.allocate_cleared(4 * cells.padded_count()), VoxelType::float32, {.size = cells.size}};
    // A slab does the cells that begin in it.
    const auto cells_of = [&](const Slices& slices) {
        const std::int64_t first = divide_up(slices.first, cells.factor[2]);
        return Slices{first, divide_up(slices.end(), cells.factor[2]) - first};
    };
    const Overlap overlap{0, cells.factor[2] - 1};
    const std::int64_t slice = 12 * block_bytes(VoxelType::uint8, {volume.size()[0], volume.size()[1], 1});
    const Slabs cut =
        volume.fitted([&](std::int64_t depth) { return depth * slice + 2 * means.bytes(); }, overlap.after);
    const auto average = [&](const Slab& slab, const Block& block, std::span<const Block> flags) {
        const Slices own = cells_of(slab);
        const std::int64_t rows = own.count * cells.size[1];
        device.launch_each(
            Program{{"classify/cell_means.cl"}}.define("INPUT", block.type).round_correctly(device.info()),
            "cell_means", rows,
            {block.buffer, flags.empty() ? block.buffer : flags.front().buffer, narrow(std::ssize(flags)),
             block.shape(), narrow(block.box.origin[2]), as_int4(cells.factor), cells.shape(), narrow(own.first), rows,
             means.buffer});
    };
    cut.visit_with(sample ? std::vector{*sample} : std::vector<Slabs>(), cut.slabs(), overlap, average);

    if (Ranks& ranks = volume.ranks(); ranks.count() > 1) {
        const Slices own = cells_of(volume.slices_of(ranks.own()));
        std::vector<float> values(own.count * cells.size[0] * cells.size[1]);
        if (own.count > 0) read_slices(device, means, own.first, std::as_writable_bytes(std::span(values)));
        values = ranks.share(std::move(values));
        write_slices(device, means, 0, std::as_bytes(std::span(values)));
    }
    return means;
}

}  // namespace voxwright
