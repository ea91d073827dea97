#include "app/engine/preview/layer_stager.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/pipeline/runner.hpp"
#include "render/view.hpp"

namespace voxwright {

namespace {

template <typename Stage>
Layers join_parts(const ShownVolume& shown, Stage part_of) {
    Layers layers;
    if (shown.reference_image) layers.intensity = part_of(*shown.reference_image).intensity;
    if (shown.volume.header.kind != Kind::intensity) layers.labels = part_of(shown.volume).labels;
    return layers;
}

Layers staged_part(Device& device, const Staging& staging, const DeviceVolume& volume, const LabelStyle& style) {
    if (volume.header.kind == Kind::intensity) return {.intensity = staging.intensity(device, volume)};
    return {.labels = staging.labels(device, volume, style)};
}

/// Whether they differ at most in how translucent the same labels are, which changes no texture.
bool have_same_surfaces(const LabelStyle& a, const LabelStyle& b) {
    return a.hidden == b.hidden && std::ranges::equal(a.opacities, b.opacities, [](const auto& one, const auto& other) {
               return one.first == other.first;
           });
}

}  // namespace

Box SliceChoice::box_in(const Header& result, int axis) const {
    const Box whole{.size = result.grid.size};
    Box slice = whole;
    slice.origin[axis] = std::clamp<std::int64_t>(
        std::llround(std::floor(result.placement.from_original(centre_of(cursor))[axis] + 0.5)), 0,
        whole.size[axis] - 1);
    slice.size[axis] = 1;
    Index3 halo{};
    halo[axis] = View{.slab_thickness = thickness}.slab_reach(result.grid, axis);
    return widened(slice, halo, whole);
}

BoxMaker box_maker_for(Device& device, const Plan& plan, const DeviceVolume& input, const SliceChoice& slices) {
    if (!plan.halo || plan.output.grid != input.header.grid) return nullptr;
    const Index3 halo = *plan.halo;
    std::int64_t voxels = 0;
    for (int axis = 0; axis < 3; ++axis)
        voxels += voxel_count(widened(slices.box_in(plan.output, axis), halo, input.block.box).size);
    if (2 * voxels > voxel_count(input.block.size())) return nullptr;
    return [&device, plan, input, halo](const Box& box) {
        return run_step(device, plan, {input.header, part_of(device, input.block, widened(box, halo, input.block.box))})
            .volume;
    };
}

Layers LayerStager::remembered_part_of(const DeviceVolume& volume, const LabelStyle& style) {
    for (Staged& staged : staged_) {
        if (staged.source != volume.block.buffer || (staged.part.labels && !have_same_surfaces(staged.style, style)))
            continue;
        if (staged.part.labels && std::exchange(staged.style, style) != style) {
            auto labels = std::make_shared<StagedLabels>(*staged.part.labels);
            labels->style.opacities = style.opacities;
            staged.part.labels = labels;
        }
        staged.is_used = true;
        return staged.part;
    }
    return staged_.emplace_back(Staged{volume.block.buffer, style, staged_part(device_, staging_, volume, style)}).part;
}

Layers LayerStager::layers_of(const ShownVolume& shown, const LabelStyle& style) {
    return join_parts(shown, [&](const DeviceVolume& volume) { return remembered_part_of(volume, style); });
}

void LayerStager::forget_unused() {
    std::erase_if(staged_, [](const Staged& staged) { return !staged.is_used; });
    for (Staged& staged : staged_) staged.is_used = false;
}

Layers LayerStager::slice_of(const ShownVolume& shown, const Box& box, const LabelStyle& style) {
    return join_parts(shown, [&](const DeviceVolume& volume) {
        DeviceVolume part{volume.header.regridded(box.size, {.offset = centre_of(box.origin)}),
                          part_of(device_, volume.block, box)};
        part.block.box.origin = {};
        return staged_part(device_, staging_.for_slices(), part, style);
    });
}

}  // namespace voxwright
