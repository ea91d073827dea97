#pragma once

#include <map>
#include <set>

#include "filters/editing/area.hpp"

namespace voxwright {

/// Which layer holds each segment. That follows from the edits alone, so it is known before they run.
struct LayerMap {
    std::size_t count = 1;
    /// Labels that it leaves out lie in the first layer.
    std::map<std::uint32_t, std::size_t> homes;
    std::set<std::uint32_t> alone;

    [[nodiscard]] std::size_t layer_of(std::uint32_t label) const {
        return homes.contains(label) ? homes.at(label) : 0;
    }
    /// Gives a segment a new layer of its own, unless it has one. Returns whether it did.
    bool isolate(std::uint32_t label);
};

/// What restores the layers as they were before one edit.
struct UndoPatch {
    LayerMap map;
    /// Parts of layers, each with its layer's index, in the order in which they were overwritten.
    std::vector<std::pair<std::size_t, Block>> parts;

    [[nodiscard]] std::int64_t bytes() const;
};

/// Segments on the device, which are changed in place. Those that overlap lie in different layers.
class SegmentLayers {
public:
    /// The blocks have the same box and type.
    SegmentLayers(Device& device, std::vector<Block> layers, LayerMap map)
        : device_(&device), layers_(std::move(layers)), map_(std::move(map)) {}

    [[nodiscard]] Device& device() const { return *device_; }
    [[nodiscard]] const Box& box() const { return layers_.front().box; }
    [[nodiscard]] const std::vector<Block>& layers() const { return layers_; }
    /// The voxels of a box that lie in any of these segments.
    [[nodiscard]] Area members(const LabelSet& set, const Box& box) const;
    /// The next above all that occur.
    [[nodiscard]] std::uint32_t unused_label() const;
    /// Where segments overlap, the smallest wins.
    void merge_into(const Block& output) const;

    /// Takes the area from the `replaced` segments, and gives it to this one where its layer is then free.
    void add(const Area& area, const LabelSet& replaced, std::uint32_t label);
    void erase(const Area& area, const LabelSet& erased);
    /// Copies the area from a changed part of a layer.
    void take(const Area& area, std::size_t layer, const Block& changed);
    void isolate(std::uint32_t label);

    /// From now on, all changes are noted in this patch, or in none.
    void record_in(UndoPatch* patch);
    /// It may be repeated, if it was cancelled.
    void restore(const UndoPatch& patch);

private:
    const Block& about_to_change(std::size_t layer, const Box& box);

    Device* device_;
    std::vector<Block> layers_;
    LayerMap map_;
    UndoPatch* patch_ = nullptr;
};

}  // namespace voxwright
