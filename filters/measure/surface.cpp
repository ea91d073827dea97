#include "filters/measure/surface.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/io/nrrd/segments.hpp"

namespace voxwright {

namespace {

/// Corners of a cube have bit i set at the far end of axis i. An edge is 3 times its lower corner, plus its axis.
using Loops = std::vector<std::vector<int>>;

int edge_between(int a, int b) {
    return 3 * (a & b) + (a ^ b) / 2;
}

/// The closed paths in which the surface meets the faces of a cube whose corners `inside` flags. Each face is settled
/// by its own corners alone, so neighbouring cubes agree and the surface has no holes.
Loops loops_of(int inside) {
    std::array<int, 24> next{};
    next.fill(-1);
    for (int face = 0; face < 6; ++face) {
        const int base = face % 2 << face / 2;
        const int u = 1 << (face / 2 + 2 - face % 2) % 3;
        const int v = 1 << (face / 2 + 1 + face % 2) % 3;
        // Anticlockwise as seen from outside the cube.
        const std::array corners{base, base | u, base | u | v, base | v};
        const auto corner = [&](int i) { return corners.at(i % 4); };
        const auto is_inside = [&](int i) { return (inside >> corner(i) & 1) != 0; };
        for (int i = 0; i < 4; ++i) {
            if (is_inside(i) || !is_inside(i + 1)) continue;
            int last = i + 1;
            while (is_inside(last + 1)) ++last;
            next.at(edge_between(corner(i), corner(i + 1))) = edge_between(corner(last), corner(last + 1));
        }
    }
    Loops loops;
    for (int first = 0; first < 24; ++first) {
        if (next.at(first) >= 0) loops.emplace_back();
        for (int edge = first; next.at(edge) >= 0; edge = std::exchange(next.at(edge), -1))
            loops.back().push_back(edge);
    }
    return loops;
}

/// Marching cubes, with vertices in the middles of edges and in indices.
class Marcher {
public:
    explicit Marcher(const Index3& size) : size_{size[0] + 2, size[1] + 2, size[2] + 2} {}

    void add_cube(const Index3& corner, int inside) {
        static const std::array<Loops, 256> cases = [] {
            std::array<Loops, 256> all;
            for (int i = 0; i < 256; ++i) all.at(i) = loops_of(i);
            return all;
        }();
        for (const std::vector<int>& loop : cases.at(inside)) {
            ring_.clear();
            for (const int edge : loop) ring_.push_back(vertex_on(corner, edge));
            // A long loop may cross a face twice, and a diagonal there could be the next cube's as well.
            if (ring_.size() > 5) add_middle();
            for (std::size_t i = 2; i < ring_.size(); ++i)
                mesh_.triangles.push_back({ring_[0], ring_[i - 1], ring_[i]});
        }
    }

    Mesh take() { return std::move(mesh_); }

private:
    std::uint32_t vertex_on(Index3 corner, int edge) {
        for (int axis = 0; axis < 3; ++axis) corner[axis] += edge / 3 >> axis & 1;
        const std::int64_t key = 3 * offset_of({corner[0] + 1, corner[1] + 1, corner[2] + 1}, size_) + edge % 3;
        const auto [entry, is_new] = vertices_.try_emplace(key, mesh_.vertices.size());
        if (is_new) mesh_.vertices.emplace_back(centre_of(corner))[edge % 3] += 0.5;
        return entry->second;
    }

    void add_middle() {
        Vector3 middle{};
        for (const std::uint32_t vertex : ring_)
            middle += mesh_.vertices[vertex] * (1.0 / static_cast<double>(ring_.size()));
        ring_.push_back(ring_.front());
        ring_.insert(ring_.begin(), static_cast<std::uint32_t>(mesh_.vertices.size()));
        mesh_.vertices.push_back(middle);
    }

    Index3 size_;
    Mesh mesh_;
    std::unordered_map<std::int64_t, std::uint32_t> vertices_;
    std::vector<std::uint32_t> ring_;
};

template <typename T>
Mesh march(std::span<const T> voxels, const Index3& size, T label, const std::array<Index3, 2>& extent) {
    const Index3& low = extent[0];
    const Index3& high = extent[1];
    // The four corners of a cube that lie at x, in their places for the lower end.
    const auto side_at = [&](std::int64_t x, std::int64_t y, std::int64_t z) {
        int inside = 0;
        for (int corner = 0; corner < 4 && x <= high[0]; ++corner) {
            const Index3 at{x, y + corner % 2, z + corner / 2};
            const bool is_within = at[1] >= low[1] && at[1] <= high[1] && at[2] >= low[2] && at[2] <= high[2];
            if (is_within && voxels[offset_of(at, size)] == label) inside |= 1 << 2 * corner;
        }
        return inside;
    };
    Marcher marcher(size);
    for (std::int64_t z = low[2] - 1; z <= high[2]; ++z) {
        for (std::int64_t y = low[1] - 1; y <= high[1]; ++y) {
            int inside = 0;
            for (std::int64_t x = low[0] - 1; x <= high[0]; ++x) {
                inside = (inside >> 1 & 0x55) | side_at(x + 1, y, z) << 1;
                if (inside != 0 && inside != 255) marcher.add_cube({x, y, z}, inside);
            }
        }
    }
    return marcher.take();
}

/// No vertex moves further than this along an axis, in voxels.
constexpr double largest_vertex_shift = 0.35;

void limit_shifts(Mesh& mesh, const std::vector<Vector3>& start) {
    for (std::size_t i = 0; i < start.size(); ++i) {
        for (int axis = 0; axis < 3; ++axis) {
            double& own = mesh.vertices[i][axis];
            own = std::clamp(own, start[i][axis] - largest_vertex_shift, start[i][axis] + largest_vertex_shift);
        }
    }
}

/// Taubin's method: a step towards the neighbours and a slightly longer one away. It shrinks only what is thin.
void smooth_by_taubin(Mesh& mesh, const std::vector<Vector3>& start) {
    std::vector<std::array<double, 4>> sums(start.size());
    for (int step = 0; step < 40; ++step) {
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
        if (step % 2 == 1) limit_shifts(mesh, start);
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
void restore_local_volume(Mesh& mesh, const std::vector<Vector3>& start) {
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
        limit_shifts(mesh, start);
    }
}

/// In voxel indices, so that thick slices are smoothed as much as thin ones.
void smooth(Mesh& mesh) {
    const std::vector<Vector3> start = mesh.vertices;
    smooth_by_taubin(mesh, start);
    restore_local_volume(mesh, start);
}

}  // namespace

std::vector<Mesh> surfaces_of(const Volume& labels, const Progress& progress) {
    const Header& header = labels.header();
    const Grid& grid = header.grid;
    const bool is_mirrored = dot(cross(grid.axes[0], grid.axes[1]), grid.axes[2]) < 0;
    auto extents = label_extents(labels);
    extents.erase(0);
    std::vector<Mesh> meshes;
    for (const auto& entry : extents) {
        progress.advance(static_cast<double>(meshes.size()) / static_cast<double>(extents.size()));
        Mesh& mesh = meshes.emplace_back(with_type(header.type, [&]<typename T>(T) {
            return march(voxels_in<T>(labels.bytes()), grid.size, static_cast<T>(entry.first), entry.second);
        }));
        mesh.name = name_of_label(header, entry.first);
        smooth(mesh);
        for (Vector3& vertex : mesh.vertices) vertex = grid.position_of(vertex);
        for (auto& triangle : mesh.triangles) {
            if (is_mirrored) std::swap(triangle[1], triangle[2]);
        }
    }
    return meshes;
}

}  // namespace voxwright
