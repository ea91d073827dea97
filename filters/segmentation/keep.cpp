#include <numeric>
#include "filters/segmentation/components.hpp"
#include "filters/segmentation/masks.hpp"
#include "filters/segmentation/sieve.hpp"

namespace voxwright {

namespace {

void keep_labels(Run& run, const Header& input, const Sieve& sieve) {
    DeviceVolume labels{input, run.input};
    std::int64_t expected = 0;
    if (is_mask(run.device, labels)) {
        expected = label_components(run.device, run.input, 26, run.output);
        labels = {run.header, run.output};
    }
    const Census census(run.device, labels, true, expected);
    const std::vector<Census::Member>& members = census.members();
    std::vector<std::uint32_t> all(members.size());
    std::iota(all.begin(), all.end(), 0);
    const std::vector<std::uint32_t> kept = sieve.passing(members, all);

    std::vector<std::uint32_t> replacements(members.size());
    for (const std::uint32_t index : kept) replacements[index] = members[index].label;
    census.replace(run.device, labels.block, replacements, run.output);

    double foreground = 0;
    for (const Census::Member& member : members)
        foreground += member.label != run.header.background ? member.voxels : 0;
    note_fraction(run, foreground);
    run.findings["kept"] = {static_cast<double>(kept.size())};
    run.findings["dropped"] = {static_cast<double>(members.size() - kept.size())};
}

Plan plan_keep(const Invocation& given, const Header& input) {
    check_countable(input.grid.size);
    check_label_type(input);
    const bool is_labelled = input.kind == Kind::labels;
    Plan plan{.output = is_labelled ? input : as_labels(input), .in_place = true, .keeps_fraction = true};
    plan.scratch_bytes = [is_labelled](const Device&, const Index3& size) {
        return Census::scratch_bytes(size) + (is_labelled ? 0 : labelling_scratch_bytes(size));
    };
    plan.run = [input, sieve = Sieve(given, plan.warnings)](Run& run) { keep_labels(run, input, sieve); };
    return plan;
}

}  // namespace

extern const Step keep_step{
    .name = "keep",
    .title = "Keep particles",
    .group = "Segmentation",
    .summary = "Drop labels by size or place, and keep the numbers of the rest; a mask is labelled first",
    .parameters = Sieve::parameters(),
    .plan = plan_keep,
};

}  // namespace voxwright
