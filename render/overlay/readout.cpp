#include "render/overlay/readout.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "render/content.hpp"

namespace voxwright {

namespace {

std::string value_text(const LayerTextures& textures, const Index3& voxel) {
    const std::string unit = unit_of(*textures.layers().intensity);
    return fmt::format("{:.7g}{}{}", textures.intensity_at(voxel) * unit_factor_of(*textures.layers().intensity),
                       unit.empty() ? "" : " ", unit);
}

std::string segment_text(const LayerTextures& textures, const Index3& voxel) {
    const std::uint32_t label = textures.label_at(voxel);
    const std::vector<LabelName>& names = textures.layers().labels->header.names;
    const auto named = std::ranges::find(names, label, &LabelName::label);
    return named == names.end() ? std::to_string(label) : fmt::format("{} ({})", named->name, label);
}

}  // namespace

std::optional<Index3> voxel_under(const Layers& layers, const glm::dmat4& to_layer, const Vector3& index) {
    return layers.grid().voxel_nearest(Vector3(to_layer * glm::dvec4(index, 1)));
}

std::vector<Fact> read_out(const Grid& grid, const Vector3& index, const LayerTextures& main,
                           std::span<const LayerTextures::Fused> fused) {
    std::vector<Fact> facts;
    if (grid.physical || grid.oriented) facts.push_back({"Position", position_text(grid.position_of(index), grid)});
    if (const auto voxel = grid.voxel_nearest(index))
        facts.push_back({"Voxel", fmt::format("{}", fmt::join(*voxel, ", "))});
    const Layers& layers = main.layers();
    if (const auto voxel = voxel_under(layers, index_map(grid, layers.header()), index)) {
        if (layers.intensity) facts.push_back({"Value", value_text(main, *voxel)});
        if (layers.labels) facts.push_back({"Label", segment_text(main, *voxel)});
    }
    for (const LayerTextures::Fused& own : fused) {
        const FusedLayer& layer = own.layer;
        if (const auto voxel = voxel_under(layer.layers, index_map(grid, layer.grid), index))
            facts.push_back({layer.name, (layer.layers.intensity ? value_text : segment_text)(*own.textures, *voxel)});
    }
    return facts;
}

}  // namespace voxwright
