#include "filters/labels/voxel_loop.hpp"

#include <algorithm>

namespace voxwright {

VoxelLoop::VoxelLoop(Device& device, const std::string& file, VoxelType input, VoxelType other)
    : device_(device),
      stretch_(device.style() == KernelStyle::gpu ? 4 : 16),
      program_(Program{{"common/pair_table.cl", "labels/voxel_loop.cl", file}}
                   .define("INPUT", input)
                   .define("OTHER", other)
                   .define("STRETCH", stretch_)) {}

void VoxelLoop::launch(const std::string& kernel, const Index3& size, KernelArguments arguments) const {
    if (voxel_count(size) > 0)
        device_.launch_each(program_, kernel, divide_up(size[0], stretch_) * size[1] * size[2], arguments);
}

LabelSet LabelSet::of(const std::vector<double>* numbers) {
    if (numbers == nullptr) return all();
    LabelSet set;
    for (const double number : *numbers) set.listed.push_back(static_cast<std::uint32_t>(number));
    return set;
}

bool LabelSet::contains(std::uint32_t label) const {
    return label != 0 && (std::ranges::count(listed, label) > 0) != is_complement;
}

Buffer LabelSet::upload(Device& device) const {
    std::vector<std::uint32_t> words(2 + listed.size());
    words[0] = static_cast<std::uint32_t>(listed.size());
    words[1] = is_complement ? 1 : 0;
    std::partial_sort_copy(listed.begin(), listed.end(), words.begin() + 2, words.end());
    return device.upload(words);
}

std::array<std::int32_t, 4> start_within(const Block& block, const Box& box) {
    const Index3& first = block.box.origin;
    return as_int4({box.origin[0] - first[0], box.origin[1] - first[1], box.origin[2] - first[2]});
}

Slabs as_volume(Device& device, const Block& block, const Vector3& spacing) {
    return {device,
            {{.type = block.type, .grid = {.size = block.size(), .spacing = spacing}},
             {block.buffer, block.type, {.size = block.size()}}}};
}

}  // namespace voxwright
