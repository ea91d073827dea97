#include "filters/measure/outline.hpp"

#include <algorithm>
#include <numeric>

#include "core/parallel.hpp"
#include "filters/measure/feret.hpp"
#include "filters/measure/least_width.hpp"

namespace voxwright {

namespace {

/// The indices of a voxel, and its row of the table.
using OutlineVoxel = std::array<std::uint32_t, 4>;

std::vector<OutlineVoxel> list_outlines(Device& device, const Block& labels, const PairTable& rows) {
    for (auto room = static_cast<std::uint32_t>(labels.padded_voxels() / 32 + 1024);;) {
        const Buffer count = device.allocate_cleared(4);
        const Buffer points = device.allocate(16 * std::int64_t{room});
        launch_over_labels(device, program_over_labels(labels, "measure/outline.cl"), "list_outline", labels,
                           {labels.buffer, labels.shape(), rows.buffer, rows.mask, count, room, points});
        const std::uint32_t found = device.download<std::uint32_t>(count, 1).front();
        if (found <= room) return device.download<OutlineVoxel>(points, found);
        room = found;
    }
}

/// Keeps only the corners of each label's convex polygon in each slice, by Andrew's monotone chain.
std::vector<OutlineVoxel> thinned(std::vector<OutlineVoxel> voxels) {
    std::ranges::sort(voxels, {},
                      [](const OutlineVoxel& voxel) { return std::tie(voxel[3], voxel[2], voxel[1], voxel[0]); });
    const auto turn = [](const OutlineVoxel& a, const OutlineVoxel& b, const OutlineVoxel& c) {
        const auto way = [&](const OutlineVoxel& to, int axis) { return std::int64_t{to.at(axis)} - a.at(axis); };
        return way(b, 0) * way(c, 1) - way(b, 1) * way(c, 0);
    };
    std::vector<OutlineVoxel> corners;
    for (const int side : {1, -1}) {
        std::size_t start = corners.size();
        for (const OutlineVoxel& voxel : voxels) {
            if (start < corners.size() && (corners.back()[3] != voxel[3] || corners.back()[2] != voxel[2]))
                start = corners.size();
            while (corners.size() >= start + 2 && side * turn(corners[corners.size() - 2], corners.back(), voxel) <= 0)
                corners.pop_back();
            corners.push_back(voxel);
        }
    }
    return corners;
}

/// Drops the centres that lie between two others along an axis. A large, ragged particle has mostly such.
void drop_inner(std::vector<Vector3>& centres) {
    Vector3 low = centres.front();
    Vector3 high = low;
    for (const Vector3& centre : centres) {
        low = glm::min(low, centre);
        high = glm::max(high, centre);
    }
    const Vector3 size = high - low + 1.0;
    for (int axis = 0; axis < 3; ++axis) {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        if (size[u] * size[v] > 16 * static_cast<double>(centres.size())) continue;
        std::vector ends(static_cast<std::size_t>(size[u] * size[v]), std::pair(high[axis], low[axis]));
        const auto ends_of = [&](const Vector3& centre) -> auto& {
            return ends[static_cast<std::size_t>((centre[v] - low[v]) * size[u] + centre[u] - low[u])];
        };
        for (const Vector3& centre : centres) {
            auto& [first, last] = ends_of(centre);
            first = std::min(first, centre[axis]);
            last = std::max(last, centre[axis]);
        }
        std::erase_if(centres, [&](const Vector3& centre) {
            return centre[axis] > ends_of(centre).first && centre[axis] < ends_of(centre).second;
        });
    }
}

/// Of the rows that occur. Without `particles`, their width is not found.
void find_hulls(const std::vector<OutlineVoxel>& voxels, const Grid& grid, std::span<const Particle> particles,
                std::vector<Hull>& hulls) {
    std::vector<std::size_t> starts(hulls.size() + 1);
    for (const OutlineVoxel& voxel : voxels) ++starts[voxel[3]];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::uint32_t> by_row(voxels.size());
    for (std::uint32_t i = 0; i < voxels.size(); ++i) by_row[--starts[voxels[i][3]]] = i;
    const auto measure = [&, centres = std::vector<Vector3>()](std::int64_t row) mutable {
        centres.clear();
        for (std::size_t i = starts[row]; i < starts[row + 1]; ++i) {
            const OutlineVoxel& voxel = voxels[by_row[i]];
            centres.push_back(centre_of({voxel[0], voxel[1], voxel[2]}));
        }
        if (centres.empty()) return;
        if (centres.size() > 1000) drop_inner(centres);
        const double width = particles.empty() ? 0 : least_width(centres, grid, particles[row]);
        for (Vector3& centre : centres) centre = grid.position_of(centre);
        hulls[row] = hull_of(centres, grid);
        hulls[row].width = width;
    };
    for_each_in_parallel(std::ssize(hulls), measure, 64);
}

}  // namespace

void measure_outlines(const Slabs& labels, const LabelIndex& label_index, const std::vector<Moments>& all_moments,
                      bool finds_width, std::vector<Particle>& particles) {
    Device& device = labels.device();
    const Grid& grid = labels.header.grid;
    const std::int64_t own_first = labels.slices_of(labels.ranks().own()).first;
    std::vector<Hull> hulls(particles.size());
    const auto shapes = std::span(particles).first(finds_width ? particles.size() : 0);
    std::vector<OutlineVoxel> waiting;
    labels.visit({}, [&](const Slab& slab, const Block& block) {
        const auto is_open = [&](const OutlineVoxel& voxel) {
            const Moments& moments = all_moments[voxel[3]];
            return ~moments.first_complement[2] < own_first || moments.last[2] >= slab.end();
        };
        std::vector<OutlineVoxel> voxels = list_outlines(device, block, label_index.places_in(device, slab));
        device.progress().check();
        if (labels.is_whole()) return find_hulls(voxels, grid, shapes, hulls);
        for (OutlineVoxel& voxel : voxels)
            voxel = {voxel[0], voxel[1], static_cast<std::uint32_t>(voxel[2] + slab.first),
                     label_index.members_in(slab)[voxel[3]]};
        const auto open = std::ranges::partition(voxels, std::not_fn(is_open));
        std::ranges::copy(thinned({open.begin(), open.end()}), std::back_inserter(waiting));
        voxels.erase(open.begin(), open.end());
        std::ranges::remove_copy_if(waiting, std::back_inserter(voxels), is_open);
        std::erase_if(waiting, std::not_fn(is_open));
        find_hulls(voxels, grid, shapes, hulls);
    });
    // These reach into the slices of other ranks, and are dealt out in turn.
    Ranks& ranks = labels.ranks();
    std::vector<std::vector<OutlineVoxel>> dealt(ranks.count());
    for (const OutlineVoxel& voxel : std::exchange(waiting, {})) dealt[voxel[3] % dealt.size()].push_back(voxel);
    std::vector<Ranks::Message> messages(ranks.count());
    std::ranges::transform(dealt, messages.begin(), Ranks::packed<OutlineVoxel>);
    for (const Ranks::Message& message : ranks.exchange(std::move(messages))) Ranks::unpack(message, waiting);
    find_hulls(waiting, grid, shapes, hulls);
    hulls =
        ranks.reduce(std::move(hulls), [](Hull& total, const Hull& part) { total = part.feret > 0 ? part : total; });
    for (std::size_t row = 0; row < particles.size(); ++row) {
        particles[row].feret_max = hulls[row].feret;
        particles[row].feret_min = hulls[row].width;
        particles[row].box_min = hulls[row].low;
        particles[row].box_max = hulls[row].high;
    }
}

}  // namespace voxwright
