#pragma once

#include <optional>
#include <span>
#include <vector>

#include "render/layer_textures.hpp"
#include "render/overlay/guides.hpp"

namespace voxwright {

/// What lies at an index of the slice views' grid: its position, and each layer's value with its unit or its segment.
std::vector<Fact> read_out(const Grid& grid, const Vector3& index, const LayerTextures& main,
                           std::span<const LayerTextures::Fused> fused);

/// The voxel of some layers that `to_layer` takes an index to, if they have one there.
std::optional<Index3> voxel_under(const Layers& layers, const glm::dmat4& to_layer, const Vector3& index);

}  // namespace voxwright
