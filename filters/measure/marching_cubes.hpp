#pragma once

#include <map>
#include <unordered_map>

#include "core/mesh.hpp"

namespace voxwright {

/// Marching cubes for all labels at once, on two slices at a time. Beyond the volume is background, so each surface is
/// closed. Its vertices are in voxel indices.
class MarchingCubes {
public:
    /// With `iso`, a vertex lies where the values cross it, if they do between its two voxels.
    MarchingCubes(const Index3& size, std::optional<double> iso);

    /// `values` is empty without an iso-value. After the last slice, give an empty one.
    void add_slice(std::span<const std::uint32_t> labels, std::span<const float> values);
    [[nodiscard]] const std::map<std::uint32_t, Mesh>& surfaces() const { return surfaces_; }
    std::map<std::uint32_t, Mesh> take() { return std::move(surfaces_); }

private:
    /// With a frame of background.
    struct Slice {
        std::vector<std::uint32_t> labels;
        std::vector<float> values;
        /// On the edges that begin in it.
        std::unordered_map<std::int64_t, std::uint32_t> vertices;
    };

    void add_cube(std::int64_t place, const std::array<std::uint32_t, 8>& corners);
    std::uint32_t vertex_on(Mesh& surface, std::int64_t place, int edge, bool starts_inside);

    Index3 size_;
    std::int64_t width_;
    std::optional<double> iso_;
    std::array<Slice, 2> slices_;
    /// Of the first of those.
    std::int64_t z_ = -2;
    std::map<std::uint32_t, Mesh> surfaces_;
    std::vector<std::uint32_t> ring_;
};

}  // namespace voxwright
