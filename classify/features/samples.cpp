#include "classify/features/samples.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <set>
#include <unordered_map>

#include "core/error.hpp"

namespace voxwright {

void Samples::add(std::span<const float> own, std::uint8_t label) {
    features = own.size();
    values.insert(values.end(), own.begin(), own.end());
    labels.push_back(label);
}

std::vector<std::uint8_t> Samples::classes() const {
    const std::set<std::uint8_t> found(labels.begin(), labels.end());
    if (found.size() < 2) {
        throw Error("The strokes hold {}; paint at least two, such as an organ and what is around it.",
                    found.empty() ? "no class" : "only one class");
    }
    return {found.begin(), found.end()};
}

Painted spread_out(const Painted& painted, const Index3& size, std::int64_t most_per_class) {
    constexpr std::int64_t side = 8;
    // Visits the pieces of the runs that lie in one cube, with a key for that cube and class.
    const auto for_each_piece = [&](const auto& visit) {
        for (const Painted::Run& run : painted.runs()) {
            for (std::int64_t offset = run.offset; offset < run.offset + run.length;) {
                const auto [x, y, z] = voxel_at(offset, size);
                const std::int64_t length = std::min({run.offset + run.length - offset, side - x % side, size[0] - x});
                visit(256 * offset_of({x / side, y / side, z / side}, size) + run.label, offset, length, run.label);
                offset += length;
            }
        }
    };
    std::unordered_map<std::int64_t, std::int64_t> counts;
    for_each_piece([&](std::int64_t cube, std::int64_t, std::int64_t length, std::uint8_t) { counts[cube] += length; });

    // Priority sampling: the voxels with the least product of a random number and their cube's count are kept.
    std::map<std::uint8_t, std::priority_queue<std::pair<std::int64_t, std::int64_t>>> best;
    for_each_piece([&](std::int64_t cube, std::int64_t first, std::int64_t length, std::uint8_t label) {
        auto& own = best[label];
        const std::int64_t count = counts.at(cube);
        for (std::int64_t offset = first; offset < first + length; ++offset) {
            const std::pair entry(count * scrambled(offset), offset);
            if (std::ssize(own) == most_per_class && own.top() < entry) continue;
            own.push(entry);
            if (std::ssize(own) > most_per_class) own.pop();
        }
    });
    std::vector<PaintedVoxel> voxels;
    for (auto& [label, own] : best) {
        for (; !own.empty(); own.pop()) voxels.push_back({own.top().second, label});
    }
    Painted kept;
    kept.add_unordered(std::move(voxels));
    return kept;
}

Painted thinned(const Painted& painted, std::int64_t most_per_class) {
    std::array<std::int64_t, 256> totals{};
    for (const Painted::Run& run : painted.runs()) totals[run.label] += run.length;
    std::array<std::int64_t, 256> credit{};
    Painted kept;
    for (const PaintedVoxel voxel : painted) {
        credit[voxel.label] += most_per_class;
        if (credit[voxel.label] < totals[voxel.label]) continue;
        credit[voxel.label] -= totals[voxel.label];
        kept.push_back(voxel);
    }
    return kept;
}

}  // namespace voxwright
