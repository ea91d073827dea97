#include <algorithm>

#include "core/compute/map.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

namespace {

std::vector<std::string> type_names() {
    std::vector<std::string> names(all_voxel_types.size());
    std::ranges::transform(all_voxel_types, names.begin(), [](VoxelType type) { return name_of(type); });
    return names;
}

Plan plan_convert(const Invocation& given, const Header& input) {
    const VoxelType type = voxel_type_named(given.word("type")).value_or(input.type);
    Plan plan{.output = input, .reach = Index3{}, .in_place = true};
    plan.output.type = type;
    std::array<double, 4> line{0, 1, 1, 0};
    if (const auto* range = given.find<Interval>("range")) {
        const double start = type == VoxelType::float32 ? 0 : lowest_value(type);
        const double end = type == VoxelType::float32 ? 1 : highest_value(type);
        const double low = range->low.value_or(0);
        line = {low, end - start, range->high.value_or(1) - low, start};
        plan.output.kind = Kind::intensity;
        plan.output.quantity = fmt::format("{} as {}", text_of(*range), name_of(type));
        plan.output.is_signed = false;
    }
    if (type == VoxelType::float32) plan.output.kind = Kind::intensity;
    if (lowest_value(type) == 0) plan.output.is_signed = false;
    plan.run = [line](Run& run) {
        std::array<float, 4> rough{};
        std::ranges::transform(line, rough.begin(), [](double number) { return static_cast<float>(number); });
        const bool precise = run.device.info().has_double;
        map_voxels(run.device, Program{{"convert.cl"}}.define("REAL", precise ? "double" : "float"), run.input,
                   run.output, precise ? KernelArgument(line) : KernelArgument(rough));
    };
    return plan;
}

}  // namespace

extern const Step convert_step{
    .name = "convert",
    .title = "Convert type",
    .group = "Volume",
    .summary = "Change the voxel type; values that do not fit saturate, and NaN becomes 0",
    .parameters = {{"type", "The new type", ChoiceType{type_names(), "float32"}},
                   {"range", "Values to map onto the type's whole range, which for float32 is 0 to 1", IntervalType{}}},
    .plan = plan_convert,
};

}  // namespace voxwright
