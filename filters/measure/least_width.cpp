#include "filters/measure/least_width.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <Eigen/Core>

namespace voxwright {

namespace {

constexpr double golden_angle = 2 * std::numbers::pi * (2 - std::numbers::phi);

/// Directions are those of a space in which the particle is about round, so that plates and needles are searched as
/// finely as they need.
class Calipers {
public:
    struct Reading {
        double width = INFINITY;
        Vector3 direction{};
    };

    Calipers(std::span<const Vector3> voxels, const Grid& grid, const Particle& particle)
        : voxels_(std::ssize(voxels), 3), to_normal_(glm::inverse(glm::transpose(grid.steps()))) {
        for (std::int64_t i = 0; i < std::ssize(voxels); ++i) voxels_.row(i) << voxels[i].x, voxels[i].y, voxels[i].z;
        for (int axis = 0; axis < 3; ++axis) to_weights_[axis] = particle.axes[axis] / particle.radii[axis];
        to_weights_ = glm::transpose(grid.steps()) * to_weights_;
        // The thickness of a single slice is no width.
        if (voxel_count(grid.size) > 1) is_free_ = glm::min(centre_of(grid.size) - 1.0, 1.0);
    }

    /// Between planes on which one index is constant. The corners of voxels favour those.
    [[nodiscard]] Reading across(int axis) { return along(glm::normalize(glm::inverse(to_weights_)[axis])); }

    [[nodiscard]] Reading along(const Vector3& direction) {
        // With whole weights all sums are exact, so the search takes the same course whichever inner voxels are given.
        Vector3 weights = to_weights_ * direction * is_free_;
        if (weights == Vector3{}) return {INFINITY, direction};
        weights = glm::round(weights * (0x1p20 / glm::compMax(glm::abs(weights))));
        heights_ = voxels_.col(0) * weights.x + voxels_.col(1) * weights.y + voxels_.col(2) * weights.z;
        const double extent = heights_.maxCoeff() - heights_.minCoeff() + glm::compAdd(glm::abs(weights));
        return {extent / glm::length(to_normal_ * weights), direction};
    }

    /// A pattern search. The width has creases, so the pattern turns at each step.
    [[nodiscard]] Reading refined(Reading best) {
        double turn = 0;
        for (double step = 0.2; step > 0.004;) {
            const Vector3 centre = best.direction;
            const Vector3 u =
                glm::normalize(glm::cross(centre, std::abs(centre.x) < 0.7 ? Vector3{1, 0, 0} : Vector3{0, 1, 0}));
            const Vector3 v = glm::cross(centre, u);
            const Vector3 aside = step * (std::cos(turn) * u + std::sin(turn) * v);
            const Vector3 across = glm::cross(centre, aside);
            for (const Vector3& move : {aside, -aside, across, -across}) {
                if (const Reading own = along(glm::normalize(centre + move)); own.width < best.width) best = own;
            }
            step *= best.direction == centre ? 0.6 : 0.9;
            turn += golden_angle;
        }
        return best;
    }

private:
    Eigen::ArrayX3d voxels_;
    Eigen::ArrayXd heights_;
    glm::dmat3 to_normal_;
    glm::dmat3 to_weights_{};
    Vector3 is_free_{1.0};
};

}  // namespace

double least_width(std::span<const Vector3> voxels, const Grid& grid, const Particle& particle) {
    constexpr int directions = 64;
    static const std::vector<Vector3> hemisphere = [] {
        std::vector<Vector3> spiral(directions);
        for (int i = 0; i < directions; ++i) {
            const double height = 1 - static_cast<double>(i) / directions;
            const double radius = std::sqrt(1 - height * height);
            spiral[i] = {radius * std::cos(i * golden_angle), radius * std::sin(i * golden_angle), height};
        }
        return spiral;
    }();
    Calipers calipers(voxels, grid, particle);
    std::vector<Calipers::Reading> readings{calipers.across(0), calipers.across(1), calipers.across(2)};
    for (const Vector3& direction : hemisphere) readings.push_back(calipers.along(direction));
    std::ranges::stable_sort(readings, {}, &Calipers::Reading::width);
    double least = INFINITY;
    for (const Calipers::Reading& start : std::span(readings).first(3))
        least = std::min(least, calipers.refined(start).width);
    return least;
}

}  // namespace voxwright
