#include "tests/support/contrasts.hpp"

#include <algorithm>
#include <random>

#include <glm/gtc/matrix_transform.hpp>

#include "tests/support/volumes.hpp"

namespace voxwright::test {

Volume body_scan(const Header& header, bool has_second_contrast, const glm::dmat4& to_body) {
    struct Organ {
        Vector3 centre, radii;
        double first, second;
    };
    const std::array organs{Organ{{0, 0, 0}, {60, 48, 42}, 100, 160}, Organ{{-24, 10, 4}, {20, 26, 16}, 200, 70},
                            Organ{{26, -14, -8}, {14, 10, 24}, 50, 220}, Organ{{14, 22, 10}, {18, 9, 15}, 150, 110}};
    std::seed_seq seed{has_second_contrast ? 1 : 2};
    std::mt19937 random(seed);
    return make_volume(header, [&](const Index3& at) {
        const Vector3 point(to_body * glm::dvec4(header.grid.position_of(centre_of(at)), 1));
        double value = 15;
        for (const Organ& organ : organs) {
            const double inside =
                std::clamp(0.5 + (1 - glm::length((point - organ.centre) / organ.radii)) * organ.radii.x / 5, 0.0, 1.0);
            value += inside * ((has_second_contrast ? organ.second : organ.first) - value);
        }
        return value + static_cast<double>(random() % 11) - 5;
    });
}

glm::dmat4 rigid_motion(double degrees, const Vector3& axis, const Vector3& shift) {
    return glm::rotate(glm::translate(glm::dmat4(1.0), shift), glm::radians(degrees), axis);
}

double distance_at_corners(const glm::dmat4& first, const glm::dmat4& second, const Grid& grid) {
    double most = 0;
    for (const Index3& corner : corner_voxels({.size = grid.size}))
        most = std::max(most, glm::length((first - second) * glm::dvec4(grid.position_of(centre_of(corner)), 1)));
    return most;
}

}  // namespace voxwright::test
