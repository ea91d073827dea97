#pragma once

#include "core/pipeline/chain.hpp"
#include "filters/measure/measure.hpp"
#include "filters/measure/summary.hpp"
#include "render/interop/staging.hpp"

namespace voxwright {

/// How measured particles are shown. Columns are indices into `particle_columns`.
struct ParticleStyle {
    /// With none, each has its own colour.
    std::optional<std::size_t> colour_column;
    std::size_t filter_column = column_named("equivalent_diameter");
    /// In the grid's unit. Those outside it are hidden.
    Interval filter;

    bool operator==(const ParticleStyle&) const = default;
};

struct Particles {
    std::shared_ptr<const ParticleTable> table;
    /// For each row, whether it passes the filter.
    std::vector<std::uint8_t> is_shown;
    /// Of those that are shown, in the grid's unit.
    Summary summary;
    /// The values of the colouring column at the ends of the ramp.
    ValueRange ramp;
    std::shared_ptr<const StagedLabels> labels;
    double milliseconds = 0;
};

/// Measures and colours labels on the worker's thread. A change of style alone measures nothing anew.
class ParticleMaker {
public:
    ParticleMaker(Device& device, const Staging& staging) : device_(device), staging_(staging) {}

    std::shared_ptr<const Particles> particles_of(const Link& link, const ParticleStyle& style);
    void forget() { measurement_.reset(); }

private:
    Device& device_;
    Staging staging_;
    std::shared_ptr<const Measurement> measurement_;
};

}  // namespace voxwright
