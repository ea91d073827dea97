#include "core/compute/reduce.hpp"
#include "core/error.hpp"
#include "core/histogram_modes.hpp"
#include "filters/segmentation/intervals.hpp"
#include "filters/segmentation/levels.hpp"
#include "filters/segmentation/masks.hpp"
#include "filters/segmentation/material_range.hpp"

namespace voxwright {

namespace {

void part_at(Device& device, const Block& input, const Numbers& thresholds, const Block& output) {
    std::vector<ValueRange> above;
    for (const double threshold : thresholds) above.push_back({std::nextafter(threshold, infinity), infinity});
    count_intervals(device, input, above, output);
}

/// A clause if the threshold only parts a clipped end from a peak that may be two materials.
std::optional<std::string> fringe_warning(const Histogram& histogram, VoxelType type, double threshold) {
    // Finding the peaks takes as long as the rest of the step on a GPU, and a fringe is a minority.
    double total = 0;
    double below = 0;
    for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
        total += histogram.counts[bin];
        if (histogram.edge(bin) <= threshold) below = total;
    }
    const bool is_above = below > total / 2;
    if (std::min(below, total - below) > 0.3 * total || !ends_in_spike(bins_in_use(histogram), is_above))
        return std::nullopt;
    const Peaks peaks = find_peaks(histogram, type);
    if (!peaks.has_third_material || threshold < peaks.values[0] || threshold > peaks.values[1]) return std::nullopt;
    return fmt::format(
        "the values clipped at {} were taken for a material, since the peak at {} cannot be told to hold two; if "
        "they are a fringe, smooth first, or give classes=3",
        peaks.values[peaks.is_clipped_above ? 1 : 0], peaks.values[peaks.is_clipped_above ? 0 : 1]);
}

void part_into_classes(Sweep& sweep, int classes, const Object& unblended) {
    const Histogram histogram = material_histogram(sweep, unblended);
    const Numbers thresholds = otsu_thresholds(histogram, sweep.input.header.type, classes);
    if (const auto warning = classes == 2 && !thresholds.empty()
                                 ? fringe_warning(histogram, sweep.input.header.type, thresholds[0])
                                 : std::nullopt)
        sweep.warnings.emplace_back(*warning);
    if (!thresholds.empty()) sweep.findings["threshold"] = thresholds;
    if (std::ssize(thresholds) + 1 < classes) {
        sweep.warnings.emplace_back(fmt::format("the volume has too few different values for {} classes", classes));
    }
    sweep.input.transform(sweep.output, {}, [&](const Slab&, const Block& input, const Block& output) {
        part_at(sweep.device, input, thresholds, output);
    });
}

Plan plan_otsu(const Invocation& given, const Header& input) {
    const auto classes = static_cast<int>(given.number("classes"));
    const auto* thresholds = given.find<Numbers>("threshold");
    if (thresholds != nullptr && std::ssize(*thresholds) != classes - 1) {
        throw UsageError("{} classes need {} in threshold=, or none", classes,
                         classes == 2 ? "one value" : fmt::format("{} values", classes - 1));
    }
    Plan plan{.output = as_mask(input), .in_place = true, .scratch_bytes = histogram_scratch_bytes};
    plan.confinement = Confinement::to_sample;
    if (classes > 2) plan.output.kind = Kind::labels;
    if (thresholds != nullptr) {
        plan.halo = Index3{};
        plan.run = [pinned = *thresholds](Run& run) { part_at(run.device, run.input, pinned, run.output); };
        return plan;
    }
    plan.sweep = [classes, unblended = given.context.unblended](Sweep& sweep) {
        part_into_classes(sweep, classes, unblended);
    };
    plan.inspect_unblended = plan_material_range;
    plan.resources.passes = 3;
    plan.uses_global_statistics = true;
    return plan;
}

}  // namespace

extern const Step otsu_step{
    .name = "otsu",
    .title = "Otsu threshold",
    .group = "Segmentation",
    .summary = "Otsu threshold: split the histogram into the classes with the least variance, numbered from 0",
    .keywords = "automatic threshold, binarise, segment",
    .on_masks = {Effect::gives_mask},
    .on_labels = {Effect::refuses},
    .parameters = {{"classes", "How many classes", CountType{.initial = 2, .least = 2, .most = 16}},
                   {"threshold", "The highest value of each class but the last; by default, they are found",
                    NumbersType{}}},
    .plan = plan_otsu,
};

}  // namespace voxwright
