#include "classify/features/further_volumes.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/compute/reduce.hpp"
#include "core/error.hpp"
#include "core/io/files/files.hpp"

namespace voxwright {

FurtherSlabs::FurtherSlabs(std::span<const Slabs> volumes, const FeatureSet& features) {
    if (volumes.size() != features.further.size())
        throw Error("the model takes {} further volumes, but there are {}", features.further.size(), volumes.size());
    for (std::size_t i = 0; i < volumes.size(); ++i) {
        const GreyLevels& levels = features.further[i].levels;
        gains_.push_back(levels.empty() ? 1 : gain_to_match(levels, fine_histogram(volumes[i].fitted(12, 0))));
        parts_.push_back(volumes[i]);
        const std::optional<Slabs> sample = volumes[i].sample();
        has_sample_.push_back(sample.has_value());
        if (sample) parts_.push_back(*sample);
    }
}

std::vector<FurtherBlock> FurtherSlabs::blocks_of(std::span<const Block> parts) const {
    std::vector<FurtherBlock> blocks(gains_.size());
    for (std::size_t i = 0, next = 0; i < blocks.size(); ++i) {
        blocks[i] = {.values = parts[next++], .gain = static_cast<float>(gains_[i])};
        if (has_sample_[i]) blocks[i].sample = parts[next++];
    }
    return blocks;
}

std::vector<FurtherBlock> FurtherSlabs::whole() const {
    std::vector<Block> parts(parts_.size());
    std::ranges::transform(parts_, parts.begin(), &Slabs::whole);
    return blocks_of(parts);
}

std::int64_t FurtherSlabs::bytes_per_voxel() const {
    // Two slabs of each volume and of its sample, five of float for its features, and three to work in.
    return gains_.empty() ? 0 : 30 * std::ssize(gains_) + 12;
}

std::vector<Slabs> as_slabs(Device& device, std::span<const DeviceVolume> volumes) {
    std::vector<Slabs> slabs;
    slabs.reserve(volumes.size());
    for (const DeviceVolume& volume : volumes) slabs.emplace_back(device, volume);
    return slabs;
}

std::vector<std::string> names_to_record(std::span<const std::string> given) {
    std::vector<std::string> names;
    names.reserve(given.size());
    for (const std::string& text : given) {
        std::string name = name_of_source(text);
        for (int count = 2; name.empty() || std::ranges::count(names, name) > 0; ++count)
            name = fmt::format("{}_{}", name_of_source(text), count);
        names.push_back(name);
    }
    return names;
}

}  // namespace voxwright
