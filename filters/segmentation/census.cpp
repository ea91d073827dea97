#include "filters/segmentation/census.hpp"

#include <algorithm>
#include "core/compute/region_rows.hpp"
#include "core/error.hpp"

namespace voxwright {

Program program_over_labels(const Block& labels, const std::string& file) {
    Program program{{"bits.cl", "pair_table.cl", "region_rows.cl", "label_rows.cl", file}};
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

Census::Census(Device& device, const DeviceVolume& labels, bool counts, std::int64_t expected) {
    const Block& block = labels.block;
    const Buffer region = RegionRows(labels).upload(device);
    const PairTable table = PairTable::gather(device, expected, [&](const PairTable& empty) {
        launch_over_labels(device, program_over_labels(block, "census.cl"), counts ? "count_labels" : "list_labels",
                           block, {block.buffer, block.shape(), region, empty.buffer, empty.mask});
    });
    mask_ = table.mask;
    for (std::uint32_t place = 0; place <= mask_; ++place) {
        if (table.entries[place].first != 0) places_.push_back(place);
    }
    const auto label_at = [&](std::uint32_t place) { return table.entries[place].first; };
    if (!std::ranges::is_sorted(places_, {}, label_at)) std::ranges::sort(places_, {}, label_at);
    members_.reserve(places_.size());
    for (const std::uint32_t place : places_) {
        members_.push_back({label_at(place), table.entries[place].value, table.entries[place].extra != 0});
    }
    if (!members_.empty() && members_.back().label > highest_value(block.type)) {
        throw Error("The volume holds negative values, which cannot be labels.");
    }
}

PairTable Census::table_of(Device& device, const std::vector<std::uint32_t>& values) const {
    std::vector<PairTable::Entry> entries(std::size_t{mask_} + 2);
    for (std::size_t i = 0; i < members_.size(); ++i) entries[places_[i]] = {members_[i].label, 1, values[i], 0};
    return {device.upload(entries), mask_};
}

void Census::replace(Device& device, const Block& labels, const std::vector<std::uint32_t>& values,
                     const Block& output) const {
    const PairTable table = table_of(device, values);
    launch_over_labels(device, program_over_labels(labels, "census.cl").define("OUTPUT", output.type), "replace_labels",
                       labels, {labels.buffer, labels.shape(), table.buffer, table.mask, output.buffer});
}

std::int64_t Census::scratch_bytes(const Index3& size) {
    return PairTable::least_bytes + RegionRows::bytes(size);
}

void look_up_labels(Device& device, const Block& labels, const std::vector<std::uint32_t>& values,
                    const Block& output) {
    const std::int64_t lanes = lanes_for(device, VoxelType::uint32);
    const std::int64_t vectors = labels.padded_voxels() / lanes;
    device.launch_each(Program{{"look_up.cl"}}.define("OUTPUT", output.type).define("LANES", lanes), "look_up", vectors,
                       {labels.buffer, vectors, device.upload(values), narrow(std::ssize(values) - 1), output.buffer});
}

}  // namespace voxwright
