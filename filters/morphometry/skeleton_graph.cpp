#include "filters/morphometry/skeleton_graph.hpp"

#include <algorithm>
#include <utility>

#include "core/disjoint_sets.hpp"

namespace voxwright {

namespace {

/// Steps from voxel to voxel make an oblique line up to 13% too long, so the curve is smoothed first.
double smoothed_length(std::vector<Vector3> curve) {
    for (int pass = 0; pass < 5; ++pass) {
        Vector3 before = curve.front();
        for (std::size_t i = 1; i + 1 < curve.size(); ++i)
            before = std::exchange(curve[i], (before + 2.0 * curve[i] + curve[i + 1]) / 4.0);
    }
    double length = 0;
    for (std::size_t i = 1; i < curve.size(); ++i) length += glm::distance(curve[i - 1], curve[i]);
    return length;
}

class SkeletonTracer {
public:
    SkeletonTracer(std::span<const Index3> voxels, std::span<const double> diameters, const Grid& grid)
        : diameters_(diameters), places_(voxels.size()), is_traced_(voxels.size()) {
        link_neighbours(voxels, grid.size);
        std::ranges::transform(voxels, places_.begin(),
                               [&](const Index3& voxel) { return grid.position_of(centre_of(voxel)); });
        merge_junctions();
    }

    SkeletonGraph trace() {
        for (std::size_t voxel = 0; voxel < places_.size(); ++voxel) {
            if (degree(voxel) == 2) continue;
            for (const std::size_t next : neighbours(voxel)) {
                const bool is_direct = degree(voxel) == 1 && (degree(next) > 2 || (degree(next) == 1 && next > voxel));
                if (is_direct || (degree(next) == 2 && !is_traced_[next])) add_branch(voxel, next);
            }
        }
        // What is left are loops.
        for (std::size_t voxel = 0; voxel < places_.size(); ++voxel) {
            if (degree(voxel) == 2 && !is_traced_[voxel]) add_branch(voxel, neighbours(voxel).front());
        }
        return std::move(graph_);
    }

private:
    [[nodiscard]] std::size_t degree(std::size_t voxel) const { return starts_[voxel + 1] - starts_[voxel]; }
    [[nodiscard]] std::span<const std::size_t> neighbours(std::size_t voxel) const {
        return std::span(links_).subspan(starts_[voxel], degree(voxel));
    }

    /// Each of the nine rows around a voxel is followed by a cursor, since all move forward together.
    void link_neighbours(std::span<const Index3> voxels, const Index3& size) {
        const Index3 padded{size[0] + 2, size[1] + 2, size[2]};
        std::vector<std::int64_t> offsets(voxels.size());
        std::ranges::transform(voxels, offsets.begin(), [&](const Index3& voxel) { return offset_of(voxel, padded); });
        offsets.push_back(INT64_MAX);
        std::array<std::size_t, 9> cursors{};
        for (std::size_t voxel = 0; voxel < voxels.size(); ++voxel) {
            for (std::int64_t row = 0; std::size_t & cursor : cursors) {
                const std::int64_t middle = offsets[voxel] + offset_of({0, row % 3 - 1, row / 3 - 1}, padded);
                while (offsets[cursor] < middle - 1) ++cursor;
                for (std::size_t other = cursor; offsets[other] <= middle + 1; ++other) {
                    if (other != voxel) links_.push_back(other);
                }
                ++row;
            }
            starts_.push_back(links_.size());
        }
    }

    /// Moves the voxels of each junction to their centroid.
    void merge_junctions() {
        DisjointSets<std::size_t> sets(places_.size());
        for (std::size_t voxel = 0; voxel < places_.size(); ++voxel) {
            for (const std::size_t next : neighbours(voxel)) {
                if (degree(voxel) > 2 && degree(next) > 2) sets.join(sets.root_of(next), sets.root_of(voxel));
            }
        }
        std::vector<glm::dvec4> sums(places_.size(), glm::dvec4(0));
        for (std::size_t voxel = 0; voxel < places_.size(); ++voxel)
            sums[sets.root_of(voxel)] += glm::dvec4(places_[voxel], 1);
        for (std::size_t voxel = 0; voxel < places_.size(); ++voxel) {
            const std::size_t root = sets.root_of(voxel);
            places_[voxel] = Vector3(sums[root]) / sums[root].w;
            if (root == voxel && degree(voxel) > 2) ++graph_.junctions;
        }
    }

    void add_branch(std::size_t start, std::size_t next) {
        std::vector<Vector3> curve{places_[start]};
        double diameters = diameters_[start];
        is_traced_[start] = true;
        for (std::size_t before = start;;) {
            curve.push_back(places_[next]);
            diameters += diameters_[next];
            if (degree(next) != 2 || next == start) break;
            is_traced_[next] = true;
            before = std::exchange(next, neighbours(next)[neighbours(next)[0] == before ? 1 : 0]);
        }
        graph_.branches.push_back({smoothed_length(curve), diameters / static_cast<double>(curve.size()),
                                   (degree(start) == 1 ? 1 : 0) + (degree(next) == 1 ? 1 : 0), curve.front(),
                                   curve.back()});
    }

    std::span<const double> diameters_;
    std::vector<Vector3> places_;
    std::vector<bool> is_traced_;
    /// The neighbours of all voxels in turn, and where those of each begin.
    std::vector<std::size_t> links_;
    std::vector<std::size_t> starts_{0};
    SkeletonGraph graph_;
};

}  // namespace

SkeletonGraph graph_of_skeleton(std::span<const Index3> voxels, std::span<const double> diameters, const Grid& grid) {
    return SkeletonTracer(voxels, diameters, grid).trace();
}

}  // namespace voxwright
