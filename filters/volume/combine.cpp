#include <algorithm>

#include "core/compute/map.hpp"
#include "core/pipeline/step.hpp"
#include "filters/volume/arithmetic.hpp"

namespace voxwright {

namespace {

/// In the order of `Arithmetic`, and then those that give float32.
const std::vector<std::string> operation_names{"add", "subtract", "min", "max", "and", "or", "multiply", "divide"};

void refuse_other_labels(const Header& other) {
    if (other.kind == Kind::labels) throw Error("the other volume holds labels, which only 'and' and 'or' take");
    if (other.appearance == Appearance::labels) {
        throw Error(
            "the other volume's values look like labels, but its file does not say what they are; pass it through the "
            "step treat-as first (give treat-as:from=FILE,kind=intensity,as=NAME)");
    }
}

Plan plan_product(const Header& input, const std::string& operation) {
    require_no_labels(input);
    Plan plan{.output = input, .halo = Index3{}, .in_place = true};
    plan.output.type = VoxelType::float32;
    plan.output.kind = Kind::intensity;
    plan.output.quantity = operation;
    plan.meet_other = [](const Header& other, Header&) { refuse_other_labels(other); };
    plan.run = [divides = operation == "divide" ? 1 : 0](Run& run) {
        join_voxels(run.device, {{"volume/product.cl"}}, run.input, *run.other, run.output, divides);
    };
    return plan;
}

Plan plan_combine(const Invocation& given, const Header& input) {
    if (given.word("op") == "multiply" || given.word("op") == "divide") return plan_product(input, given.word("op"));
    const auto operation =
        static_cast<Arithmetic>(std::ranges::find(operation_names, given.word("op")) - operation_names.begin());
    Plan plan{.output = input, .halo = Index3{}, .in_place = true};
    if (operation == Arithmetic::both || operation == Arithmetic::either) {
        plan.output.type = VoxelType::uint8;
        plan.output.kind = Kind::mask;
    } else {
        require_no_labels(input);
        plan.meet_other = [is_of_mask = input.kind == Kind::mask](const Header& other, Header& output) {
            refuse_other_labels(other);
            const bool leaves_mask =
                other.kind == Kind::intensity && (other.states_kind || other.appearance == Appearance::grey_scan);
            if (is_of_mask && leaves_mask) output.kind = Kind::intensity;
        };
    }
    if (operation == Arithmetic::add || operation == Arithmetic::subtract) {
        plan.output.quantity = given.word("op");
        plan.output.is_signed = operation == Arithmetic::subtract && lowest_value(input.type) < 0;
        if (operation == Arithmetic::add && input.kind == Kind::mask) plan.output.kind = Kind::labels;
        if (plan.output.is_signed) plan.output.kind = Kind::intensity;
    }
    plan.run = [operation](Run& run) { combine_blocks(run.device, operation, run.input, *run.other, run.output); };
    return plan;
}

}  // namespace

extern const Step combine_step{
    .name = "combine",
    .title = "Combine",
    .group = "Volume",
    .summary =
        "Voxel-wise arithmetic with another volume; 'and' and 'or' give a mask, 'multiply' and 'divide' float32, and "
        "the others keep the type",
    .on_masks = {Effect::gives_labels, "This applies to the sum of two masks; their difference, min and max are masks"},
    .on_labels = {Effect::refuses, "Only 'and' and 'or' accept labels, which they treat as one mask"},
    .parameters = {{"with", "The other volume", NameType{.or_file = true}, "Second volume"},
                   {"op", "The operation; dividing by 0 gives 0", ChoiceType{operation_names, "add"}, "Operation"}},
    .plan = plan_combine,
};

}  // namespace voxwright
