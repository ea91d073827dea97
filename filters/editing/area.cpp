#include "filters/editing/area.hpp"

#include "core/compute/gather.hpp"
#include "filters/segmentation/components.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

VoxelLoop area_kernels(Device& device, VoxelType input, VoxelType other) {
    return {device, "editing/area.cl", input, other};
}

void paste(Device& device, const Block& part, const Block& whole) {
    area_kernels(device, part.type)
        .launch("paste", part.size(),
                {part.buffer, part.shape(), whole.buffer, whole.shape(), start_within(whole, part.box)});
}

Area::Area(Device& device, const Box& box) : device_(&device), block_{.box = box} {
    if (!has_no_box()) block_.buffer = device.allocate_cleared(block_.bytes());
}

Area Area::full(Device& device, const Box& box) {
    Area area(device, box);
    area.invert();
    return area;
}

void Area::add_members(const Block& labels, const LabelSet& set) {
    area_kernels(*device_, labels.type)
        .launch("add_members", block_.size(),
                {block_.buffer, block_.shape(), labels.buffer, labels.shape(), start_within(labels, box()),
                 set.upload(*device_)});
}

void Area::take_values(const Block& values, const ValueRange& range, bool narrows) {
    const auto [low, high] = values_between<float>(range.low, range.high);
    area_kernels(*device_, values.type)
        .launch("select_values", block_.size(),
                {block_.buffer, block_.shape(), values.buffer, values.shape(), start_within(values, box()), low, high,
                 narrows ? 1 : 0});
}

void Area::keep_connected(const Index3& seed, int connectivity) {
    const auto place = start_within(block_, {seed});
    const Slabs own = as_volume(*device_, block_);
    const auto mark_seed = [&](const Block&, const Block& marks) {
        const std::int64_t offset = (place[2] * marks.size()[1] + place[1]) * marks.pitch() + place[0];
        device_->copy(device_->upload(std::vector<std::uint8_t>{2}), marks.buffer, 1, 0, offset);
    };
    keep_seeded(own, mark_seed, connectivity, false, own);
}

bool Area::holds(const Index3& voxel) const {
    const Box one{voxel, {1, 1, 1}};
    return intersection(one, box()) == one && gather(*device_, block_, std::span(&voxel, 1)).front() != 0;
}

void Area::trim() {
    if (has_no_box()) return;
    const Buffer found = device_->allocate_cleared(24);
    area_kernels(*device_, block_.type).launch("find_bounds", block_.size(), {block_.buffer, block_.shape(), found});
    const auto bounds = device_->download<std::uint32_t>(found, 6);
    if (bounds.front() == 0) {
        block_ = {.box = {.origin = box().origin}};
        return;
    }
    Box tight = box();
    for (int axis = 0; axis < 3; ++axis) {
        tight.origin[axis] += ~bounds[axis];
        tight.size[axis] = bounds[3 + axis] + 1 - ~bounds[axis];
    }
    if (tight != box()) block_ = part_of(*device_, block_, tight);
}

Area Area::within(const Box& box) const {
    if (box == block_.box) return *this;
    Area wider(*device_, box);
    paste(*device_, block_, wider.block_);
    return wider;
}

void Area::write(const Block& labels, const LabelSet& replaced, std::uint32_t label) const {
    area_kernels(*device_, labels.type)
        .launch("write_label", block_.size(),
                {block_.buffer, block_.shape(), labels.buffer, labels.shape(), start_within(labels, box()),
                 replaced.upload(*device_), label});
}

void Area::copy(const Block& source, const Block& target) const {
    area_kernels(*device_, target.type)
        .launch("copy_selected", block_.size(),
                {block_.buffer, block_.shape(), target.buffer, target.shape(), start_within(target, box()),
                 source.buffer, source.shape(), start_within(source, box())});
}

}  // namespace voxwright
