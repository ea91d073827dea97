#pragma once

#include "core/io/format.hpp"
#include "filters/measure/mesh_smoothing.hpp"

namespace voxwright {

struct SurfaceOptions {
    /// Rounds of it.
    int smoothing = usual_smoothing_rounds;
    /// The most for each surface.
    std::optional<std::size_t> triangles;
    /// The grey value on which surfaces lie.
    std::optional<double> iso;
    /// Whether the host has so many bytes for the surfaces. May be empty.
    std::function<bool(std::int64_t bytes)> has_room;
};

/// A closed surface for each label but 0, in patient space. With an iso-value, `volume` may be intensities, which give
/// one surface; for a mask or labels it needs their `intensities`. It reads one slice at a time. Errors are clauses.
std::vector<Mesh> surfaces_of(Reader& volume, Reader* intensities = nullptr, const SurfaceOptions& options = {},
                              const Progress& progress = {});

}  // namespace voxwright
