#include "filters/measure/surface.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/io/segments.hpp"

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
            middle = difference(middle, scaled(mesh_.vertices[vertex], -1.0 / static_cast<double>(ring_.size())));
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

/// Taubin's method: a step towards the neighbours and a slightly longer one away, which does not shrink the surface.
void smooth(Mesh& mesh) {
    const std::vector<Vector3> start = mesh.vertices;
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
                // Thin structures must not vanish.
                if (step % 2 == 1) own = std::clamp(own, start[i][axis] - 0.35, start[i][axis] + 0.35);
            }
        }
    }
}

}  // namespace

std::vector<Mesh> surfaces_of(const Volume& labels, const Progress& progress) {
    const Header& header = labels.header();
    const Grid& grid = header.grid;
    const bool is_mirrored = dot(cross(grid.axes[0], grid.axes[1]), grid.axes[2]) < 0;
    auto extents = label_extents(labels);
    extents.erase(header.background);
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
