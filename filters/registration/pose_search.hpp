#pragma once

#include <array>
#include <span>
#include <vector>

#include "filters/registration/mutual_information.hpp"

namespace voxwright {

/// Shifts on a lattice within a ball, each with the same few moderate turns.
struct MotionLattice {
    std::vector<glm::dmat4> motions;
    /// For each, the pairs of its opposite neighbours that have the same turn.
    std::vector<std::vector<std::array<std::size_t, 2>>> neighbours;
};

/// The rigid motions of a volume: six, or three within the plane of a 2D image. Their parameters are scaled so that
/// each moves the volume's points by about as far as its value.
class Motions {
public:
    Motions(const Grid& grid, bool stays_in_plane);

    [[nodiscard]] std::size_t count() const { return turns_.size() + shifts_.size(); }
    /// It takes the turns and then the shifts.
    [[nodiscard]] glm::dmat4 motion(std::span<const double> parameters) const;
    /// The root mean square distance between the volume's points in two poses.
    [[nodiscard]] double distance(const glm::dmat4& first, const glm::dmat4& second) const;
    /// Its ball has a radius of `reach` steps.
    [[nodiscard]] MotionLattice lattice(double step, int reach) const;

private:
    [[nodiscard]] glm::dmat4 motion(const Vector3& turn, const Vector3& shift) const;
    [[nodiscard]] std::vector<glm::dmat4> lattice_turns() const;

    Vector3 centre_;
    /// Along each axis, the standard deviation of the volume's points.
    glm::dmat3 spread_;
    /// For each parameter, the rotation vector or the translation of one unit.
    std::vector<Vector3> turns_;
    std::vector<Vector3> shifts_;
};

struct Candidate {
    glm::dmat4 pose{1.0};
    Similarity similarity;
};

/// Climbs to the nearest maximum by damped Newton steps, with derivatives from finite differences. Their step begins at
/// `first_step`, and is halved down to `last_step`.
Candidate climb(const MutualInformation& measure, const Motions& motions, const glm::dmat4& start, double first_step,
                double last_step);

/// The axis that is one voxel long in a 2D image; -1 for a volume.
int flat_axis(const Grid& grid);

}  // namespace voxwright
