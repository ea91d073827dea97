#include <algorithm>
#include <map>

#include "filters/segmentation/component_graph.hpp"
#include "filters/segmentation/components.hpp"
#include "filters/segmentation/drop_record.hpp"
#include "filters/segmentation/intervals.hpp"
#include "filters/segmentation/masks.hpp"
#include "filters/segmentation/size_filter.hpp"

namespace voxwright {

namespace {

/// Both have an entry for each component, and one for 0.
struct Fates {
    std::vector<std::uint32_t> class_of;
    std::vector<std::uint8_t> is_dropped;
};

/// Gives each dropped component the class with which it shares the most faces. A component with only dropped neighbours
/// waits until they have a class, and becomes 0 if they never get one.
void merge_into_surroundings(std::vector<PairTable::Entry> contacts, Fates& fates) {
    std::ranges::sort(contacts, {}, &PairTable::Entry::first);
    for (std::size_t i = 0; i < fates.class_of.size(); ++i) {
        if (fates.is_dropped[i] != 0) fates.class_of[i] = 0;
    }
    for (bool settled_any = true; settled_any;) {
        const std::vector<std::uint8_t> was_dropped = fates.is_dropped;
        for (auto entry = contacts.begin(); entry != contacts.end();) {
            const std::uint32_t island = entry->first;
            std::map<std::uint32_t, std::int64_t> faces;
            for (; entry != contacts.end() && entry->first == island; ++entry) {
                if (was_dropped[entry->second] == 0) faces[fates.class_of[entry->second]] += entry->value;
            }
            if (faces.empty()) continue;
            fates.class_of[island] =
                std::ranges::max_element(faces, {}, [](const auto& one) { return one.second; })->first;
            fates.is_dropped[island] = 0;
        }
        settled_any = std::erase_if(contacts, [&](const PairTable::Entry& entry) {
                          return fates.is_dropped[entry.first] == 0;
                      }) > 0;
    }
}

void drop_islands(Sweep& sweep, const SizeFilter& size_filter, const Numbers& wanted, int connectivity) {
    DroppedParticles& dropped = sweep.output.header.dropped;
    verify_drops(dropped, sweep.input, sweep.warnings);
    const bool is_float = sweep.input.header.type == VoxelType::float32;
    if (is_float) {
        sweep.input.transform(sweep.output, {}, [&](const Slab&, const Block& values, const Block& mask) {
            count_intervals(sweep.device, values, {{-infinity, -1e-300}, {1e-300, infinity}}, mask);
        });
    }
    const Slabs& classes = is_float ? sweep.output : sweep.input;
    const Slabs components = sweep.output.make(VoxelType::uint32);
    const std::int64_t count = label_components(classes, connectivity, components, true);
    const std::vector<LabelIndex::Member> members = LabelIndex(components, true, count).members();
    Fates fates{classes_of(components, count, classes), std::vector<std::uint8_t>(count + 1)};

    std::map<std::uint32_t, std::vector<std::uint32_t>> by_class;
    std::int64_t foreground = 0;
    for (std::uint32_t index = 0; index < count; ++index) {
        const std::uint32_t own = fates.class_of[index + 1];
        if (own != 0) foreground += members[index].voxels;
        if (wanted.empty() ? own == 0 : std::ranges::count(wanted, own) == 0) continue;
        by_class[own].push_back(index);
        fates.is_dropped[index + 1] = 1;
    }
    for (const auto& [own, candidates] : by_class) {
        for (const std::uint32_t index : size_filter.passing(members, candidates)) fates.is_dropped[index + 1] = 0;
        if (own != 0) dropped.at_border |= size_filter.drops_at_border(members, candidates);
    }
    sweep.findings["dropped"] = {static_cast<double>(std::ranges::count(fates.is_dropped, 1))};
    if (std::ranges::count(wanted, 0) == 0) note_fraction(dropped, classes, foreground);
    merge_into_surroundings(contacts_of(components, classes.header.type, fates.is_dropped), fates);
    look_up_labels(components, fates.class_of, sweep.output);
    std::int64_t remaining = 0;
    for (std::uint32_t index = 0; index < count; ++index)
        remaining += fates.class_of[index + 1] != 0 ? members[index].voxels : 0;
    note_remaining(sweep.output, {remaining});
}

Plan plan_islands(const Invocation& given, const Header& input) {
    check_label_type(input);
    Plan plan{.output = input.type == VoxelType::float32 ? as_mask(input) : input,
              .in_place = true,
              .keeps_fraction = true,
              .scratch_bytes = component_graph_scratch_bytes,
              .resources = {.overlap = 1, .passes = 6, .bytes_per_voxel = 4}};
    plan.stays_in_region = plan.expects_segmentation = true;
    if (plan.output.kind == Kind::intensity) plan.output.kind = Kind::labels;
    const auto* labels = given.find<Numbers>("labels");
    plan.sweep = [size_filter = SizeFilter(given, plan.warnings), wanted = labels != nullptr ? *labels : Numbers{},
                  connectivity = connectivity_of(given)](Sweep& sweep) {
        drop_islands(sweep, size_filter, wanted, connectivity);
    };
    return plan;
}

std::vector<Parameter> islands_parameters() {
    std::vector<Parameter> parameters = SizeFilter::parameters();
    parameters.push_back(
        {"labels", "The classes to clean; by default, all but 0", NumbersType{.are_labels = true}, "Classes"});
    parameters.push_back(connectivity_parameter());
    return parameters;
}

}  // namespace

extern const Step islands_step{
    .name = "islands",
    .title = "Remove islands",
    .group = "Segmentation",
    .summary =
        "Remove islands: drop components of each class by size or border contact, and merge them into the class around "
        "them",
    .on_masks = {Effect::keeps_kind},
    .on_labels = {Effect::keeps_kind},
    .parameters = islands_parameters(),
    .plan = plan_islands,
};

}  // namespace voxwright
