#include "filters/labels/label_file.hpp"

#include <algorithm>

#include "core/pipeline/regridding.hpp"

namespace voxwright {
namespace {

Plan plan_labels(const Invocation& given, const Header& input) {
    const SourceRef source = given.object<VolumeSource>("file");
    if (!source) throw UsageError("it needs labels; choose them for file=");
    if (is_interpolated(source->header)) throw Error("'{}' is a grey scan, and holds no labels", source->name);
    Plan plan = plan_regridding(source, input);
    plan.output.kind = source->header.kind == Kind::mask ? Kind::mask : Kind::labels;
    plan.output.quantity = classes_quantity;
    // A region or a mask is a new sample, unless the file has that region too.
    const auto is_new = [&](const SampleBound& bound) {
        return bound.is_region() && std::ranges::count(source->header.sample.bounds, bound) == 0;
    };
    plan.keeps_fraction = plan.keeps_contacts = is_same_grid(source->header.grid, input.grid) &&
                                                !input.sample.is_masked &&
                                                std::ranges::none_of(input.bounds_with_region(), is_new);
    plan.output.dropped = source->header.dropped;
    return plan;
}

}  // namespace

const Step labels_step{
    .name = "labels",
    .title = "Labels from a file",
    .group = "Segmentation",
    .summary = "Take the labels of a file, regridded if need be; a mask stays a mask",
    .on_masks = {Effect::gives_labels, "The input gives only the grid"},
    .on_labels = {Effect::gives_labels, "The input gives only the grid"},
    .parameters = {{"file", "A label volume", NameType{.or_file = true, .use = VolumeUse::labels}}},
    .plan = plan_labels,
};

}  // namespace voxwright
