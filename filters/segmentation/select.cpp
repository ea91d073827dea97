#include <set>

#include "core/error.hpp"
#include "filters/segmentation/intervals.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

Plan plan_select(const Invocation& given, const Header& input) {
    const auto* labels = given.find<Numbers>("labels");
    if (labels == nullptr) throw UsageError("no label is selected; set labels= to numbers such as 2+4");
    std::vector<ValueRange> intervals;
    for (const double label : std::set(labels->begin(), labels->end())) intervals.push_back({label, label});
    return {.output = as_mask(input),
            .halo = Index3{},
            .in_place = true,
            .scratch_bytes = [count = intervals.size()](const Device&,
                                                        const Index3&) { return intervals_scratch_bytes(count); },
            .run = [intervals](Run& run) { count_intervals(run.device, run.input, intervals, run.output); },
            .confinement = intervals.front().low == 0 ? Confinement::to_mask : Confinement::none};
}

}  // namespace

extern const Step select_step{
    .name = "select",
    .title = "Select labels",
    .group = "Segmentation",
    .summary = "Make a mask of the selected labels",
    .on_masks = {Effect::gives_mask},
    .on_labels = {Effect::gives_mask},
    .parameters = {{"labels", "The labels to select", NumbersType{.are_labels = true}}},
    .plan = plan_select,
};

}  // namespace voxwright
