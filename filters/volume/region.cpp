#include "core/pipeline/region.hpp"

#include "core/compute/reduce.hpp"
#include "filters/plans.hpp"

namespace voxwright {

namespace {

Plan plan_region(const Invocation& given, const Header& input) {
    Plan plan{.output = input, .in_place = true, .scratch_bytes = range_scratch_bytes};
    const Header whole = input.numbered();
    plan.output.region = whole.region_of(given.box(whole.grid.size), given.word("shape") == "cylinder");
    plan.surveys = input.kind == Kind::intensity;
    plan.sweep = [](Sweep& sweep) {
        const Header& header = sweep.output.header;
        const double fill = header.kind == Kind::intensity ? finite_range(sweep.input).low : 0;
        sweep.input.transform(sweep.output, {}, [&](const Slab&, const Block& block, const Block& output) {
            fill_outside_region(sweep.device, header, block, output, fill);
        });
    };
    return plan;
}

std::vector<Parameter> region_parameters() {
    std::vector<Parameter> parameters = box_parameters();
    parameters.insert(parameters.begin(), {"shape", "The cylinder along z within the box, or the box",
                                           ChoiceType{{"cylinder", "box"}, "cylinder"}});
    return parameters;
}

}  // namespace

extern const Step region_step{
    .name = "region",
    .title = "Region",
    .group = "Volume",
    .summary =
        "Mark the sample without its holder; the rest takes the lowest value, and is 0 in later masks and labels",
    .parameters = region_parameters(),
    .plan = plan_region,
};

}  // namespace voxwright
