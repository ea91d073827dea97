#include "app/engine/preview/result_figure.hpp"

#include "app/engine/preview/layer_stager.hpp"
#include "app/engine/project/whole_scan.hpp"
#include "core/io/subvolume.hpp"
#include "core/pipeline/volume_loading.hpp"

namespace voxwright {

namespace {

LabelStyle label_style(const RenderOptions& options) {
    LabelStyle style;
    for (const int label : options.hide) style.hidden.set(label);
    return style;
}

/// A figure shows the result alone, not its place in the original.
ShownVolume alone(ShownVolume link) {
    for (DeviceVolume* volume : {&link.volume, link.reference_image ? &*link.reference_image : &link.volume}) {
        volume->header.placement = {};
        volume->header.original_size.reset();
        volume->header.resliced_from.reset();
    }
    return link;
}

}  // namespace

View view_of_result(const RenderOptions& options, const Grid& grid, FigureOptions& figure) {
    View view = View::of(grid, {});
    if (options.is_parallel) view.camera = Camera{.is_parallel = true}.turned_to(grid, Side::anterior);
    adjust_view(view, options, grid);
    choose_slice(options, grid, view, figure);
    return view;
}

StagedResult stage_result(Device& device, const Staging& staging, const RenderOptions& options, const Grid& grid,
                          View& view, const std::function<void(const VolumeOutput&)>& run) {
    LayerStager maker(device, staging);
    StagedResult staged;
    Layers& layers = staged.layers;
    const auto stage = [&](const Slabs& volume, const Slabs* reference_image) {
        Box box{.size = grid.size};
        const auto slice = slice_of(options, grid.size);
        if (slice && !volume.is_whole()) {
            box.origin[slice->axis] = slice->index;
            box.size[slice->axis] = 1;
            view.cursor[slice->axis] = 0;
        }
        const Subvolume subvolume = Subvolume::of(grid, box, voxels_to_work_on(device));
        if (!volume.is_whole() && subvolume.is_reduced())
            staged.warnings.emplace_back(fmt::format(
                "The volume does not fit the device, and is drawn reduced to {} voxels.", describe(subvolume.size())));
        const auto on_device = [&](const Slabs& slabs) {
            return slabs.is_whole() ? DeviceVolume{slabs.header, slabs.whole()}
                                    : load_volume(device, *subvolume_of(reader_of(slabs), subvolume));
        };
        ShownVolume result{on_device(volume)};
        if (const auto sample = volume.sample(); sample && volume.is_whole()) result.volume.sample = sample->whole();
        if (volume.header.kind == Kind::intensity) result.reference_image = result.volume;
        if (reference_image != nullptr) result.reference_image = on_device(*reference_image);
        result = alone(result);
        layers = maker.layers_of(result, label_style(options));
        view.look = automatic_look(layers);
        if (!slice) view.move_cursor(glm::floor(centre_of(layers.grid().size) * 0.5), layers.grid());
        if (slice && layers.is_reduced())
            layers = maker.slice_of(result, SliceChoice{view.cursor}.box_in(result.volume.header, slice->axis),
                                    label_style(options));
    };
    run({.use = stage, .wants_reference_image = true, .is_for_display = true});
    return staged;
}

Warnings reduction_warnings(const Layers& layers) {
    if (!layers.is_reduced()) return {};
    return {fmt::format("The volume is larger than a texture may be, and is drawn reduced to {} voxels.",
                        describe(layers.drawn_size()))};
}

}  // namespace voxwright
