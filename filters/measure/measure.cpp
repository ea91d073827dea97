#include "filters/measure/measure.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/pipeline/sample.hpp"
#include "core/stopwatch.hpp"
#include "filters/measure/outline.hpp"
#include "filters/measure/shape.hpp"
#include "filters/segmentation/components.hpp"
#include "filters/segmentation/masks.hpp"
#include "filters/segmentation/sample_counts.hpp"

namespace voxwright {

void check_measurable(const Header& labels) {
    if (labels.kind == Kind::intensity || labels.type == VoxelType::float32)
        throw Error(
            "The result is intensities, and not labels; add a step that segments it, such as otsu or threshold.");
}

Measurement measure_particles(Device& device, const DeviceVolume& labels, const Block* intensities, bool feret) {
    const Slabs values(device,
                       intensities != nullptr ? DeviceVolume{{.type = intensities->type}, *intensities} : labels);
    return measure_particles({device, labels}, intensities != nullptr ? &values : nullptr, feret);
}

Measurement measure_particles(const Slabs& volume, const Slabs* intensities, bool feret) {
    Slabs labels = volume.fitted(measuring_resources.slab_bytes_per_voxel, measuring_resources.overlap);
    check_measurable(labels.header);
    labels = without_padding(labels);
    std::vector<std::string> warnings;
    if (!labels.header.grid.physical) warnings.emplace_back("The volume has no spacing, so lengths are in voxels.");
    if (labels.header.kind == Kind::mask) {
        const Slabs mask = std::exchange(labels, labels.make(as_labels(labels.header)));
        label_components(mask, 26, labels);
    }

    const Stopwatch stopwatch;
    LabelIndex label_index(labels, false, voxel_count(labels.size()) / 1024);
    const auto count = std::ssize(label_index.members());
    const std::vector<Moments> all_moments = moments_of_labels(labels, intensities, label_index);

    ParticleTable table{std::vector<Particle>(count), labels.header.grid.physical};
    table.sample = describe_sample(labels.header);
    const std::vector<std::uint32_t> at_masked_border = labels_at_masked_border(labels);
    const ShapeMeter meter(labels.header.grid);
    for_each_in_parallel(count, [&](std::int64_t row) {
        Particle& particle = table.rows[row];
        particle.label = label_index.members()[row].label;
        meter.measure(all_moments[row], particle);
        particle.touches_border |= std::ranges::binary_search(at_masked_border, particle.label);
        const ValueStatistics values =
            statistics_of(all_moments[row], intensities != nullptr ? intensities->header.type : VoxelType::uint8);
        std::tie(particle.mean, particle.sd, particle.min, particle.max) =
            std::tie(values.mean, values.sd, values.min, values.max);
    });
    double foreground = 0;
    for (const Particle& particle : table.rows) foreground += particle.voxels;
    const std::optional<double>& noted = labels.header.fraction_before_dropping;
    table.volume_fraction = noted ? *noted : fraction_of_sample(labels, foreground);

    const double milliseconds = stopwatch.milliseconds();
    if (feret) measure_outlines(labels, label_index, all_moments, table.rows);

    return {std::move(table),    std::move(label_index), std::move(labels),
            std::move(warnings), milliseconds,           stopwatch.milliseconds() - milliseconds};
}

}  // namespace voxwright
