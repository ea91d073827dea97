#include <algorithm>

#include "core/pipeline/step.hpp"
#include "filters/volume/arithmetic.hpp"

namespace voxwright {

namespace {

/// In the order of `Arithmetic`.
const std::vector<std::string> operation_names{"add", "subtract", "min", "max", "and", "or"};

Plan plan_combine(const Invocation& given, const Header& input) {
    const auto operation =
        static_cast<Arithmetic>(std::ranges::find(operation_names, given.word("op")) - operation_names.begin());
    Plan plan{.output = input, .reach = Index3{}, .in_place = true};
    if (operation == Arithmetic::both || operation == Arithmetic::either) {
        plan.output.type = VoxelType::uint8;
        plan.output.kind = Kind::mask;
    } else if (operation == Arithmetic::add || operation == Arithmetic::subtract) {
        plan.output.quantity = given.word("op");
        plan.output.is_signed = operation == Arithmetic::subtract && lowest_value(input.type) < 0;
        if (operation == Arithmetic::add && input.kind == Kind::mask) plan.output.kind = Kind::labels;
    }
    plan.run = [operation](Run& run) { combine_blocks(run.device, operation, run.input, *run.other, run.output); };
    return plan;
}

}  // namespace

extern const Step combine_step{
    .name = "combine",
    .title = "Combine",
    .group = "Volume",
    .summary = "Combine with another volume, voxel by voxel; 'and' and 'or' give a mask, and the rest keep the type",
    .parameters = {{"with", "The other volume", NameType{.or_file = true}},
                   {"op", "The operation", ChoiceType{operation_names, "add"}}},
    .plan = plan_combine,
};

}  // namespace voxwright
