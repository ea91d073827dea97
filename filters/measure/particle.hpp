#pragma once

#include <string_view>
#include <vector>

#include "core/grid.hpp"

namespace voxwright {

/// The measurements of one label, in patient space and the grid's unit. docs/particles.md defines them.
struct Particle {
    std::uint32_t label = 0;
    /// A whole number, which may pass 32 bits.
    double voxels = 0;
    bool touches_border = false;
    double volume = 0;
    Vector3 centroid{};
    Vector3 box_min{};
    Vector3 box_max{};
    double surface_area = 0;
    double equivalent_diameter = 0;
    double sphericity = 0;
    double feret_max = 0;
    double feret_min = 0;
    /// How many other labels share a face with it.
    double contacts = 0;
    /// The inverse of the chance that it would not touch the border; NaN if it does.
    double border_weight = 1;
    /// The longest first.
    Vector3 radii{};
    /// The directions of those radii.
    glm::dmat3 axes{1.0};
    /// NaN where there are no intensities.
    double mean = 0, sd = 0, min = 0, max = 0;
};

}  // namespace voxwright
