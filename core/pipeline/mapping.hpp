#pragma once

#include <glm/mat4x4.hpp>

#include "core/grid.hpp"

namespace voxwright {

/// The `Mapping` of mapping.cl.
struct Mapping {
    std::array<float, 3> origin;
    std::array<std::array<float, 3>, 3> steps;

    /// It drops the rounding error of whole numbers, so that voxels which coincide are copied exactly.
    static Mapping of(const glm::dmat4& map);
};

}  // namespace voxwright
