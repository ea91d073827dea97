#include "filters/measure/mesh_smoothing.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

namespace {

/// Keeps each vertex near where it began.
struct Tethers {
    std::vector<Vector3> start;
    /// Along each axis, in voxels.
    double length = 0;

    void pull_back(Mesh& mesh) const {
        for (std::size_t i = 0; i < start.size(); ++i)
            mesh.vertices[i] = glm::clamp(mesh.vertices[i], start[i] - length, start[i] + length);
    }
};

/// Taubin's method: a step towards the neighbours and a slightly longer one away. It shrinks only what is thin.
void smooth_by_taubin(Mesh& mesh, int rounds, const Tethers& tethers) {
    const std::vector<Vector3>& start = tethers.start;
    std::vector<std::array<double, 4>> sums(start.size());
    for (int step = 0; step < 2 * rounds; ++step) {
        std::ranges::fill(sums, std::array<double, 4>{});
        for (const auto& triangle : mesh.triangles) {
            for (int i = 0; i < 3; ++i) {
                const Vector3& other = mesh.vertices[triangle[(i + 1) % 3]];
                auto& sum = sums[triangle[i]];
                sum = {sum[0] + other[0], sum[1] + other[1], sum[2] + other[2], sum[3] + 1};
            }
        }
        const double share = step % 2 == 0 ? 0.6 : -0.62;
        for (std::size_t i = 0; i < start.size(); ++i) {
            for (int axis = 0; axis < 3; ++axis) {
                double& own = mesh.vertices[i][axis];
                own += share * (sums[i][axis] / sums[i][3] - own);
            }
        }
        if (step % 2 == 1) tethers.pull_back(mesh);
    }
}

/// A third of the area vectors of each vertex's triangles, averaged over their way from `start`. Its product with the
/// vertex's shift is that vertex's share of the change in volume.
std::vector<Vector3> swept_areas(const Mesh& mesh, const std::vector<Vector3>& start) {
    std::vector<Vector3> areas(start.size());
    for (const auto& [a, b, c] : mesh.triangles) {
        const Vector3 u0 = start[b] - start[a];
        const Vector3 v0 = start[c] - start[a];
        const Vector3 u1 = mesh.vertices[b] - mesh.vertices[a];
        const Vector3 v1 = mesh.vertices[c] - mesh.vertices[a];
        const std::array terms{cross(u0, v0), cross(u1, v1), cross(u0, v1), cross(u1, v0)};
        for (int axis = 0; axis < 3; ++axis) {
            const double third = (terms[0][axis] + terms[1][axis]) / 18 + (terms[2][axis] + terms[3][axis]) / 36;
            for (const std::uint32_t vertex : {a, b, c}) areas[vertex][axis] += third;
        }
    }
    return areas;
}

/// Spreads the values over some voxels of the surface, and keeps their sum on each connected part.
void diffuse_over(const Mesh& mesh, std::vector<std::array<double, 2>>& values) {
    std::vector<double> degrees(values.size());
    for (const auto& triangle : mesh.triangles) {
        for (const std::uint32_t vertex : triangle) ++degrees[vertex];
    }
    std::vector<std::array<double, 2>> shares(values.size());
    for (int step = 0; step < 8; ++step) {
        for (std::size_t i = 0; i < values.size(); ++i)
            shares[i] = {values[i][0] / (3 * degrees[i]), values[i][1] / (3 * degrees[i])};
        std::ranges::fill(values, std::array<double, 2>{});
        for (const auto& [a, b, c] : mesh.triangles) {
            for (int i = 0; i < 2; ++i) {
                const double sum = shares[a][i] + shares[b][i] + shares[c][i];
                for (const std::uint32_t vertex : {a, b, c}) values[vertex][i] += sum;
            }
        }
    }
}

/// Moves each vertex along its normal by the volume that its neighbourhood has lost, per area. On a large surface the
/// losses at ridges and the gains in grooves nearly cancel. The rest would bring back the terraces, so it is left.
void restore_local_volume(Mesh& mesh, const Tethers& tethers) {
    const std::vector<Vector3>& start = tethers.start;
    constexpr double significant_depth = 0.07;
    std::vector<double> weights(start.size());
    std::vector<std::array<double, 2>> gain_and_area(start.size());
    for (int round = 0; round < 4; ++round) {
        const std::vector<Vector3> areas = swept_areas(mesh, start);
        for (std::size_t i = 0; i < start.size(); ++i)
            gain_and_area[i] = {dot(mesh.vertices[i] - start[i], areas[i]), glm::length(areas[i])};
        diffuse_over(mesh, gain_and_area);
        for (std::size_t i = 0; i < start.size(); ++i) {
            const double length = glm::length(areas[i]);
            if (length == 0) continue;
            const double depth = gain_and_area[i][0] / gain_and_area[i][1];
            if (round == 0) weights[i] = std::min(std::pow(depth / significant_depth, 4), 1.0);
            mesh.vertices[i] -= areas[i] * (weights[i] * depth / length);
        }
        tethers.pull_back(mesh);
    }
}

}  // namespace

void smooth_mesh(Mesh& mesh, int rounds) {
    if (rounds == 0) return;
    // Smoothing spreads as the root of the rounds. The usual number keeps a surface within half a voxel of its faces.
    const Tethers tethers{mesh.vertices, 0.35 * std::sqrt(std::max(1.0 * rounds / usual_smoothing_rounds, 1.0))};
    smooth_by_taubin(mesh, rounds, tethers);
    restore_local_volume(mesh, tethers);
}

double enclosed_volume(const Mesh& mesh) {
    double sum = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
        const Vector3& origin = mesh.vertices.front();
        sum += dot(mesh.vertices[a] - origin, cross(mesh.vertices[b] - origin, mesh.vertices[c] - origin));
    }
    return sum / 6;
}

void restore_volume(Mesh& mesh, double volume) {
    for (int round = 0; round < 20; ++round) {
        const double missing = volume - enclosed_volume(mesh);
        if (std::abs(missing) <= (round == 0 ? 0.01 : 0.001) * volume) return;
        const std::vector<Vector3> areas = swept_areas(mesh, mesh.vertices);
        double total = 0;
        for (const Vector3& area : areas) total += glm::length(area);
        for (std::size_t i = 0; i < areas.size(); ++i) {
            if (areas[i] != Vector3{}) mesh.vertices[i] += glm::normalize(areas[i]) * (missing / total);
        }
    }
}

}  // namespace voxwright
