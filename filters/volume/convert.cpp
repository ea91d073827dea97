#include <algorithm>

#include "core/compute/reduce.hpp"
#include "core/pipeline/step.hpp"
#include "filters/volume/arithmetic.hpp"

namespace voxwright {

namespace {

std::vector<std::string> type_names() {
    std::vector<std::string> names(all_voxel_types.size());
    std::ranges::transform(all_voxel_types, names.begin(), [](VoxelType type) { return name_of(type); });
    return names;
}

double highest_label(VoxelType type) {
    return type == VoxelType::float32 ? 0x1p24 : highest_value(type);
}

/// Adds a pass that checks that the new type holds every label, since saturation would merge the larger ones.
Plan checking_labels(const Plan& local) {
    Plan plan{.output = local.output, .in_place = true, .scratch_bytes = range_scratch_bytes};
    plan.sweep = [convert = local.run](Sweep& sweep) {
        const VoxelType type = sweep.output.header.type;
        const double highest = finite_range(sweep.input).high;
        if (highest > highest_label(type)) {
            throw Error("the labels go up to {}, but {} holds them only up to {}; choose a wider type", highest,
                        name_of(type), highest_label(type));
        }
        sweep.input.transform(sweep.output, {}, [&](const Slab&, const Block& input, const Block& output) {
            Run run{sweep.device, input, output};
            convert(run);
        });
    };
    return plan;
}

Plan plan_convert(const Invocation& given, const Header& input) {
    const VoxelType type = voxel_type_named(given.word("type")).value_or(input.type);
    Plan plan{.output = input, .halo = Index3{}, .in_place = true};
    plan.output.type = type;
    std::array<double, 4> line{0, 1, 1, 0};
    if (const auto* range = given.find<Interval>("range")) {
        require_no_labels(input);
        const double start = type == VoxelType::float32 ? 0 : lowest_value(type);
        const double end = type == VoxelType::float32 ? 1 : highest_value(type);
        const double low = range->low.value_or(0);
        line = {low, end - start, range->high.value_or(1) - low, start};
        plan.output.kind = Kind::intensity;
        plan.output.quantity = fmt::format("{} as {}", text_of(*range), name_of(type));
        plan.output.is_signed = false;
    }
    if (type == VoxelType::float32) plan.output.kind = Kind::intensity;
    plan.keeps_values = type == VoxelType::float32 && plan.output.quantity == input.quantity;
    if (lowest_value(type) == 0) plan.output.is_signed = false;
    plan.run = [line](Run& run) { convert_block(run.device, run.input, run.output, line); };
    const bool may_be_labels = input.kind == Kind::labels || input.appearance == Appearance::labels;

    return may_be_labels && highest_label(type) < highest_value(input.type) ? checking_labels(plan) : plan;
}

}  // namespace

extern const Step convert_step{
    .name = "convert",
    .title = "Convert type",
    .group = "Volume",
    .summary = "Change the voxel type; values that do not fit saturate, and NaN becomes 0",
    .on_masks = {Effect::keeps_kind, "Converting to float32, or with range, gives intensities"},
    .on_labels =
        {Effect::keeps_kind,
         "Converting to float32 gives intensities. A type that cannot hold every label is refused, and so is range"},
    .parameters = {{"type", "The new type", ChoiceType{type_names(), "float32"}},
                   {"range", "The input range to rescale to the new type's full range, which for float32 is 0 to 1",
                    IntervalType{}}},
    .plan = plan_convert,
};

}  // namespace voxwright
