#pragma once

#include <vector>

#include "core/volume.hpp"

namespace voxwright {

/// The closed surface of one label, in patient space. Triangles run anticlockwise as seen from outside.
struct Mesh {
    LabelName name;
    std::vector<Vector3> vertices;
    std::vector<std::array<std::uint32_t, 3>> triangles;
};

}  // namespace voxwright
