#include "filters/registration/pose_search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include <Eigen/Eigenvalues>
#include <glm/gtc/matrix_transform.hpp>

#include "core/rigid_motion.hpp"

namespace voxwright {

namespace {

/// The identity, a step forward and back along each parameter, and then the sum and the difference of each pair.
std::vector<Eigen::VectorXd> difference_stencil(Eigen::Index count) {
    std::vector<Eigen::VectorXd> points;
    points.reserve(1 + count * (count + 1));
    const auto add = [&](Eigen::Index first, double along_first, Eigen::Index second, double along_second) {
        Eigen::VectorXd& point = points.emplace_back(Eigen::VectorXd::Zero(count));
        point[first] += along_first;
        point[second] += along_second;
    };
    add(0, 0, 0, 0);
    for (Eigen::Index i = 0; i < count; ++i) {
        add(i, 1, i, 0);
        add(i, -1, i, 0);
    }
    for (Eigen::Index i = 0; i < count; ++i) {
        for (Eigen::Index j = 0; j < i; ++j) {
            add(i, 1, j, 1);
            add(i, 1, j, -1);
        }
    }
    return points;
}

/// Steps of several lengths towards the top of the quadratic that fits the values on the stencil.
std::vector<Eigen::VectorXd> newton_steps(const std::vector<Similarity>& values, Eigen::Index count) {
    const auto at = [&](Eigen::Index point) { return values[point].normalised; };
    Eigen::VectorXd gradient(count);
    Eigen::MatrixXd hessian(count, count);
    Eigen::Index pair = 1 + 2 * count;
    for (Eigen::Index i = 0; i < count; ++i) {
        gradient[i] = (at(1 + 2 * i) - at(2 + 2 * i)) / 2;
        hessian(i, i) = at(1 + 2 * i) + at(2 + 2 * i) - 2 * at(0);
        for (Eigen::Index j = 0; j < i; ++j, pair += 2)
            hessian(i, j) = hessian(j, i) = (at(pair) - at(pair + 1)) / 2 - gradient[j];
    }
    const double slope = gradient.norm();
    if (slope == 0) return {gradient};

    // Away from the top the curvature may have either sign. With its magnitude, every step leads uphill.
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(hessian);
    const auto step_within = [&](double radius) {
        Eigen::VectorXd step = Eigen::VectorXd::Zero(count);
        for (Eigen::Index i = 0; i < count; ++i) {
            const Eigen::VectorXd direction = solver.eigenvectors().col(i);
            step += direction * (direction.dot(gradient) / (std::abs(solver.eigenvalues()[i]) + slope / radius));
        }
        return step;
    };
    const Eigen::VectorXd full = step_within(12);
    return {step_within(1), step_within(3), full, full * 0.5, full * 2.0};
}

}  // namespace

int flat_axis(const Grid& grid) {
    const auto axis = std::ranges::find(grid.size, 1) - grid.size.begin();
    return axis < 3 ? static_cast<int>(axis) : -1;
}

Motions::Motions(const Grid& grid, bool stays_in_plane) : centre_(middle_of(grid)), spread_(grid.steps()) {
    for (int axis = 0; axis < 3; ++axis) spread_[axis] *= static_cast<double>(grid.size[axis] - 1) / std::sqrt(12.0);
    const int last = flat_axis(grid) >= 0 ? flat_axis(grid) : 2;
    const Vector3 first = grid.axes[(last + 1) % 3];
    const Vector3 normal = glm::normalize(cross(first, grid.axes[(last + 2) % 3]));
    shifts_ = {first, cross(normal, first)};
    if (!stays_in_plane) shifts_.push_back(normal);
    turns_ = stays_in_plane ? std::vector{normal} : shifts_;
    for (Vector3& turn : turns_)
        turn /= std::hypot(glm::length(cross(turn, spread_[0])), glm::length(cross(turn, spread_[1])),
                           glm::length(cross(turn, spread_[2])));
}

glm::dmat4 Motions::motion(const Vector3& turn, const Vector3& shift) const {
    const double angle = glm::length(turn);
    glm::dmat4 map = angle > 1e-12 ? glm::rotate(glm::dmat4(1.0), angle, turn) : glm::dmat4(1.0);
    map[3] = glm::dvec4(centre_ + shift - glm::dmat3(map) * centre_, 1);
    return map;
}

glm::dmat4 Motions::motion(std::span<const double> parameters) const {
    Vector3 turn{};
    Vector3 shift{};
    for (std::size_t i = 0; i < turns_.size(); ++i) turn += parameters[i] * turns_[i];
    for (std::size_t i = 0; i < shifts_.size(); ++i) shift += parameters[turns_.size() + i] * shifts_[i];
    return motion(turn, shift);
}

double Motions::distance(const glm::dmat4& first, const glm::dmat4& second) const {
    const glm::dmat4 difference = first - second;
    const glm::dmat3 apart = glm::dmat3(difference) * spread_;
    return std::hypot(glm::length(difference * glm::dvec4(centre_, 1)),
                      std::hypot(glm::length(apart[0]), glm::length(apart[1]), glm::length(apart[2])));
}

std::vector<glm::dmat4> Motions::lattice_turns() const {
    const double angle = glm::radians(16.0);
    std::vector<glm::dmat4> turned{glm::dmat4(1.0)};
    turned.reserve(13);
    if (turns_.size() == 1) {
        for (const double part : {-2.0, -1.5, -1.0, -0.5, 0.5, 1.0, 1.5, 2.0})
            turned.push_back(motion(glm::normalize(turns_.front()) * angle * part, {}));
    }
    // The axes point to the corners of an icosahedron.
    for (std::size_t corner = 0; corner < 12 && turns_.size() == 3; ++corner) {
        const Vector3 axis = shifts_[corner % 3] * (corner % 6 < 3 ? 1.0 : -1.0) +
                             shifts_[(corner + 1) % 3] * (corner < 6 ? std::numbers::phi : -std::numbers::phi);
        turned.push_back(motion(glm::normalize(axis) * angle, {}));
    }

    return turned;
}

MotionLattice Motions::lattice(double step, int reach) const {
    const std::vector<glm::dmat4> turned = lattice_turns();
    // A rim of empty cells spares checks of the neighbours' indices.
    const std::int64_t side = 2 * std::int64_t{reach} + 3;
    const Index3 size{side, side, shifts_.size() == 3 ? side : 1};
    const Index3 strides{1, side, side * side};
    std::map<std::int64_t, std::size_t> first_in_cell;
    MotionLattice all;
    all.motions.reserve(voxel_count(size) * turned.size());
    for (std::int64_t cell = 0; cell < voxel_count(size); ++cell) {
        const Vector3 steps = centre_of(voxel_at(cell, size)) - (centre_of(size) - 1.0) / 2.0;
        if (glm::length(steps) > reach + 0.25) continue;
        first_in_cell[cell] = all.motions.size();
        const Vector3 shift = step * (shifts_[0] * steps.x + shifts_[1] * steps.y + shifts_.back() * steps.z);
        for (const glm::dmat4& turn : turned) all.motions.emplace_back(turn)[3] += glm::dvec4(shift, 0);
    }
    all.neighbours.resize(all.motions.size());
    for (const auto& [cell, first] : first_in_cell) {
        for (const std::int64_t stride : strides) {
            const auto before = first_in_cell.find(cell - stride);
            const auto after = first_in_cell.find(cell + stride);
            if (before == first_in_cell.end() || after == first_in_cell.end()) continue;
            for (std::size_t turn = 0; turn < turned.size(); ++turn)
                all.neighbours[first + turn].push_back({before->second + turn, after->second + turn});
        }
    }
    return all;
}

Candidate climb(const MutualInformation& measure, const Motions& motions, const glm::dmat4& start, double first_step,
                double last_step) {
    constexpr int most_iterations = 16;
    const auto count = static_cast<Eigen::Index>(motions.count());
    const std::vector<Eigen::VectorXd> stencil = difference_stencil(count);
    Candidate best{start};
    double step = first_step;
    for (int iteration = 0; iteration < most_iterations && step >= last_step; ++iteration) {
        const glm::dmat4 from = best.pose;
        const auto try_all = [&](const std::vector<Eigen::VectorXd>& points) {
            std::vector<glm::dmat4> poses(points.size());
            std::ranges::transform(points, poses.begin(), [&](const Eigen::VectorXd& point) {
                const Eigen::VectorXd parameters = point * step;
                return from * motions.motion({parameters.data(), motions.count()});
            });
            std::vector<Similarity> values = measure.at(poses);
            for (std::size_t i = 0; i < poses.size(); ++i) {
                if (values[i].normalised > best.similarity.normalised) best = {poses[i], values[i]};
            }
            return values;
        };
        try_all(newton_steps(try_all(stencil), count));
        if (motions.distance(from, best.pose) < step / 2) step /= 2;
    }
    return best;
}

}  // namespace voxwright
