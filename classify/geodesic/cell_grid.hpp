#pragma once

#include "core/compute/slabs.hpp"

namespace voxwright {

/// Boxes of a scan's voxels, which are few enough that paths over all of them take little time and memory. Unless the
/// scan is large, each is one voxel.
struct CellGrid {
    static constexpr std::int64_t most_cells = 1 << 21;
    static constexpr int folds = 3;

    /// The voxels of a cell along each axis. The last cells may have fewer.
    Index3 factor{1, 1, 1};
    Index3 size{};
    /// A cell's edges, and the typical spacing of the voxels, both in units of a cell's typical edge.
    Vector3 edges{1, 1, 1};
    double voxel = 1;

    /// The cells are as nearly cubes as they can be. `most` counts the padding of rows, and is at least 16.
    static CellGrid over(const Grid& grid, std::int64_t most);

    [[nodiscard]] Index3 cell_of(const Index3& at) const {
        return {at[0] / factor[0], at[1] / factor[1], at[2] / factor[2]};
    }
    /// With rows that are padded like a block's.
    [[nodiscard]] KernelShape shape() const { return Block{.box = {.size = size}}.shape(); }
    [[nodiscard]] std::int64_t per_slice() const { return shape().pitch * size[1]; }
    [[nodiscard]] std::int64_t padded_count() const { return per_slice() * size[2]; }
    [[nodiscard]] std::int64_t offset_of(const Index3& cell) const {
        return cell[2] * per_slice() + cell[1] * shape().pitch + cell[0];
    }

    /// For cross-validation the strokes are cut into cubes of so many cells, and neighbouring cubes differ in fold.
    [[nodiscard]] Index3 cube() const;
    [[nodiscard]] int fold_of(const Index3& cell) const;
};

/// The mean of each cell as float32, on every rank. Voxels outside `sample` are left out, and a cell of none is NaN.
Block cell_means(const Slabs& volume, const std::optional<Slabs>& sample, const CellGrid& cells);

}  // namespace voxwright
