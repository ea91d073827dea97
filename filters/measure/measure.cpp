#include "filters/measure/measure.hpp"

#include <cmath>

#include "core/compute/region_rows.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "filters/measure/outline.hpp"
#include "filters/measure/shape.hpp"
#include "filters/segmentation/components.hpp"
#include "filters/segmentation/masks.hpp"
#include "filters/segmentation/sieve.hpp"

namespace voxwright {

void check_measurable(const Header& labels) {
    if (labels.type == VoxelType::float32) {
        throw Error(
            "A float32 volume cannot be measured as labels; add a step that segments it, such as otsu or threshold.");
    }
}

Measurement measure_particles(Device& device, const DeviceVolume& labels, const Block* intensities, bool feret) {
    const Slabs values(device,
                       intensities != nullptr ? DeviceVolume{{.type = intensities->type}, *intensities} : labels);
    return measure_particles({device, labels}, intensities != nullptr ? &values : nullptr, feret);
}

Measurement measure_particles(const Slabs& volume, const Slabs* intensities, bool feret) {
    Slabs labels = volume.fitted(measuring_appetite.slab_bytes_per_voxel, measuring_appetite.overlap);
    check_measurable(labels.header);
    std::vector<std::string> warnings;
    if (!labels.header.grid.physical) warnings.emplace_back("The volume has no spacing, so lengths are in voxels.");
    if (is_mask(labels)) {
        if (labels.header.kind != Kind::mask) {
            warnings.emplace_back(
                "The volume was taken for a mask, and its components were measured; with --kind labels it is one "
                "particle.");
        }
        const Slabs mask = std::exchange(labels, labels.make(as_labels(labels.header)));
        label_components(mask, 26, labels);
    }

    const Stopwatch stopwatch;
    Census census(labels, false, voxel_count(labels.size()) / 1024);
    const auto count = std::ssize(census.members());
    const std::vector<Tally> tallies = tally_labels(labels, intensities, census);

    ParticleTable table{std::vector<Particle>(count), labels.header.grid.physical};
    const ShapeMeter meter(labels.header.grid);
    for_each_in_parallel(count, [&](std::int64_t row) {
        Particle& particle = table.rows[row];
        particle.label = census.members()[row].label;
        meter.measure(tallies[row], particle);
        const ValueStatistics values =
            statistics_of(tallies[row], intensities != nullptr ? intensities->header.type : VoxelType::uint8);
        std::tie(particle.mean, particle.sd, particle.min, particle.max) =
            std::tie(values.mean, values.sd, values.min, values.max);
    });
    double foreground = 0;
    for (const Particle& particle : table.rows)
        foreground += particle.label != labels.header.background ? particle.voxels : 0;
    const auto region =
        static_cast<double>(std::max<std::int64_t>(RegionRows(labels.header, {.size = labels.size()}).voxels(), 1));
    table.volume_fraction = labels.header.fraction_before_dropping.value_or(foreground / region);

    const double milliseconds = stopwatch.milliseconds();
    if (feret) measure_outlines(labels, census, tallies, table.rows);
    std::erase_if(table.rows, [&](const Particle& particle) { return particle.label == labels.header.background; });
    return {std::move(table),    std::move(census), std::move(labels),
            std::move(warnings), milliseconds,      stopwatch.milliseconds() - milliseconds};
}

}  // namespace voxwright
