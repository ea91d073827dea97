#pragma once

#include <vector>

#include "render/layer_textures.hpp"
#include "render/view.hpp"

namespace voxwright {

/// How one layer is drawn in 3D.
struct ShotLayer {
    /// Its place in `LayerTextures::fused`, unless it is the main layer.
    std::size_t source = 0;
    Grid grid;
    /// Its window is the range of the projection.
    Look look;
    double scan_opacity = 1;
    double label_opacity = 1;

    bool operator==(const ShotLayer&) const = default;
};

/// An axis-aligned box in the texture coordinates of a grid, which run from 0 to 1 across it.
struct Bounds {
    Vector3 low{};
    Vector3 high{1, 1, 1};

    /// The bounds in the coordinates of `to` of this box in those of `from`.
    [[nodiscard]] Bounds carried(const Grid& from, const Grid& to) const;
    /// In patient space, in the order of `corners_of`.
    [[nodiscard]] std::array<Vector3, 8> corners(const Grid& grid) const;
    bool operator==(const Bounds&) const = default;
};

/// Everything that a 3D picture depends on, apart from the textures.
struct Shot {
    Camera camera;
    /// The main layer, and then the fused ones that show.
    std::vector<ShotLayer> layers;
    /// Its mode is never automatic, and a crop box that cuts nothing has grown to `bounds`.
    Rendering rendering;
    /// Of all that may be drawn, on the main grid.
    Bounds bounds;
    std::uint32_t selected_label = 0;
    glm::ivec2 size{1, 1};
    /// The distance between samples, in the grid's unit.
    double spacing = 1;
    /// Each pass is jittered, so their mean is antialiased. Ambient occlusion needs more than one pass.
    int passes = 1;

    /// One pass, with at least one sample per smallest voxel spacing.
    static Shot of(const LayerTextures& textures, const View& view, glm::ivec2 size);
    /// The same for the main layers by themselves, even if the view hides them.
    static Shot alone(const Layers& layers, View view, glm::ivec2 size);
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
