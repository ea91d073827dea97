#include "classify/features/samples.hpp"

#include <set>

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
