#include <algorithm>
#include <numeric>

#include "filters/measure/contacts.hpp"
#include "filters/segmentation/components.hpp"
#include "filters/segmentation/drop_record.hpp"
#include "filters/segmentation/masks.hpp"
#include "filters/segmentation/size_filter.hpp"

namespace voxwright {

namespace {

/// A particle's coordination number must not fall because its neighbours touch the border.
void note_lost_contacts(const Slabs& labels, const std::vector<LabelIndex::Member>& members,
                        DroppedParticles& dropped) {
    if (!dropped.lost_contacts) return;
    std::vector<std::uint32_t> at_border;
    for (const LabelIndex::Member& member : members) {
        if (member.touches_border) at_border.push_back(member.label);
    }
    std::ranges::copy(neighbours_of(labels, at_border), std::back_inserter(*dropped.lost_contacts));
    // Files record them, and must not depend on the device's order.
    std::ranges::sort(*dropped.lost_contacts);
}

void keep_labels(Sweep& sweep, const SizeFilter& size_filter) {
    DroppedParticles& dropped = sweep.output.header.dropped;
    verify_drops(dropped, sweep.input, sweep.warnings);
    const bool labels_first = is_mask(sweep.input);
    const std::int64_t expected = labels_first ? label_components(sweep.input, 26, sweep.output) : 0;
    const Slabs& labels = labels_first ? sweep.output : sweep.input;
    const LabelIndex label_index(labels, true, expected);
    const std::vector<LabelIndex::Member>& members = label_index.members();
    std::vector<std::uint32_t> all(members.size());
    std::iota(all.begin(), all.end(), 0);
    const std::vector<std::uint32_t> kept = size_filter.passing(members, all);

    std::vector<std::uint32_t> replacements(members.size());
    std::vector<LabelIndex::Member> remaining;
    for (const std::uint32_t index : kept) replacements[index] = remaining.emplace_back(members[index]).label;
    note_fraction(dropped, labels, totals_of(members).voxels);
    dropped.at_border |= size_filter.drops_at_border(members, all);
    // The components of a mask touch no others.
    if (!labels_first && !size_filter.keeps_border()) note_lost_contacts(labels, members, dropped);
    label_index.replace(labels, replacements, sweep.output);
    note_remaining(sweep.output, totals_of(remaining));
    sweep.findings["kept"] = {static_cast<double>(kept.size())};
    sweep.findings["dropped"] = {static_cast<double>(members.size() - kept.size())};
}

Plan plan_keep(const Invocation& given, const Header& input) {
    check_label_type(input);
    const bool is_labelled = input.kind == Kind::labels;
    Plan plan{.output = is_labelled ? input : as_labels(input),
              .in_place = true,
              .keeps_fraction = true,
              .keeps_contacts = true};
    plan.scratch_bytes = [is_labelled](const Device&, const Index3& size) {
        return LabelIndex::scratch_bytes(size) + (is_labelled ? 0 : labelling_scratch_bytes(size));
    };
    plan.stays_in_region = plan.expects_segmentation = true;
    plan.resources = {.overlap = 1, .passes = is_labelled ? 2 : 4};
    plan.sweep = [size_filter = SizeFilter(given, plan.warnings)](Sweep& sweep) { keep_labels(sweep, size_filter); };
    return plan;
}

}  // namespace

extern const Step keep_step{
    .name = "keep",
    .title = "Keep particles",
    .group = "Segmentation",
    .summary =
        "Size filter: drop labels by size or border contact, without renumbering the rest; a mask is labelled first",
    .on_masks = {Effect::gives_labels},
    .on_labels = {Effect::keeps_kind},
    .parameters = SizeFilter::parameters(),
    .plan = plan_keep,
};

}  // namespace voxwright
