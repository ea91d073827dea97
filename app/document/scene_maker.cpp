#include "app/document/scene_maker.hpp"

#include <algorithm>
#include <cmath>

#include "classify/steps.hpp"

namespace voxwright {

namespace {

bool holds_classes(const Header& header) {
    return header.kind == Kind::labels && header.quantity == classes_quantity;
}

template <typename Stage>
Scene join_parts(const Link& link, Stage part_of) {
    Scene scene;
    if (link.backdrop) scene.intensity = part_of(*link.backdrop).intensity;
    if (link.volume.header.kind != Kind::intensity) scene.labels = part_of(link.volume).labels;
    return scene;
}

}  // namespace

Scene SceneMaker::part_of(const DeviceVolume& volume, const HiddenLabels& hidden_classes) {
    if (volume.header.kind == Kind::intensity) return {.intensity = staging_.intensity(device_, volume)};
    return {.labels = staging_.labels(device_, volume,
                                      holds_classes(volume.header) ? std::optional(hidden_classes) : std::nullopt)};
}

Scene SceneMaker::remembered_part_of(const DeviceVolume& volume, const HiddenLabels& hidden_classes) {
    for (Staged& staged : staged_) {
        if (staged.source != volume.block.buffer) continue;
        if (holds_classes(volume.header) && staged.part.labels->hidden != hidden_classes) continue;
        staged.is_used = true;
        return staged.part;
    }
    return staged_.emplace_back(Staged{volume.block.buffer, part_of(volume, hidden_classes)}).part;
}

Scene SceneMaker::scene_of(const Link& link, const HiddenLabels& hidden_classes) {
    return join_parts(link, [&](const DeviceVolume& volume) { return remembered_part_of(volume, hidden_classes); });
}

void SceneMaker::forget_unused() {
    std::erase_if(staged_, [](const Staged& staged) { return !staged.is_used; });
    for (Staged& staged : staged_) staged.is_used = false;
}

/// `index` counts in the whole grid, of which the volume's block may hold only a box.
DeviceVolume SceneMaker::slice_of(const DeviceVolume& volume, int axis, std::int64_t index) {
    Box slice{.size = volume.header.grid.size};
    slice.origin[axis] = index;
    slice.size[axis] = 1;
    Index3 first{};
    first[axis] = index - volume.block.box.origin[axis];
    const Block block = allocate_block(device_, volume.header.type, {.size = slice.size});
    copy_part(device_, volume.block, first, block);
    return {volume.header.regridded(slice.size, {.offset = centre_of(slice.origin)}), block};
}

std::optional<std::array<Scene, 3>> SceneMaker::early_slices(const Plan& plan, const Link& input, const Index3& cursor,
                                                             const HiddenLabels& hidden_classes) {
    if (!plan.reach || plan.output.grid != input.volume.header.grid) return std::nullopt;
    const Index3& size = plan.output.grid.size;
    const Vector3 place = plan.output.placement.from_original(centre_of(cursor));
    Index3 indices{};
    std::array<Box, 3> slabs{};
    std::int64_t voxels = 0;
    for (int axis = 0; axis < 3; ++axis) {
        indices[axis] = std::clamp<std::int64_t>(std::llround(std::floor(place[axis] + 0.5)), 0, size[axis] - 1);
        Box& slab = slabs.at(axis);
        slab.size = size;
        slab.origin[axis] = std::max<std::int64_t>(indices[axis] - (*plan.reach)[axis], 0);
        slab.size[axis] = std::min(indices[axis] + (*plan.reach)[axis] + 1, size[axis]) - slab.origin[axis];
        voxels += voxel_count(slab.size);
    }
    if (2 * voxels > voxel_count(size)) return std::nullopt;

    std::array<Scene, 3> scenes;
    for (int axis = 0; axis < 3; ++axis) {
        DeviceVolume slab{input.volume.header, allocate_block(device_, input.volume.header.type, slabs.at(axis))};
        copy_part(device_, input.volume.block, slabs.at(axis).origin, slab.block);
        Link result{run_step(device_, plan, std::move(slab)).volume, input.backdrop};
        if (plan.output.kind == Kind::intensity) result.backdrop = result.volume;
        scenes.at(axis) = join_parts(result, [&](const DeviceVolume& volume) {
            return part_of(slice_of(volume, axis, indices[axis]), hidden_classes);
        });
    }
    return scenes;
}

}  // namespace voxwright
