#include "filters/measure/marching_cubes.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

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

const Loops& case_of(int inside) {
    static const std::array<Loops, 256> cases = [] {
        std::array<Loops, 256> all;
        for (int i = 0; i < 256; ++i) all.at(i) = loops_of(i);
        return all;
    }();
    return cases.at(inside);
}

/// Makes the ring a fan about a new vertex in its middle.
void add_middle(Mesh& surface, std::vector<std::uint32_t>& ring) {
    std::vector<Vector3>& vertices = surface.vertices;
    Vector3 middle{};
    for (const std::uint32_t vertex : ring) middle += vertices[vertex] * (1.0 / static_cast<double>(ring.size()));
    ring.push_back(ring.front());
    ring.insert(ring.begin(), static_cast<std::uint32_t>(vertices.size()));
    vertices.push_back(middle);
}

}  // namespace

MarchingCubes::MarchingCubes(const Index3& size, std::optional<double> iso)
    : size_(size), width_(size[0] + 2), iso_(iso) {
    for (Slice& slice : slices_) {
        slice.labels.resize(width_ * (size[1] + 2));
        if (iso) slice.values.assign(slice.labels.size(), NAN);
    }
}

void MarchingCubes::add_slice(std::span<const std::uint32_t> labels, std::span<const float> values) {
    std::swap(slices_[0], slices_[1]);
    ++z_;
    Slice& next = slices_[1];
    next.vertices.clear();
    if (labels.empty()) {
        std::ranges::fill(next.labels, 0);
        std::ranges::fill(next.values, NAN);
    }
    for (std::int64_t y = 0; y < std::ssize(labels) / size_[0]; ++y) {
        std::ranges::copy(labels.subspan(y * size_[0], size_[0]), &next.labels[(y + 1) * width_ + 1]);
        if (iso_) std::ranges::copy(values.subspan(y * size_[0], size_[0]), &next.values[(y + 1) * width_ + 1]);
    }
    const std::uint32_t* low = slices_[0].labels.data();
    const std::uint32_t* high = next.labels.data();
    for (std::int64_t i = 0; i + width_ + 1 < std::ssize(next.labels); ++i) {
        const std::int64_t j = i + width_;
        const std::uint32_t own = low[i];
        if (((low[i + 1] ^ own) | (low[j] ^ own) | (low[j + 1] ^ own) | (high[i] ^ own) | (high[i + 1] ^ own) |
             (high[j] ^ own) | (high[j + 1] ^ own)) != 0)
            add_cube(i, {own, low[i + 1], low[j], low[j + 1], high[i], high[i + 1], high[j], high[j + 1]});
    }
}

void MarchingCubes::add_cube(std::int64_t place, const std::array<std::uint32_t, 8>& corners) {
    for (int first = 0, done = 0; first < 8; ++first) {
        const std::uint32_t label = corners.at(first);
        if (label == 0 || (done >> first & 1) != 0) continue;
        int inside = 0;
        for (int i = first; i < 8; ++i) inside |= corners.at(i) == label ? 1 << i : 0;
        done |= inside;
        Mesh& surface = surfaces_[label];
        for (const std::vector<int>& loop : case_of(inside)) {
            ring_.clear();
            for (const int edge : loop) ring_.push_back(vertex_on(surface, place, edge, (inside >> edge / 3 & 1) != 0));
            // A long loop may cross a face twice, and a diagonal there could be the next cube's as well.
            if (ring_.size() > 5) add_middle(surface, ring_);
            for (std::size_t i = 2; i < ring_.size(); ++i)
                surface.triangles.push_back({ring_[0], ring_[i - 1], ring_[i]});
        }
    }
}

std::uint32_t MarchingCubes::vertex_on(Mesh& surface, std::int64_t place, int edge, bool starts_inside) {
    const int corner = edge / 3;
    const int axis = edge % 3;
    place += (corner & 1) + (corner >> 1 & 1) * width_;
    Slice& slice = slices_.at(corner >> 2);
    const auto [entry, is_new] =
        slice.vertices.try_emplace(6 * place + (starts_inside ? axis : 3 + axis), surface.vertices.size());
    if (!is_new) return entry->second;

    double way = NAN;
    if (iso_) {
        const double from = slice.values[place];
        const double to = axis == 2 ? slices_[1].values[place] : slice.values[place + (axis == 0 ? 1 : width_)];
        if (std::isfinite(from) && std::isfinite(to) && (from >= *iso_) != (to >= *iso_))
            way = (*iso_ - from) / (to - from);
    }
    // Vertices keep off the voxels, so that none coincide when they are written as float32.
    surface.vertices.emplace_back(centre_of({place % width_ - 1, place / width_ - 1, z_ + (corner >> 2)}))[axis] +=
        std::isnan(way) ? 0.5 : std::clamp(way, 0.01, 0.99);
    return entry->second;
}

}  // namespace voxwright
