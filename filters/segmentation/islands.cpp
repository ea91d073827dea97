#include <algorithm>
#include <map>
#include "filters/segmentation/components.hpp"
#include "filters/segmentation/intervals.hpp"
#include "filters/segmentation/masks.hpp"
#include "filters/segmentation/sieve.hpp"

namespace voxwright {

namespace {

/// Both have an entry for each component, and one for 0.
struct Fates {
    std::vector<std::uint32_t> class_of;
    std::vector<std::uint8_t> is_dropped;
};

/// Gives each dropped component the class that it shares most faces with. One that has only dropped neighbours waits
/// for theirs, and becomes 0 if none ever gets one.
void merge_into_surroundings(std::vector<PairTable::Entry> contacts, Fates& fates) {
    std::erase_if(contacts, [](const PairTable::Entry& entry) { return entry.first == 0; });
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

void drop_islands(Run& run, const Sieve& sieve, const Numbers& wanted, int connectivity) {
    Device& device = run.device;
    const bool is_float = run.input.type == VoxelType::float32;
    if (is_float) count_intervals(device, run.input, {{-infinity, -1e-300}, {1e-300, infinity}}, run.output);
    const Block& classes = is_float ? run.output : run.input;
    const Block components = allocate_block(device, VoxelType::uint32, classes.box);
    const std::int64_t count = label_by_value(device, classes, connectivity, components);
    const std::vector<Census::Member> members = Census(device, {run.header, components}, true, count).members();

    const Program program = program_over_labels(components, "islands.cl").define("CLASS", classes.type);
    const Buffer class_of = device.allocate_cleared(4 * (count + 1));
    launch_over_labels(device, program, "note_classes", components,
                       {components.buffer, classes.buffer, components.shape(), class_of});
    Fates fates{device.download<std::uint32_t>(class_of, count + 1), std::vector<std::uint8_t>(count + 1)};

    std::map<std::uint32_t, std::vector<std::uint32_t>> by_class;
    double foreground = 0;
    for (std::uint32_t index = 0; index < count; ++index) {
        const std::uint32_t own = fates.class_of[index + 1];
        if (own != 0 && own != run.header.background) foreground += members[index].voxels;
        if (wanted.empty() ? own == 0 : std::ranges::count(wanted, own) == 0) continue;
        by_class[own].push_back(index);
        fates.is_dropped[index + 1] = 1;
    }
    for (const auto& [own, candidates] : by_class) {
        for (const std::uint32_t index : sieve.passing(members, candidates)) fates.is_dropped[index + 1] = 0;
    }
    const std::int64_t dropped = std::ranges::count(fates.is_dropped, 1);
    run.findings["dropped"] = {static_cast<double>(dropped)};
    if (std::ranges::count(wanted, 0) == 0) note_fraction(run, foreground);

    const Buffer is_dropped = device.upload(fates.is_dropped);
    merge_into_surroundings(PairTable::gather(device, 2 * dropped,
                                              [&](const PairTable& table) {
                                                  launch_over_labels(device, program, "count_contacts", components,
                                                                     {components.buffer, components.shape(), is_dropped,
                                                                      table.buffer, table.mask});
                                              })
                                .entries,
                            fates);
    look_up_labels(device, components, fates.class_of, run.output);
}

std::int64_t scratch_bytes(const Device& /*device*/, const Index3& size) {
    return block_bytes(VoxelType::uint32, size) + labelling_scratch_bytes(size, true) + Census::scratch_bytes(size);
}

Plan plan_islands(const Invocation& given, const Header& input) {
    check_countable(input.grid.size);
    check_label_type(input);
    Plan plan{.output = input.type == VoxelType::float32 ? as_mask(input) : input,
              .in_place = true,
              .keeps_fraction = true,
              .scratch_bytes = scratch_bytes};
    if (plan.output.kind == Kind::intensity) plan.output.kind = Kind::labels;
    const auto* labels = given.find<Numbers>("labels");
    plan.run = [sieve = Sieve(given, plan.warnings), wanted = labels != nullptr ? *labels : Numbers{},
                connectivity = connectivity_of(given)](Run& run) { drop_islands(run, sieve, wanted, connectivity); };
    return plan;
}

std::vector<Parameter> islands_parameters() {
    std::vector<Parameter> parameters = Sieve::parameters();
    parameters.push_back({"labels", "The classes to clean; by default, all but 0", NumbersType{.are_labels = true}});
    parameters.push_back(connectivity_parameter());
    return parameters;
}

}  // namespace

extern const Step islands_step{
    .name = "islands",
    .title = "Remove islands",
    .group = "Segmentation",
    .summary = "Drop components of each class by size or place, and give them to the class around them",
    .parameters = islands_parameters(),
    .plan = plan_islands,
};

}  // namespace voxwright
