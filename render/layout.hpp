#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "render/slice_frame.hpp"

namespace voxwright {

/// Which view is the large one, if any.
enum class Arrangement { volume, axial, coronal, sagittal, equal };
inline constexpr std::array<std::string_view, 5> arrangement_names{"3d", "axial", "coronal", "sagittal", "2x2"};

/// The left and the right half of a slice view that shows layers side by side. They have the same size.
std::array<Rectangle, 2> halves_of(const Rectangle& area);

/// Where the 3D view and the three slice views lie on the surface.
struct Layout {
    int width = 1;
    int height = 1;
    Rectangle volume;
    /// Side by side, these are the left halves.
    std::array<Rectangle, 3> slices;
    /// Empty, or the right halves.
    std::vector<Rectangle> twins;

    Layout(Arrangement arrangement, int surface_width, int surface_height, bool is_side_by_side = false);

    /// How far a point lies to the right of its counterpart in a left half: 0 unless it is in a twin.
    [[nodiscard]] int twin_offset(Point point) const;

    [[nodiscard]] const Rectangle& of(Plane plane) const { return slices.at(static_cast<std::size_t>(plane)); }
    [[nodiscard]] std::optional<Plane> plane_at(Point point) const;
};

}  // namespace voxwright
