#include "filters/segmentation/label_index.hpp"

#include <algorithm>

#include "core/compute/region_rows.hpp"
#include "core/error.hpp"
#include "filters/segmentation/label_rows.hpp"
#include "filters/segmentation/sample_counts.hpp"

namespace voxwright {

Program program_over_labels(const Block& labels, const std::string& file) {
    Program program{
        {"segmentation/bits.cl", "common/pair_table.cl", "common/region_rows.cl", "segmentation/label_rows.cl", file}};
    return program.define("INPUT", labels.type).define("LANES", 16);
}

void launch_over_labels(Device& device, const Program& program, const std::string& kernel, const Block& labels,
                        KernelArguments arguments, std::int64_t workers) {
    if (device.style() == KernelStyle::cpu) {
        return device.launch(program, kernel, workers > 0 ? workers : 4 * device.info().compute_units, 1, arguments);
    }
    constexpr std::int64_t group_size = 128;
    constexpr std::int64_t rows_at_once = 16;
    const std::int64_t items = labels.pitch() / 16 * divide_up(labels.rows(), rows_at_once);
    device.launch(program, kernel, divide_up(items, group_size), group_size, arguments);
}

LabelIndex::LabelIndex(const Slabs& labels, bool counts, std::int64_t expected) {
    Device& device = labels.device();
    labels.visit({}, [&](const Slab& slab, const Block& block) {
        const Buffer region = RegionRows(labels.header, block.box).upload(device);
        add(PairTable::gather(device, expected * slab.count / labels.size()[2], [&](const PairTable& empty) {
            launch_over_labels(device, program_over_labels(block, "segmentation/label_index.cl"),
                               counts ? "count_labels" : "list_labels", block,
                               {block.buffer, block.shape(), region, empty.buffer, empty.mask});
        }));
    });
    if (!labels.is_whole()) join_parts(labels.ranks());
    if (counts) {
        const std::vector<std::uint32_t> at_border = labels_at_masked_border(labels);
        for (Member& member : members_) member.touches_border |= std::ranges::binary_search(at_border, member.label);
    }
    if (!members_.empty() && members_.back().label > highest_value(labels.header.type)) {
        throw Error("The volume holds negative values, which cannot be labels.");
    }
}

void LabelIndex::add(const PairTable& table) {
    Part& part = parts_.emplace_back(Part{table.mask});
    for (std::uint32_t entry = 0; entry <= table.mask; ++entry) {
        if (table.entries[entry].first != 0) part.entries.push_back(entry);
    }
    const auto label_at = [&](std::uint32_t entry) { return table.entries[entry].first; };
    if (!std::ranges::is_sorted(part.entries, {}, label_at)) std::ranges::sort(part.entries, {}, label_at);
    for (const std::uint32_t entry : part.entries) {
        part.members.push_back(static_cast<std::uint32_t>(members_.size()));
        members_.push_back({label_at(entry), table.entries[entry].extra != 0, table.entries[entry].value});
    }
}

void LabelIndex::join_parts(Ranks& ranks) {
    const std::vector<Member> own = std::exchange(members_, {});
    std::vector<Member> all = ranks.share(own);
    std::ranges::sort(all, {}, &Member::label);
    for (const Member& member : all) {
        if (members_.empty() || members_.back().label != member.label) members_.push_back({member.label});
        members_.back().voxels += member.voxels;
        members_.back().touches_border |= member.touches_border;
    }
    for (Part& part : parts_) {
        for (std::uint32_t& index : part.members)
            index = static_cast<std::uint32_t>(
                std::ranges::lower_bound(members_, own[index].label, {}, &Member::label) - members_.begin());
    }
}

PairTable LabelIndex::table_of(Device& device, const Part& part, const std::vector<std::uint32_t>* values) const {
    std::vector<PairTable::Entry> entries(std::size_t{part.mask} + 2);
    for (std::uint32_t i = 0; i < part.members.size(); ++i) {
        const std::uint32_t member = part.members[i];
        entries[part.entries[i]] = {members_[member].label, 1, values != nullptr ? (*values)[member] : i, 0};
    }
    return {device.upload(entries), part.mask};
}

PairTable LabelIndex::places_in(Device& device, const Slab& slab) const {
    return table_of(device, parts_.at(slab.index), nullptr);
}

void LabelIndex::replace(const Slabs& labels, const std::vector<std::uint32_t>& values, const Slabs& output) const {
    Device& device = labels.device();
    labels.transform(output, {}, [&](const Slab& slab, const Block& block, const Block& replaced) {
        const PairTable table = table_of(device, parts_.at(slab.index), &values);
        launch_over_labels(
            device, program_over_labels(block, "segmentation/label_index.cl").define("OUTPUT", replaced.type),
            "replace_labels", block, {block.buffer, block.shape(), table.buffer, table.mask, replaced.buffer});
    });
}

std::int64_t LabelIndex::scratch_bytes(const Index3& size) {
    return PairTable::least_bytes + RegionRows::bytes(size);
}

void look_up_labels(Device& device, const Block& labels, const std::vector<std::uint32_t>& values,
                    const Block& output) {
    look_up_labels(device, labels, device.upload(values), std::ssize(values), output);
}

void look_up_labels(Device& device, const Block& labels, const Buffer& values, std::int64_t count,
                    const Block& output) {
    const std::int64_t lanes = lanes_for(device, VoxelType::uint32);
    const std::int64_t vectors = labels.padded_voxels() / lanes;
    device.launch_each(Program{{"segmentation/look_up.cl"}}.define("OUTPUT", output.type).define("LANES", lanes),
                       "look_up", vectors, {labels.buffer, vectors, values, narrow(count - 1), output.buffer});
}

void look_up_labels(const Slabs& labels, const std::vector<std::uint32_t>& values, const Slabs& output) {
    labels.transform(output, {}, [&](const Slab&, const Block& block, const Block& result) {
        const LabelRows rows(labels, block, 1, std::ssize(values));
        look_up_labels(labels.device(), rows.block(), rows.taken_from(values), result);
    });
}

}  // namespace voxwright
