#pragma once

#include "app/engine/project/styles.hpp"
#include "filters/measure/summary.hpp"
#include "filters/segmentation/label_index.hpp"
#include "render/interop/staging.hpp"

namespace voxwright {

/// A table as the window shows it.
struct Particles {
    std::shared_ptr<const Table> table;
    /// For each row, whether it passes the filter.
    std::vector<std::uint8_t> is_shown;
    /// Of those that are shown, in the grid's unit; none unless the rows are particles.
    std::optional<Summary> summary;
    /// The values of the colouring column at the ends of the ramp.
    ValueRange ramp;
    /// Null unless the rows stand for the labels of the shown volume.
    std::shared_ptr<const StagedLabels> labels;
};

/// Filters the rows of a table, and colours their labels. It works on the worker's thread.
class ParticleMaker {
public:
    ParticleMaker(Device& device, const Staging& staging) : device_(device), staging_(staging) {}

    std::shared_ptr<const Particles> particles_of(const std::shared_ptr<const Table>& table, const DeviceVolume& volume,
                                                  const ParticleStyle& style);
    void forget();

private:
    std::shared_ptr<const StagedLabels> coloured_labels(const Particles& particles, const DeviceVolume& volume,
                                                        const Column* colours);

    Device& device_;
    Staging staging_;
    /// The last labels and their index, so that a change of style only replaces them.
    Buffer indexed_;
    std::optional<LabelIndex> index_;
};

}  // namespace voxwright
