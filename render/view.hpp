#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "render/camera.hpp"
#include "render/presets.hpp"
#include "render/rendering.hpp"
#include "render/slice_frame.hpp"

namespace voxwright {

/// The position at which a pixel's ray in the 3D view becomes opaque.
struct Hit {
    /// In the indices of the original grid.
    Vector3 index{};
    std::uint32_t label = 0;
};

/// How the slices show the intensities of fused layers with the main ones.
enum class Fusion { blend, checkerboard, side_by_side };
inline constexpr std::array<std::string_view, 3> fusion_names{"blend", "checkerboard", "side-by-side"};

/// The view state: camera, look, rendering options and slices.
struct View {
    Camera camera;
    Look look;
    Rendering rendering;
    Annotations annotations;
    /// The voxel that the three slices go through. Slices always lie on the original grid, whatever is cropped.
    Index3 cursor{};
    std::array<SlicePose, 3> poses;
    /// Set for oblique slices. They go through a point that is `off_centre` from the cursor's voxel, in indices.
    std::optional<PlaneAxes> oblique;
    Vector3 off_centre{};
    Fusion fusion = Fusion::blend;
    /// How strongly labels tint the slices.
    double label_opacity = 0.4;
    /// Of the strokes that train, which only the window draws.
    double stroke_opacity = 1;
    /// Whether the slices show only the edges of labels.
    bool outlines_labels = false;
    /// Slices show a maximum intensity projection over a slab of this thickness, in the grid's unit.
    double slab_thickness = 0;
    /// How much of its opacity the scan keeps in 3D while labels are shown.
    double scan_opacity = 0.02;

    /// These are to the main intensities what `LayerStyle` is to a fused layer. The labels over them stay.
    double opacity = 1;
    bool is_visible = true;

    /// The label to highlight, or 0 for none.
    std::uint32_t selected_label = 0;
    /// The position of the divider, from 0 to 1, when a step's input is shown to the left of its result.
    double split = 0.5;

    /// The default view: from the front, with the slices through the centre.
    static View of(const Grid& grid, const Look& look);

    [[nodiscard]] SliceFrame frame(const Grid& grid, Plane plane, const Rectangle& area) const;
    /// The number of voxels that the slab extends to each side of a slice.
    [[nodiscard]] std::int64_t slab_reach(const Grid& grid, int axis) const;
    SlicePose& pose(Plane plane) { return poses.at(static_cast<std::size_t>(plane)); }

    /// Shows the whole grid again, from the front.
    void reset_poses(const Grid& grid);
    /// Where the three slices meet.
    [[nodiscard]] Vector3 cursor_index() const { return centre_of(cursor) + off_centre; }
    /// With none, the slices return to the planes of the voxels.
    void set_planes(const std::optional<PlaneAxes>& axes);
    /// Turns the other two planes clockwise as this one shows them, about the cursor.
    void turn_planes(const Grid& grid, Plane plane, double radians);
    /// Moves the cursor through so many slices of a view, but not out of the grid.
    void step_slice(const Grid& grid, Plane plane, double slices);
    /// Moves the cursor to the nearest voxel of the grid, or for oblique slices, to the nearest point.
    void move_cursor(const Vector3& index, const Grid& grid);
    /// Pans each slice that is zoomed in, so that the cursor is in its middle.
    void centre_zoomed_slices(const Grid& grid);
    /// Zooms about the pixel `fixed`.
    void zoom_slice(const Grid& grid, Plane plane, const Rectangle& area, Point fixed, double factor);
};

}  // namespace voxwright
