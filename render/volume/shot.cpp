#include "render/volume/shot.hpp"

#include <algorithm>
#include <limits>
#include <span>

namespace voxwright {

namespace {

using FusedTextures = LayerTextures::Fused;

/// The pixels times slices that slicing blends at an interactive rate even where it is slowest: on two cores, and on a
/// data-centre GPU, which has few raster units and takes 2 ms for them.
constexpr double fragments_per_frame = 2.5e6;

/// It depends on neither a clock nor the camera, so the method does not change while the view turns, and a scene always
/// gives the same picture.
Mode automatic_method(const Shot& shot, double longest) {
    if (shot.rendering.has_shadows) return Mode::slicing;
    const double samples = longest / shot.spacing * static_cast<double>(shot.layers.size());
    return !shot.rendering.has_occlusion && samples * shot.size.x * shot.size.y <= fragments_per_frame ? Mode::slicing
                                                                                                       : Mode::raycast;
}

double finest_spacing(const Layers& layers, const Grid& grid) {
    return glm::compMin(grid.spacing * centre_of(grid.size) / centre_of(layers.drawn_size()));
}

/// Settings that have no visible effect must not trigger a new frame.
Look visible_part(Look look, const Layers& layers, Mode mode) {
    if (!layers.intensity) return {};
    if (mode == Mode::iso) look.iso = look.iso_value();
    if (mode != Mode::iso && mode != Mode::mip) look.colour_map = ColourMap::grey;
    look.window = mode == Mode::mip ? look.projected_range(layers.intensity->histogram) : ValueRange{};
    return look;
}

/// `dimming` is what labels leave of the opacity of intensities.
double scan_opacity_of(double opacity, double dimming, Mode mode) {
    // The opacity of an iso-surface is the root of this.
    return dimming * (mode == Mode::iso ? opacity * opacity : opacity);
}

void enclose_layers(Shot& shot) {
    Clipping& clipping = shot.rendering.clipping;
    if (Bounds{clipping.low, clipping.high} != Bounds{}) return;
    for (const ShotLayer& layer : std::span(shot.layers).subspan(1)) {
        const Bounds own = Bounds().carried(layer.grid, shot.layers.front().grid);
        shot.bounds = {glm::min(shot.bounds.low, own.low), glm::max(shot.bounds.high, own.high)};
    }
    clipping.low = shot.bounds.low;
    clipping.high = shot.bounds.high;
}

Shot shot_of(const Layers& main, std::span<const FusedTextures> fused, const View& view, glm::ivec2 size) {
    Shot shot{.camera = view.camera,
              .rendering = view.rendering,
              .selected_label = main.labels ? view.selected_label : 0,
              .size = size};
    const auto any_has = [&](auto part) {
        return main.*part || std::ranges::any_of(fused, [&](const FusedTextures& own) {
                   return own.layer.layers.*part && own.layer.style.opacity > 0;
               });
    };
    Mode& mode = shot.rendering.mode;
    if (!any_has(&Layers::intensity) && (mode == Mode::mip || mode == Mode::iso)) mode = Mode::raycast;
    const bool shows_labels = any_has(&Layers::labels) && mode != Mode::mip;
    const double dimming = shows_labels ? view.scan_opacity * (shot.selected_label != 0 ? 0.15 : 1) : 1;

    shot.layers.reserve(fused.size() + 1);
    shot.layers.push_back({0, main.grid(), visible_part(view.look, main, mode),
                           scan_opacity_of(view.is_visible ? view.opacity : 0, dimming, mode)});
    double longest = longest_side(main.grid());
    double finest = finest_spacing(main, main.grid());
    for (std::size_t i = 0; i < fused.size(); ++i) {
        const FusedLayer& layer = fused[i].layer;
        if (layer.style.opacity <= 0 || (mode == Mode::mip && !layer.layers.intensity)) continue;
        shot.layers.push_back({i, layer.grid, visible_part(layer.style.look, layer.layers, mode),
                               scan_opacity_of(layer.style.opacity, dimming, mode), layer.style.opacity});
        longest = std::max(longest, longest_side(layer.grid));
        finest = std::min(finest, finest_spacing(layer.layers, layer.grid));
    }
    enclose_layers(shot);

    // Coarse volumes need more than one sample per voxel to look smooth, and extreme spacings must not need too many
    // samples.
    const double extent =
        glm::compMax((shot.bounds.high - shot.bounds.low) * centre_of(main.grid().size) * main.grid().spacing);
    shot.spacing = std::max(std::min(finest, longest / 256) / view.rendering.sampling, extent / 8192);
    if (mode == Mode::automatic) mode = automatic_method(shot, extent);
    return shot;
}

}  // namespace

std::array<Vector3, 8> Bounds::corners(const Grid& grid) const {
    std::array<Vector3, 8> corners{};
    for (int corner = 0; corner < 8; ++corner) {
        const glm::bvec3 is_high((corner & 1) != 0, (corner & 2) != 0, (corner & 4) != 0);
        corners.at(corner) = grid.position_of(glm::mix(low, high, is_high) * centre_of(grid.size) - 0.5);
    }
    return corners;
}

Bounds Bounds::carried(const Grid& from, const Grid& to) const {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    Bounds bounds{Vector3(infinity), Vector3(-infinity)};
    for (const Vector3& corner : corners(from)) {
        const Vector3 place = (to.index_of(corner) + 0.5) / centre_of(to.size);
        bounds = {glm::min(bounds.low, place), glm::max(bounds.high, place)};
    }
    return bounds;
}

Shot Shot::of(const LayerTextures& textures, const View& view, glm::ivec2 size) {
    return shot_of(textures.layers(), textures.fused(), view, size);
}

Shot Shot::alone(const Layers& layers, View view, glm::ivec2 size) {
    view.opacity = 1;
    view.is_visible = true;
    return shot_of(layers, {}, view, size);
}

}  // namespace voxwright
