#include <algorithm>
#include <cmath>

#include "core/compute/map.hpp"
#include "core/pipeline/in_slabs.hpp"
#include "filters/morphology/element.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

/// The `Parameters` of scales.cl.
struct Scale {
    std::int64_t whole_contrast;
    float contrast;
    std::int32_t label;
};

void label_scales(Run& run, const std::vector<Element>& elements, double contrast, bool bright) {
    const Block filtered = allocate_block(run.device, run.input.type, run.input.box);
    Scale scale{std::llround(std::ceil(std::min(contrast, 1e18))), static_cast<float>(contrast), 0};
    for (const Element& element : elements) {
        const Device::Watch watch(run.device, run.device.progress().share(scale.label, elements.size()));
        ++scale.label;
        element.apply_both(run.device, bright ? Operator::erode : Operator::dilate, run.input, filtered);
        join_voxels(run.device, {{"morphology/scales.cl"}}, bright ? run.input : filtered,
                    bright ? filtered : run.input, run.output, scale);
    }
}

Plan plan_scales(const Invocation& given, const Header& input) {
    Plan plan{.output = as_mask(input)};
    plan.output.kind = Kind::labels;
    std::vector<Element> elements;
    Index3 halo{};
    for (const Length& radius : std::get<std::vector<Length>>(given.value("radii"))) {
        const Element& element =
            elements.emplace_back(Element::of(given, checked_voxels(radius, input.grid, "radii", 64), input));
        for (int axis = 0; axis < 3; ++axis) halo[axis] = std::max(halo[axis], 2 * element.halo()[axis]);
        if (plan.warnings.empty()) plan.warnings = element.warnings();
    }
    plan.halo = halo;
    plan.confinement = Confinement::to_mask;
    const bool bright = given.word("polarity") == "bright";
    plan.scratch_bytes = [elements, bright, type = input.type](const Device& device, const Index3& size) {
        std::int64_t most = 0;
        for (const Element& element : elements)
            most = std::max(most, element.scratch_for_both(device, bright ? Operator::erode : Operator::dilate, size));
        return most + round_up(block_bytes(type, size), 256);
    };
    const double contrast = std::min(given.number("contrast"), input.kind == Kind::mask ? 1 : infinity);
    plan.run = [elements, contrast, bright](Run& run) { label_scales(run, elements, contrast, bright); };
    return in_slabs(plan, input.type);
}

std::vector<Parameter> scales_parameters() {
    std::vector<Parameter> parameters = Element::shape_parameters();
    parameters.insert(parameters.begin(), {"radii", "The radii to try, in order", LengthsType{"1+3+7+12"}});
    parameters.push_back(
        {"contrast", "The smallest change in value that counts", NumberType{.initial = 50, .most = 1e30}});
    parameters.push_back(
        {"polarity", "Whether the details are bright or dark", ChoiceType{{"bright", "dark"}, "bright"}});
    return parameters;
}

}  // namespace

extern const Step scales_step{
    .name = "scales",
    .title = "Granulometry",
    .group = "Morphology",
    .summary =
        "Granulometry: label each voxel by the first radius whose opening (or closing, for dark details) changes it",
    .on_masks = {Effect::gives_labels, "Any change counts, whatever the contrast"},
    .on_labels = {Effect::refuses},
    .parameters = scales_parameters(),
    .plan = plan_scales,
};

}  // namespace voxwright
