#include "core/compute/reduce.hpp"
#include "core/error.hpp"
#include "filters/segmentation/intervals.hpp"
#include "filters/segmentation/levels.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

void part_at(Device& device, const Block& input, const Numbers& thresholds, const Block& output) {
    std::vector<ValueRange> above;
    for (const double threshold : thresholds) above.push_back({std::nextafter(threshold, infinity), infinity});
    count_intervals(device, input, above, output);
}

void part_into_classes(Sweep& sweep, int classes) {
    const Numbers thresholds = otsu_thresholds(fine_histogram(sweep.input), sweep.input.header.type, classes);
    if (!thresholds.empty()) sweep.findings["threshold"] = thresholds;
    if (std::ssize(thresholds) + 1 < classes) {
        sweep.warnings.push_back(fmt::format("the volume has too few different values for {} classes", classes));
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
    plan.sweep = [classes](Sweep& sweep) { part_into_classes(sweep, classes); };
    plan.resources.passes = 3;
    plan.uses_global_statistics = true;
    return plan;
}

}  // namespace

extern const Step otsu_step{
    .name = "otsu",
    .title = "Otsu threshold",
    .group = "Segmentation",
    .summary = "Split the histogram into the classes with the least variance, numbered from 0",
    .on_masks = {Effect::gives_mask},
    .on_labels = {Effect::refuses},
    .parameters = {{"classes", "How many classes", CountType{.initial = 2, .least = 2, .most = 16}},
                   {"threshold", "The highest value of each class but the last; by default, they are found",
                    NumbersType{}}},
    .plan = plan_otsu,
};

}  // namespace voxwright
