#pragma once

#include <cmath>
#include <span>
#include <string>

#include "core/grid.hpp"
#include "core/warning.hpp"

namespace voxwright {

/// What a header states about the spacing along one axis.
struct StatedSpacing {
    /// Anything but a positive number counts as none.
    double amount = NAN;
    std::string unit;
    std::int64_t voxels = 1;
};

struct SettledSpacing {
    Vector3 spacing{1, 1, 1};
    /// The factors that convert the header's other lengths, such as its origin.
    Vector3 scale{1, 1, 1};
    /// False if lengths are in voxels.
    bool is_physical = false;
    /// False if the header names no unit that is known.
    bool has_unit = false;
};

/// Converts the spacing of x, y and z, or of as many as there are, to mm. An axis that lacks a spacing or a unit takes
/// that of the first axis which has one, with a warning unless it is one voxel long.
SettledSpacing settle_spacing(std::span<const StatedSpacing> axes, Warnings& warnings);

}  // namespace voxwright
