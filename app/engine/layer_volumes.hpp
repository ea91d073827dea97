#pragma once

#include <vector>

#include "app/engine/evaluator.hpp"
#include "app/engine/readings.hpp"

namespace voxwright {

/// The voxels of a layer, and where they lie among the slices until the layer is moved.
struct LayerVolume {
    DeviceVolume volume;
    Grid resting_grid;

    /// With the grid on which it lies after a motion.
    [[nodiscard]] DeviceVolume placed(const RigidMotion& motion) const;
};

/// A file on the grid of the scan as it was read stays on it, whatever spacing a step has given to `view`.
Grid resting_grid(const Grid& file, const Grid& scan, const Grid& view);

/// Such as "HU"; empty if it is not known.
std::string value_unit_of(Device& device, const DeviceVolume& volume);

/// `view` is the grid of the slices. It throws if the file cannot be read, or if no step gives the result.
LayerVolume volume_of_layer(Evaluator& evaluator, const OpenProject& open, const Evaluation& evaluation,
                            const ProjectLayer& layer, const Grid& view, const Progress& progress);

/// What the project's measurements find in the scan as it was read and in each layer, as far as those hold intensities
/// and can be read.
std::vector<Readings> readings_of(Evaluator& evaluator, const OpenProject& open, const Evaluation& evaluation,
                                  const Grid& view, const Progress& progress);

/// The mean within a region, or the value at a landmark, at each of so many time points.
Curves values_over_time(Evaluator& evaluator, OpenProject open, const Measurement& measurement, const Grid& view,
                        std::int64_t times, const Progress& progress);

/// The motion that aligns a layer with the scan, by rigid registration from where the layer lies now.
RigidMotion register_layer(Evaluator& evaluator, OpenProject open, const ProjectLayer& layer, const Grid& view,
                           const Progress& progress);

}  // namespace voxwright
