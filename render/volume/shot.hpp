#pragma once

#include "render/gl/objects.hpp"
#include "render/interop/staging.hpp"
#include "render/view.hpp"

namespace voxwright {

/// Everything that a 3D picture depends on, apart from the layers.
struct Shot {
    Camera camera;
    /// Its window is the range of the projection.
    Look look;
    Rendering rendering;
    double scan_opacity = 1;
    std::uint32_t selected_label = 0;
    glm::ivec2 size{1, 1};
    /// The distance between samples, in the grid's unit.
    double spacing = 1;
    /// Each pass is jittered, so their mean is antialiased. Ambient occlusion needs more than one pass.
    int passes = 1;

    /// One pass, with at least one sample per smallest voxel spacing.
    static Shot of(const Layers& layers, const View& view, glm::ivec2 size);
    bool operator==(const Shot&) const = default;
};

/// One pass over a part of the picture, whose pixels are counted from the bottom left.
struct Pass {
    int index = 0;
    glm::ivec2 first_pixel{};
    glm::ivec2 size{1, 1};

    /// Drawing covers whole tiles of 16 pixels.
    [[nodiscard]] glm::ivec2 padded_size() const { return (size + 15) / 16 * 16; }
};

}  // namespace voxwright
