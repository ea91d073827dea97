#include "filters/measure/measure.hpp"

#include <algorithm>
#include <cmath>

#include "core/compute/host_pages.hpp"
#include "core/error.hpp"
#include "core/io/files/file_names.hpp"
#include "core/parallel.hpp"
#include "core/pipeline/sample.hpp"
#include "core/stopwatch.hpp"
#include "filters/measure/contacts.hpp"
#include "filters/measure/medians.hpp"
#include "filters/measure/outline.hpp"
#include "filters/measure/particle_table.hpp"
#include "filters/measure/shape.hpp"
#include "filters/segmentation/components.hpp"
#include "filters/segmentation/drop_record.hpp"
#include "filters/segmentation/label_index.hpp"
#include "filters/segmentation/masks.hpp"
#include "filters/segmentation/sample_counts.hpp"

namespace voxwright {

namespace {

/// A slab holds labels and values, each twice, and what labelling a mask or listing a ragged outline takes.
constexpr ResourceEstimate measuring_resources{
    .overlap = 1, .passes = 4, .bytes_per_voxel = 4, .slab_bytes_per_voxel = 40};

/// Keeps the labels and the statistics of the values, which take their volume's name.
void keep_intensity_columns(Table& table, const std::string& volume) {
    std::erase_if(table.columns, [](const Column& column) {
        return std::ranges::count(std::array{Table::label_column, "mean", "sd", "min", "max"}, column.name) == 0;
    });
    for (Column& column : std::span(table.columns).subspan(1)) {
        column.name = volume + '_' + column.name;
        column.title += " of " + volume;
    }
}

void add_medians(Table& table, const Slabs& labels, const Slabs* values) {
    std::vector<std::uint32_t> listed(table.rows());
    for (std::size_t row = 0; row < listed.size(); ++row) listed[row] = table.label_at(row);
    table.columns.push_back(
        {"median", "Median", 0,
         values != nullptr ? medians_of_labels(labels, *values, listed) : std::vector<double>(listed.size(), NAN)});
}

Plan plan_measure(const Invocation& given, const Header& input) {
    check_measurable(input);
    Plan plan{.output = input, .resources = measuring_resources};
    if (input.kind == Kind::labels) plan.resources.bytes_per_voxel = 0;
    if (!input.grid.physical) plan.warnings.emplace_back("the volume has no spacing, so lengths are in voxels");
    const auto* name = given.find<std::string>("intensity");
    plan.sweep = [columns = given.word("columns"),
                  volume = name != nullptr ? stem_of_volume(*name) : scan_input](Sweep& sweep) {
        Slabs labels = sweep.input.fitted(measuring_resources.slab_bytes_per_voxel, measuring_resources.overlap);
        verify_drops(labels.header.dropped, labels, sweep.warnings);
        if (columns == "segments") labels.header.kind = Kind::labels;
        CostlyMeasures costly = columns == "segments" ? CostlyMeasures::longest_diameter : CostlyMeasures::none;
        if (columns == "all") costly = CostlyMeasures::all;
        const MeasuredParticles measured = measure_particles(labels, sweep.other, costly);
        Table table = table_of(measured.particles);
        table.physical = sweep.input.header.grid.physical;
        table.fraction = measured.fraction;
        std::erase_if(table.columns, [&](const Column& column) {
            if (column.name == "feret_max") return costly == CostlyMeasures::none;
            return costly != CostlyMeasures::all && (column.name == "feret_min" || column.name == "contacts");
        });
        if (columns == "segments") add_medians(table, without_padding(labels), sweep.other);
        if (columns == "intensity") keep_intensity_columns(table, volume);
        sweep.result = Object::of(std::move(table));
        sweep.milliseconds = measured.milliseconds;
        if (columns == "all") sweep.findings["feret_ms"] = {measured.feret_milliseconds};
    };
    return plan;
}

}  // namespace

const Step measure_step{
    .name = "measure",
    .title = "Measure labels",
    .group = "Results",
    .summary = "Make a table of the size, shape, position and intensity of each label",
    .keywords = "particles, grain size, sphericity, feret, sieve, contacts, coordination number",
    .on_masks = {Effect::accepts, "Each connected component is a row"},
    .on_labels = {Effect::accepts},
    .parameters = {{.name = "intensity",
                    .help = "The values to average; by default, the scan as it was read",
                    .type = NameType{.or_file = true},
                    .supplied_by = scan_input},
                   {"columns",
                    "All; all but the Feret diameters and contacts; just the intensity's statistics under its name; or "
                    "for segments, "
                    "the longest diameter and the median too, with a mask as one row",
                    ChoiceType{{"all", "quick", "intensity", "segments"}, "all"}}},
    .plan = plan_measure,
    .gives = DataType::table,
    .input_use = InputUse::particles,
};

void check_measurable(const Header& labels) {
    if (labels.kind == Kind::intensity || labels.type == VoxelType::float32)
        throw Error(
            "The result is intensities, and not labels; add a step that segments it, such as a threshold. If it does "
            "hold labels, begin with the step treat-as (or give --kind labels).");
}

MeasuredParticles measure_particles(const Slabs& volume, const Slabs* intensities, CostlyMeasures costly) {
    Slabs labels = volume.fitted(measuring_resources.slab_bytes_per_voxel, measuring_resources.overlap);
    check_measurable(labels.header);
    labels = without_padding(labels);

    if (labels.header.kind == Kind::mask) {
        const Slabs mask = std::exchange(labels, labels.make(as_labels(labels.header)));
        label_components(mask, 26, labels);
    }

    const Stopwatch stopwatch;
    LabelIndex label_index(labels, false, voxel_count(labels.size()) / 1024);
    const auto count = std::ssize(label_index.members());
    const std::vector<Moments> all_moments = moments_of_labels(labels, intensities, label_index);

    std::vector<Particle> particles = rows_in_huge_pages<Particle>(count);
    const std::vector<std::uint32_t> at_masked_border = labels_at_masked_border(labels);
    const ShapeMeter meter(labels.header.grid, sample_size(labels));
    for_each_in_parallel(count, [&](std::int64_t row) {
        Particle& particle = particles[row];
        particle.label = label_index.members()[row].label;
        meter.measure(all_moments[row], particle);
        particle.touches_border |= std::ranges::binary_search(at_masked_border, particle.label);
        if (particle.touches_border) particle.border_weight = NAN;
        const ValueStatistics values =
            statistics_of(all_moments[row], intensities != nullptr ? intensities->header.type : VoxelType::uint8);
        std::tie(particle.mean, particle.sd, particle.min, particle.max) =
            std::tie(values.mean, values.sd, values.min, values.max);
    });
    double foreground = 0;
    for (const Particle& particle : particles) foreground += particle.voxels;
    const DroppedParticles& dropped = labels.header.dropped;
    const std::optional<double>& noted = dropped.fraction_before;
    VolumeFraction fraction{noted ? *noted : fraction_of_sample(labels, foreground),
                            noted && dropped.context ? dropped.context->sample : describe_sample(labels.header),
                            noted.has_value(), dropped.at_border};

    const double milliseconds = stopwatch.milliseconds();
    if (costly != CostlyMeasures::none)
        measure_outlines(labels, label_index, all_moments, costly == CostlyMeasures::all, particles);
    if (costly == CostlyMeasures::all) count_contacts(labels, particles);
    return {std::move(particles), std::move(fraction), milliseconds, stopwatch.milliseconds() - milliseconds};
}

}  // namespace voxwright
