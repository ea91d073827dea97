#pragma once

#include "core/pipeline/step.hpp"
#include "filters/measure/particle.hpp"
#include "filters/segmentation/label_index.hpp"

namespace voxwright {

/// The particles of a volume, measured.
struct Measurement {
    ParticleTable table;
    /// Its members are the table's rows.
    LabelIndex label_index;
    /// The input, or its components if it was a mask.
    Slabs labels;
    std::vector<std::string> warnings;
    /// Of measuring itself, and of the Feret diameter. Labelling a mask is in neither.
    double milliseconds = 0;
    double feret_milliseconds = 0;
};

/// A slab holds labels and values, each twice, and what labelling a mask or listing a ragged outline takes.
inline constexpr ResourceEstimate measuring_resources{
    .overlap = 1, .passes = 4, .bytes_per_voxel = 4, .slab_bytes_per_voxel = 40};

/// Throws unless a volume with this header can be measured.
void check_measurable(const Header& labels);

/// `intensities` may be null, and else has the size of the labels. Without `feret` that column stays 0.
Measurement measure_particles(const Slabs& volume, const Slabs* intensities, bool feret = true);
Measurement measure_particles(Device& device, const DeviceVolume& labels, const Block* intensities, bool feret = true);

}  // namespace voxwright
