#include "filters/morphology/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace voxwright {

namespace {

/// Its other half-axis leads to the row at `y` and `z`.
CentredChords flat_ellipse(std::int64_t half_width, std::int64_t y, std::int64_t z) {
    const std::int64_t steps = std::max(std::abs(y), std::abs(z));
    CentredChords chords;
    for (std::int64_t step = -steps; step <= steps; ++step) {
        const double share = step == 0 ? 0 : static_cast<double>(step) / static_cast<double>(steps);
        const Vector3 end = centre_of({half_width, y, z}) * Vector3(std::sqrt(1 - share * share), share, share);
        chords.push_back({std::llround(end.y), std::llround(end.z), std::llround(end.x)});
    }
    return chords;
}

/// How far the extent of their sum lies from that of the ball in the worst direction, as a share of the radius.
double departure_from_ball(const std::vector<CentredChords>& ellipses, const Vector3& radius) {
    // Voxels of a ball end a little short of its radius.
    constexpr double aim = 0.975;
    constexpr Index3 directions{5, 5, 5};
    double worst = 0;
    for (std::int64_t index = 0; index < voxel_count(directions); ++index) {
        const Index3 way = voxel_at(index, directions);
        if (std::ranges::max(way) + 1 < directions[0]) continue;
        const Vector3 normal = glm::normalize(centre_of(way)) * glm::step(1.0, radius);
        const Vector3 weights = normal / glm::max(radius, 1.0);
        double extent = 0;
        for (const CentredChords& ellipse : ellipses) {
            double own = 0;
            for (const auto& [y, z, x] : ellipse) own = std::max(own, glm::dot(centre_of({x, y, z}), weights));
            extent += own;
        }
        worst = std::max(worst, std::abs(extent - aim * glm::length(normal)));
    }
    return worst;
}

}  // namespace

double gauge_of(const Index3& offset, const Vector3& radius, bool is_ball) {
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double share = offset[axis] == 0 ? 0 : std::abs(static_cast<double>(offset[axis])) / radius[axis];
        sum += is_ball ? share * share : share;
    }
    return sum;
}

CentredChords chords_of_shape(std::string_view shape, const Vector3& radius, const Index3& halo) {
    const auto holds = [&, is_cross = shape == "cross", is_ball = shape == "ball"](const Index3& offset) {
        constexpr double tolerance = 1e-6;
        return is_cross ? std::ranges::count(offset, 0) >= 2 : gauge_of(offset, radius, is_ball) <= 1 + tolerance;
    };
    CentredChords chords;
    for (std::int64_t z = -halo[2]; z <= halo[2]; ++z) {
        for (std::int64_t y = -halo[1], x = -1; y <= halo[1]; ++y) {
            while (x < halo[0] && holds({x + 1, y, z})) ++x;
            while (x >= 0 && !holds({x, y, z})) --x;
            if (x >= 0) chords.push_back({y, z, x});
        }
    }
    return chords;
}

// Whole voxels are coarse at small radii, so it tries the lengths on either side of the ideal ones.
std::vector<CentredChords> ellipses_of_round(const Vector3& radius) {
    std::vector<CentredChords> best;
    double least = std::numeric_limits<double>::infinity();
    for (std::int64_t trial = 0; trial < 27; ++trial) {
        const Index3 nudges = voxel_at(trial, {3, 3, 3});
        const auto length = [&](int axis, double share, std::int64_t nudge) -> std::int64_t {
            if (radius[axis] < 2) return std::llround(std::floor(radius[axis]) * share);
            return std::llround(radius[axis] * share) + nudge - 1;
        };
        const std::int64_t x = length(0, 0.96, nudges[0]);
        const std::int64_t diagonal_y = length(1, 0.28, nudges[1]);
        const std::int64_t diagonal_z = length(2, 0.28, nudges[1]);
        const std::int64_t y = length(1, 0.96, nudges[2]) - 2 * diagonal_y;
        const std::int64_t z = length(2, 0.96, nudges[2]) - 2 * diagonal_z;
        // The two diagonals alone would leave every other row out.
        if (y < std::min<std::int64_t>(diagonal_y, 1) || z < std::min<std::int64_t>(diagonal_z, 1)) continue;
        const std::int64_t rest = x - x / 4 * 2;
        std::vector ellipses{flat_ellipse(rest / 2, y, 0), flat_ellipse(x / 4, diagonal_y, diagonal_z),
                             flat_ellipse(x / 4, diagonal_y, -diagonal_z), flat_ellipse(rest - rest / 2, 0, z)};
        if (const double departure = departure_from_ball(ellipses, radius); departure < least) {
            least = departure;
            best = std::move(ellipses);
        }
    }
    return best;
}

}  // namespace voxwright
