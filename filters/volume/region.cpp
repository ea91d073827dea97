
#include "filters/plans.hpp"

namespace voxwright {

namespace {

Plan plan_region(const Invocation& given, const Header& input) {
    Plan plan = plan_copy(input);
    const Header whole = input.numbered();
    plan.output.region = whole.region_of(given.box(whole.grid.size), given.word("shape") == "cylinder");

    return plan;
}

std::vector<Parameter> region_parameters() {
    std::vector<Parameter> parameters = box_parameters();
    parameters.insert(parameters.begin(), {"shape", "The box itself, or the cylinder along z inscribed in it",
                                           ChoiceType{{"cylinder", "box"}, "cylinder"}});
    return parameters;
}

}  // namespace

extern const Step region_step{
    .name = "region",
    .title = "Region",
    .group = "Volume",
    .summary =
        "Region of interest: mark the sample without its holder. The rest is left out of histograms and particles, and "
        "is blank when shown or written",
    .keywords = "region of interest, ROI, VOI, cylinder, holder",
    .on_masks = {Effect::keeps_kind},
    .on_labels = {Effect::keeps_kind},
    .parameters = region_parameters(),
    .plan = plan_region,
};

}  // namespace voxwright
