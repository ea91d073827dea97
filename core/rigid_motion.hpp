#pragma once

#include <glm/mat4x4.hpp>

#include "core/grid.hpp"

namespace voxwright {

/// A rotation and a translation of patient space.
using RigidMotion = glm::dmat4;

inline const RigidMotion no_motion(1.0);

Grid moved(Grid grid, const RigidMotion& motion);
/// The position of the middle of a grid.
Vector3 middle_of(const Grid& grid);
/// Whether the boxes of two grids are apart along an axis of the second.
bool lies_beside(const Grid& own, const Grid& other);

/// `axis` is a unit vector, and the rotation about it is right-handed.
RigidMotion rotation_about(const Vector3& centre, const Vector3& axis, double radians);
RigidMotion translation_by(const Vector3& shift);

/// A motion as people read it: rotations about x, then y, then z through a centre, and how far that centre moves.
struct Pose {
    Vector3 degrees{};
    Vector3 shift{};

    static Pose of(const RigidMotion& motion, const Vector3& centre);
    [[nodiscard]] RigidMotion motion(const Vector3& centre) const;
};

/// Whether the columns are orthonormal and right-handed, to within rounding.
bool is_rotation(const glm::dmat3& matrix);

}  // namespace voxwright
