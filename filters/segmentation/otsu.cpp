#include "core/compute/reduce.hpp"
#include "core/error.hpp"
#include "filters/segmentation/intervals.hpp"
#include "filters/segmentation/levels.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

void part_into_classes(Run& run, const Header& input, int classes, Numbers thresholds) {
    if (thresholds.empty()) {
        thresholds = otsu_thresholds(fine_histogram(run.device, {input, run.input}), input.type, classes);
        if (!thresholds.empty()) run.findings["threshold"] = thresholds;
        if (std::ssize(thresholds) + 1 < classes) {
            run.warnings.push_back(fmt::format("the volume has too few different values for {} classes", classes));
        }
    }
    std::vector<ValueRange> above;
    for (const double threshold : thresholds) above.push_back({std::nextafter(threshold, infinity), infinity});
    count_intervals(run.device, run.input, above, run.output);
}

Plan plan_otsu(const Invocation& given, const Header& input) {
    const auto classes = static_cast<int>(given.number("classes"));
    const auto* thresholds = given.find<Numbers>("threshold");
    if (thresholds != nullptr && std::ssize(*thresholds) != classes - 1) {
        throw UsageError("{} classes need {} in threshold=, or none", classes,
                         classes == 2 ? "one value" : fmt::format("{} values", classes - 1));
    }
    Plan plan{.output = as_mask(input), .in_place = true, .scratch_bytes = histogram_scratch_bytes};
    if (classes > 2) plan.output.kind = Kind::labels;
    if (thresholds != nullptr) plan.reach = Index3{};
    plan.run = [input, classes, pinned = thresholds != nullptr ? *thresholds : Numbers{}](Run& run) {
        part_into_classes(run, input, classes, pinned);
    };
    return plan;
}

}  // namespace

extern const Step otsu_step{
    .name = "otsu",
    .title = "Otsu threshold",
    .group = "Segmentation",
    .summary = "Part the values into the classes that vary least, numbered from 0",
    .parameters = {{"classes", "How many classes", CountType{.initial = 2, .least = 2, .most = 16}},
                   {"threshold", "The highest value of each class but the last; by default, they are found",
                    NumbersType{}}},
    .plan = plan_otsu,
};

}  // namespace voxwright
