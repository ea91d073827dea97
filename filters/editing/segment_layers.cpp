#include "filters/editing/segment_layers.hpp"

#include <algorithm>

#include "core/compute/reduce.hpp"
#include "filters/segmentation/label_index.hpp"

namespace voxwright {

bool LayerMap::isolate(std::uint32_t label) {
    if (!alone.insert(label).second) return false;
    homes[label] = count++;
    return true;
}

std::int64_t UndoPatch::bytes() const {
    std::int64_t sum = 0;
    for (const auto& part : parts) sum += part.second.bytes();
    return sum;
}

Area SegmentLayers::members(const LabelSet& set, const Box& box) const {
    Area area(*device_, box);
    for (std::size_t i = 0; i < layers_.size(); ++i) {
        if (set.is_complement || std::ranges::any_of(set.listed, [&](auto label) { return map_.layer_of(label) == i; }))
            area.add_members(layers_[i], set);
    }
    return area;
}

std::uint32_t SegmentLayers::unused_label() const {
    double highest = map_.homes.empty() ? 0 : map_.homes.rbegin()->first;
    for (const Block& layer : layers_) highest = std::max(highest, finite_range(*device_, layer).high);
    if (highest >= highest_value(layers_.front().type)) throw Error("no label is left for a new piece");
    return static_cast<std::uint32_t>(highest) + 1;
}

void SegmentLayers::merge_into(const Block& output) const {
    device_->copy(layers_.front().buffer, output.buffer, output.bytes());
    if (layers_.size() == 1) return;
    std::map<std::uint32_t, std::int64_t> voxels{{0, 0}};
    for (const Block& layer : layers_) {
        const LabelIndex index(as_volume(*device_, layer));
        for (const LabelIndex::Member& member : index.members()) voxels[member.label] = member.voxels;
    }
    std::vector<std::uint32_t> listed;
    std::vector<std::int64_t> sizes;
    for (const auto& [label, size] : voxels) {
        listed.push_back(label);
        sizes.push_back(size);
    }
    for (const Block& layer : std::span(layers_).subspan(1)) {
        area_kernels(*device_, output.type)
            .launch("keep_smallest", output.size(),
                    {output.buffer, output.shape(), layer.buffer, device_->upload(listed), device_->upload(sizes),
                     narrow(std::ssize(listed))});
    }
}

const Block& SegmentLayers::about_to_change(std::size_t layer, const Box& box) {
    if (patch_ != nullptr) patch_->parts.emplace_back(layer, part_of(*device_, layers_[layer], box));
    return layers_[layer];
}

void SegmentLayers::add(const Area& area, const LabelSet& replaced, std::uint32_t label) {
    for (std::size_t i = 0; i < layers_.size(); ++i) {
        const bool is_home = label != 0 && i == map_.layer_of(label);
        const auto lies_here = [&](std::uint32_t own) { return map_.layer_of(own) == i; };
        if (is_home || replaced.is_complement || std::ranges::any_of(replaced.listed, lies_here))
            area.write(about_to_change(i, area.box()), replaced, is_home ? label : 0);
    }
}

void SegmentLayers::erase(const Area& area, const LabelSet& erased) {
    add(area, erased, 0);
}

void SegmentLayers::take(const Area& area, std::size_t layer, const Block& changed) {
    area.copy(changed, about_to_change(layer, area.box()));
}

void SegmentLayers::isolate(std::uint32_t label) {
    if (map_.alone.contains(label)) return;
    Area own = members(LabelSet::only(label), box());
    own.trim();
    if (!own.has_no_box()) erase(own, LabelSet::only(label));
    const Block& first = layers_.front();
    const Block layer{device_->allocate_cleared(first.bytes()), first.type, first.box};
    own.write(layer, {}, label);
    layers_.push_back(layer);
    map_.isolate(label);
}

void SegmentLayers::record_in(UndoPatch* patch) {
    patch_ = patch;
    if (patch != nullptr) patch->map = map_;
}

void SegmentLayers::restore(const UndoPatch& patch) {
    map_ = patch.map;
    layers_.resize(map_.count);
    std::for_each(patch.parts.rbegin(), patch.parts.rend(), [&](const auto& part) {
        if (part.first < layers_.size()) paste(*device_, part.second, layers_[part.first]);
    });
}

}  // namespace voxwright
