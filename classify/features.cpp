#include "classify/features.hpp"

namespace voxwright {

namespace {

Painted thinned(const Painted& painted) {
    std::array<std::int64_t, 256> totals{};
    for (const PaintedVoxel& voxel : painted) ++totals[voxel.label];
    std::array<std::int64_t, 256> credit{};
    Painted kept;
    for (const PaintedVoxel& voxel : painted) {
        credit[voxel.label] += most_samples_per_class;
        if (credit[voxel.label] < totals[voxel.label]) continue;
        credit[voxel.label] -= totals[voxel.label];
        kept.push_back(voxel);
    }
    return kept;
}

}  // namespace

Program classifier_program(const Device& device, VoxelType input) {
    Program program{{"features.cl", "classify.cl"}};
    program.define("INPUT", input).define("LANES", lanes_for(device, VoxelType::float32));
    return program;
}

std::vector<Sample> gather_samples(Device& device, const Block& volume, const Painted& painted) {
    const Painted chosen = thinned(painted);
    std::vector<std::array<std::int32_t, 4>> places(chosen.size());
    for (std::size_t i = 0; i < chosen.size(); ++i) places[i] = as_int4(voxel_at(chosen[i].offset, volume.size()));

    const std::int64_t count = std::ssize(chosen);
    const Buffer gathered = device.allocate(count * std::int64_t{sizeof(Features)});
    device.launch_each(classifier_program(device, volume.type), "gather_features", count,
                       {volume.buffer, volume.shape(), device.upload(places), count, gathered});

    std::vector<Sample> samples;
    for (const Features& features : device.download<Features>(gathered, count)) {
        samples.push_back({features, chosen[samples.size()].label});
    }
    return samples;
}

}  // namespace voxwright
