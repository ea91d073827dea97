#pragma once

#include "core/pipeline/step.hpp"
#include "core/table.hpp"
#include "filters/measure/particle.hpp"

namespace voxwright {

/// Gives a `Table` with a row for each label, or for each component of a mask.
extern const Step measure_step;
/// Gives a `std::vector<Mesh>`.
extern const Step mesh_step;
extern const Step compare_step;

struct MeasuredParticles {
    /// By rising label.
    std::vector<Particle> particles;
    VolumeFraction fraction;
    /// Of measuring itself, and of the costly measures. Labelling a mask is in neither.
    double milliseconds = 0;
    double feret_milliseconds = 0;
};

/// Throws unless a volume with this header is a mask or labels.
void check_measurable(const Header& labels);

/// The measurements that cost more than all others. What is left out stays 0.
enum class CostlyMeasures { none, longest_diameter, all };

/// `intensities` may be null, and else has the size of the labels.
MeasuredParticles measure_particles(const Slabs& volume, const Slabs* intensities,
                                    CostlyMeasures costly = CostlyMeasures::all);

}  // namespace voxwright
