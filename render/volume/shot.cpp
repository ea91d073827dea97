#include "render/volume/shot.hpp"

#include <algorithm>

namespace voxwright {

Shot Shot::of(const Layers& layers, const View& view, glm::ivec2 size) {
    Shot shot{view.camera, view.look, view.rendering, 1, layers.labels ? view.selected_label : 0, size};
    Mode& mode = shot.rendering.mode;
    if (!layers.intensity && mode != Mode::slicing) mode = Mode::raycast;
    if (layers.labels && mode != Mode::mip)
        shot.scan_opacity = view.scan_opacity * (shot.selected_label != 0 ? 0.15 : 1);
    // Settings that have no visible effect must not trigger a new frame.
    if (mode == Mode::iso) shot.look.iso = view.look.iso_value();
    shot.look.window = mode == Mode::mip ? view.look.projected_range(layers.intensity->histogram) : ValueRange{};

    const Grid& grid = layers.grid();
    const double longest = longest_side(grid);
    double finest = longest;
    for (int axis = 0; axis < 3; ++axis)
        finest =
            std::min(finest, grid.spacing[axis] * centre_of(grid.size)[axis] / centre_of(layers.drawn_size())[axis]);
    // Coarse volumes need more than one sample per voxel to look smooth, and extreme spacings must not need too many
    // samples.
    shot.spacing = std::max(std::min(finest, longest / 256) / view.rendering.sampling, longest / 8192);
    return shot;
}

}  // namespace voxwright
