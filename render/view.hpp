#pragma once

#include "render/camera.hpp"
#include "render/presets.hpp"
#include "render/slice_frame.hpp"

namespace voxwright {

/// How the user looks at a scene.
struct View {
    Camera camera;
    Look look;
    /// The voxel that the three slices go through.
    Index3 cursor{};
    std::array<SlicePose, 3> poses;
    /// How strongly labels tint the slices.
    double label_opacity = 0.4;
    /// How much of its opacity the scan keeps in 3D while labels are shown.
    double scan_opacity = 0.02;

    /// From the front, with the slices through the middle.
    static View of(const Grid& grid, const Look& look) {
        return {.camera = Camera::facing(grid, Side::anterior),
                .look = look,
                .cursor = {grid.size[0] / 2, grid.size[1] / 2, grid.size[2] / 2}};
    }

    [[nodiscard]] SliceFrame frame(const Grid& grid, Plane plane, const Rectangle& area) const {
        return {grid, plane, cursor[SliceAxes(grid, plane).through], poses.at(static_cast<std::size_t>(plane)), area};
    }
};

}  // namespace voxwright
