#include "core/rigid_motion.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtx/component_wise.hpp>
#include <glm/gtx/euler_angles.hpp>

namespace voxwright {

Grid moved(Grid grid, const RigidMotion& motion) {
    if (motion == no_motion) return grid;
    grid.origin = Vector3(motion * glm::dvec4(grid.origin, 1));
    grid.axes = glm::dmat3(motion) * grid.axes;
    return grid;
}

Vector3 middle_of(const Grid& grid) {
    return grid.position_of((centre_of(grid.size) - 1.0) * 0.5);
}

bool lies_beside(const Grid& own, const Grid& other) {
    Vector3 low(INFINITY);
    Vector3 high(-INFINITY);
    for (const Index3& corner : corner_voxels({.size = own.size})) {
        const Vector3 index = other.index_of(own.position_of(centre_of(corner)));
        low = glm::min(low, index);
        high = glm::max(high, index);
    }
    return glm::compMin(high) < -0.5 || glm::compMax(low - centre_of(other.size)) > -0.5;
}

RigidMotion rotation_about(const Vector3& centre, const Vector3& axis, double radians) {
    return glm::rotate(translation_by(centre), radians, axis) * translation_by(-centre);
}

RigidMotion translation_by(const Vector3& shift) {
    return glm::translate(no_motion, shift);
}

Pose Pose::of(const RigidMotion& motion, const Vector3& centre) {
    Vector3 radians{};
    glm::extractEulerAngleZYX(motion, radians.z, radians.y, radians.x);
    return {glm::degrees(radians), Vector3(motion * glm::dvec4(centre, 1)) - centre};
}

RigidMotion Pose::motion(const Vector3& centre) const {
    const Vector3 radians = glm::radians(degrees);
    return translation_by(centre + shift) * glm::eulerAngleZYX(radians.z, radians.y, radians.x) *
           translation_by(-centre);
}

bool is_rotation(const glm::dmat3& matrix) {
    const glm::dmat3 error = glm::transpose(matrix) * matrix - glm::dmat3(1);
    return glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 1e-6 && glm::determinant(matrix) > 0;
}

}  // namespace voxwright
