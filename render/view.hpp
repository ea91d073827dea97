#pragma once

#include <array>
#include <cstdint>

#include "render/camera.hpp"
#include "render/presets.hpp"
#include "render/rendering.hpp"
#include "render/slice_frame.hpp"

namespace voxwright {

/// The place at which a pixel of the 3D view becomes opaque.
struct Hit {
    /// In the original's indices.
    Vector3 index{};
    std::uint32_t label = 0;
};

/// How the user looks at a scene.
struct View {
    Camera camera;
    Look look;
    Rendering rendering;
    Annotations annotations;
    /// The voxel that the three slices go through. Slices always lie on the original grid, whatever is cropped.
    Index3 cursor{};
    std::array<SlicePose, 3> poses;
    /// How strongly labels tint the slices.
    double label_opacity = 0.4;
    /// Whether the slices show only the edges of labels.
    bool outlines_labels = false;
    /// The slices show the largest value within a slab so thick, in the grid's unit.
    double slab_thickness = 0;
    /// How much of its opacity the scan keeps in 3D while labels are shown.
    double scan_opacity = 0.02;

    /// It is highlighted, unless it is 0.
    std::uint32_t selected_label = 0;
    /// Where each view is parted, if a step's input is shown to the left of its result: from 0 to 1.
    double split = 0.5;

    /// From the front, with the slices through the middle.
    static View of(const Grid& grid, const Look& look);

    [[nodiscard]] SliceFrame frame(const Grid& grid, Plane plane, const Rectangle& area) const;
    /// How many voxels the slab takes to each side of a slice.
    [[nodiscard]] std::int64_t slab_reach(const Grid& grid, int axis) const;
    SlicePose& pose(Plane plane) { return poses.at(static_cast<std::size_t>(plane)); }

    /// Shows the whole grid again, from the front.
    void reset_poses(const Grid& grid);
    /// To the nearest voxel of the grid.
    void move_cursor(const Vector3& index, const Grid& grid);
    /// Pans each slice that is zoomed in, so that the cursor is in its middle.
    void centre_zoomed_slices(const Grid& grid);
    /// What lies at the pixel `fixed` stays there.
    void zoom_slice(const Grid& grid, Plane plane, const Rectangle& area, Point fixed, double factor);
    /// Multiplies the window's width, and raises its level by a share of the width.
    void adjust_window(double widening, double raising);
};

}  // namespace voxwright
