#include "classify/features/paper_features.hpp"

namespace voxwright {

Program classifier_program(const Device& device, VoxelType input) {
    Program program{{"common/shifts.cl", "classify/paper_features.cl", "classify/stumps.cl"}};
    program.define("INPUT", input).define("LANES", lanes_for(device, VoxelType::float32));
    return program;
}

Samples gather_paper_features(Device& device, const Block& volume, const Painted& painted) {
    const std::vector<PaintedVoxel> chosen = painted.voxels();
    std::vector<std::array<std::int32_t, 4>> places(chosen.size());
    for (std::size_t i = 0; i < chosen.size(); ++i) places[i] = as_int4(voxel_at(chosen[i].offset, volume.size()));

    const std::int64_t count = std::ssize(chosen);
    const Buffer gathered = device.allocate(count * std::int64_t{sizeof(Features)});
    device.launch_each(classifier_program(device, volume.type), "gather_features", count,
                       {volume.buffer, volume.shape(), device.upload(places), count, gathered});

    Samples samples;
    for (Features features : device.download<Features>(gathered, count)) {
        features[2] += static_cast<float>(volume.box.origin[2]);
        samples.add(features, chosen[samples.size()].label);
    }
    return samples;
}

}  // namespace voxwright
