#pragma once

#include "app/engine/run.hpp"

namespace voxwright {

struct Alignment {
    /// From patient points of the fixed scan to those of the moving one.
    glm::dmat4 fixed_to_moving{1.0};
    /// Of the registration alone, as the median of the timed runs.
    double milliseconds = 0;
};

/// Registers the originals of two inputs rigidly. A scan that is too large for the device is read at a lower
/// resolution. `repeats` timed runs follow the first.
Alignment align_scans(Device& device, const Input& fixed, const Input& moving, const Progress& progress = {},
                      int repeats = 0);

/// The run that resamples `moving` onto the grid of `fixed`, through that map.
CompiledRun compile_aligned(const Input& fixed, Input moving, const glm::dmat4& fixed_to_moving,
                            const Progress& progress = {});

}  // namespace voxwright
