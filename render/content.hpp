#pragma once

#include <string>
#include <vector>

#include "core/mesh.hpp"
#include "render/interop/staging.hpp"
#include "render/measurement.hpp"

namespace voxwright {

/// All that a picture shows.
struct Content {
    Layers layers;
    /// From the bottom up.
    std::vector<FusedLayer> fused;
    std::vector<CaptionedMeasurement> measurements;
    /// The window's 3D view shows these in the place of the layers. May be null.
    std::shared_ptr<const std::vector<Mesh>> surfaces;

    /// Whether there are intensities to set beside the main ones.
    [[nodiscard]] bool has_fused_intensities() const;
};

/// The unit of the values, such as "HU"; empty if it is not known.
std::string unit_of(const StagedIntensity& intensity);
/// How many of that unit make one of the values.
double unit_factor_of(const StagedIntensity& intensity);

/// Maps the indices of a slice view's grid to those of a result of the steps, or of a fused layer.
glm::dmat4 index_map(const Grid& view, const Header& result);
glm::dmat4 index_map(const Grid& view, const Grid& layer);

}  // namespace voxwright
