#pragma once

#include <optional>

#include "render/slice_frame.hpp"

namespace voxwright {

/// Which view is the large one, if any.
enum class Arrangement { volume, axial, coronal, sagittal, equal };

/// Where the 3D view and the three slice views lie on the surface.
struct Layout {
    int width = 1;
    int height = 1;
    Rectangle volume;
    std::array<Rectangle, 3> slices;

    Layout(Arrangement arrangement, int surface_width, int surface_height);

    [[nodiscard]] const Rectangle& of(Plane plane) const { return slices.at(static_cast<std::size_t>(plane)); }
    [[nodiscard]] std::optional<Plane> plane_at(Point point) const;
};

}  // namespace voxwright
