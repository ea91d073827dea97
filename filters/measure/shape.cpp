#include "filters/measure/shape.hpp"

#include <algorithm>
#include <numbers>

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace voxwright {

// Crofton's formula: the area is four times the mean, over all directions, of the chords per unit of cross-section.
// The 13 directions are weighted so that a flat surface, however it is turned, gets the least squared error. With
// unequal spacings that is far better than weighting them by their solid angles, though a weight may be below zero.
std::array<double, 13> crofton_areas(const Grid& grid) {
    const glm::dmat3 steps = grid.steps();
    Eigen::Matrix<double, 3, 13> directions;
    for (std::int64_t way = 0; way < 13; ++way) {
        const Vector3 step = centre_of(voxel_at(way, {3, 3, 3})) - 1.0;
        directions.col(way) = Eigen::Map<const Eigen::Matrix3d>(&steps[0].x) * Eigen::Vector3d(step.x, step.y, step.z);
    }
    const Eigen::VectorXd lengths = directions.colwise().norm();
    directions.colwise().normalize();
    // The mean of |n·a| |n·b| over all normals n, up to a factor. Ridge regularisation handles nearly parallel
    // directions.
    const Eigen::ArrayXXd cosines = (directions.transpose() * directions).array().abs().min(1);
    const Eigen::MatrixXd overlap =
        ((1 - cosines.square()).sqrt() + cosines.asin() * cosines).matrix() + 0.002 * Eigen::MatrixXd::Identity(13, 13);
    const Eigen::VectorXd weights = overlap.llt().solve(Eigen::VectorXd::Ones(13));
    std::array<double, 13> areas{};
    for (int way = 0; way < 13; ++way)
        areas.at(way) = 4 * grid.voxel_volume() / lengths[way] * weights[way] / weights.sum();
    return areas;
}

ShapeMeter::ShapeMeter(const Grid& grid, const Index3& window)
    : grid_(grid),
      steps_(grid.steps()),
      voxel_volume_(grid.voxel_volume()),
      areas_(crofton_areas(grid)),
      window_(centre_of(window)) {}

// After Miles and Lantuéjoul. A particle clears the border of a box in so many of its places. In a cylinder the share
// is nearly the same.
double ShapeMeter::border_weight(const Moments& moments) const {
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const double extent = 1.0 + moments.last[axis] - ~moments.first_complement[axis];
        if (grid_.size[axis] > 1) weight *= window_[axis] / std::max(window_[axis] - extent - 1, 1.0);
    }
    return weight;
}

void ShapeMeter::measure(const Moments& moments, Particle& particle) const {
    particle.voxels = moments.voxels;
    particle.touches_border = moments.border_pieces > 0;
    particle.border_weight = border_weight(moments);
    particle.volume = moments.voxels * voxel_volume_;
    particle.equivalent_diameter = std::cbrt(6 * particle.volume / std::numbers::pi);
    for (int way = 0; way < 13; ++way) particle.surface_area += areas_[way] * (moments.voxels - moments.pairs[way]);
    // Crofton's estimate is too low for a few voxels, and no body has less area than the sphere of its volume.
    const double sphere_area = std::numbers::pi * particle.equivalent_diameter * particle.equivalent_diameter;
    particle.surface_area = std::max(particle.surface_area, sphere_area);
    particle.sphericity = sphere_area / particle.surface_area;

    particle.box_min = particle.box_max = grid_.origin;
    for (int axis = 0; axis < 3; ++axis) {
        for (int i = 0; i < 3; ++i) {
            const double first = (~moments.first_complement[axis] - 0.5) * steps_[axis][i];
            const double last = (moments.last[axis] + 0.5) * steps_[axis][i];
            particle.box_min[i] += std::min(first, last);
            particle.box_max[i] += std::max(first, last);
        }
    }
    fit_ellipsoid(moments, particle);
}

void ShapeMeter::fit_ellipsoid(const Moments& moments, Particle& particle) const {
    const auto mean = [&](std::uint64_t sum) { return static_cast<double>(sum) / moments.voxels; };
    const Eigen::Vector3d centre(mean(moments.coordinates[0]), mean(moments.coordinates[1]),
                                 mean(moments.coordinates[2]));
    particle.centroid = grid_.position_of({centre[0], centre[1], centre[2]});

    Eigen::Matrix3d spread;
    spread << mean(moments.squares[0]), mean(moments.xy), mean(moments.xz),  //
        mean(moments.xy), mean(moments.squares[1]), mean(moments.yz),        //
        mean(moments.xz), mean(moments.yz), mean(moments.squares[2]);
    // Each voxel adds the second moment of its own box.
    spread += Eigen::Matrix3d::Identity() / 12 - centre * centre.transpose();
    const Eigen::Map<const Eigen::Matrix3d> to_patient(&steps_[0].x);
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
    solver.computeDirect(to_patient * spread * to_patient.transpose());

    const Eigen::Vector3d longest = solver.eigenvectors().col(2);
    const double sign = longest.maxCoeff() >= -longest.minCoeff() ? 1 : -1;
    for (int i = 0; i < 3; ++i) {
        particle.radii[i] = std::sqrt(5 * std::max(solver.eigenvalues()[2 - i], 0.0));
        for (int axis = 0; axis < 3; ++axis) particle.axes[axis][i] = sign * solver.eigenvectors()(i, 2 - axis) + 0.0;
    }
}

}  // namespace voxwright
