#include "classify/tree_scores.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace voxwright {

namespace {

/// How often scores are blended along each axis.
constexpr std::int64_t blends = 4;
constexpr float logit_per_score = 8;

FeatureOrders orders_used_by(const TreeModel& model) {
    // The finest scale guides the blending.
    FeatureOrders orders{0, -1, -1, -1};
    for (const Grove& grove : model.classes) {
        for (const Tree& tree : grove.trees) {
            for (const Split& split : tree.splits) {
                if (split.feature == 0 || split.feature >= FeatureSet::first_of_position) continue;
                const auto [scale, kind] = std::div(split.feature - 1, FeatureSet::per_scale);
                orders.at(scale) = std::max(orders.at(scale), (kind + 3) / 4);
            }
        }
    }
    return orders;
}

}  // namespace

TreeScores::TreeScores(const TreeModel& model, const Grid& grid)
    : features_(model.features, grid, orders_used_by(model)),
      rounds_(narrow(std::ssize(model.classes.front().trees))),
      tree_depth_(std::countr_zero(model.classes.front().trees.front().leaves.size())),
      edge_contrast_(model.edge_contrast) {
    for (const Grove& grove : model.classes) {
        labels_.push_back(grove.label);
        for (const Tree& tree : grove.trees) {
            trees_.insert(trees_.end(), {0, 0});
            for (const Split& split : tree.splits)
                trees_.insert(trees_.end(), {static_cast<std::uint32_t>(split.feature),
                                             std::bit_cast<std::uint32_t>(split.threshold)});
            for (const float leaf : tree.leaves) trees_.push_back(std::bit_cast<std::uint32_t>(leaf));
        }
    }
    // Across thick slices, neighbours lie far apart and count for little.
    for (int axis = 0; axis < 3; ++axis)
        shares_.at(axis) =
            static_cast<float>(std::min(std::pow(model.features.scales[0] / grid.spacing[axis], 2), 1.0));
}

Index3 TreeScores::reach() const {
    const Index3 own = features_.reach();
    return {own[0] + blends, own[1] + blends, own[2] + blends};
}

std::int64_t TreeScores::usual_depth(const Index3& size) const {
    return FeatureMaker::slab_depth(size, FeatureSet::scale_count + 1 + 2 * std::ssize(labels_));
}

std::int64_t TreeScores::scratch_bytes(const Device& device, const Index3& size) const {
    const std::int64_t held = std::min(usual_depth(size) + 2 * blends, size[2]);
    constexpr std::int64_t small_tables = 4096;
    return features_.slab_bytes(device, size, held) +
           2 * std::ssize(labels_) * block_bytes(VoxelType::float32, {size[0], size[1], held}) +
           4 * std::ssize(trees_) + small_tables;
}

void TreeScores::predict(Device& device, const Block& input, float gain, const Block& labels,
                         const std::function<void(const ScoreSlab&)>& on_slab, std::int64_t depth) const {
    const Index3& size = input.size();
    if (depth == 0) depth = usual_depth(size);
    Program program = FeatureMaker::program(device, input.type).define("DEPTH", tree_depth_);
    program.files.emplace_back("trees.cl");
    const std::int64_t held = std::min(depth + 2 * blends, size[2]);
    const KernelShape shape{input.shape().x, input.shape().y, narrow(held), input.shape().pitch};
    const std::int64_t slice = input.pitch() * size[1];
    const std::int64_t per_slice = slice / lanes_for(device, VoxelType::float32);
    const std::int64_t vectors = held * per_slice;
    const std::int32_t classes = narrow(std::ssize(labels_));
    const Buffer trees = device.upload(trees_);
    const Buffer labels_of_classes = device.upload(labels_);
    Buffer scores = device.allocate(4 * held * slice * classes);
    Buffer blended = device.allocate(4 * held * slice * classes);

    for (std::int64_t first = 0; first < size[2]; first += depth) {
        const std::int64_t start = std::clamp<std::int64_t>(first - blends, 0, size[2] - held);
        const std::int64_t count = std::min(depth, size[2] - first);
        const FeatureSlab slab = features_.make_slab(device, input, gain, start, held);
        device.launch_each(
            program, "score", vectors,
            {input.buffer, input.shape(), slab.smoothed[0].buffer, slab.smoothed[1].buffer, slab.smoothed[2].buffer,
             slab.smoothed[3].buffer, slab.setting, trees, classes, rounds_, narrow(start), vectors, scores});
        for (std::int32_t pass = 0; pass < 3 * blends; ++pass) {
            device.launch_each(program, "blend", vectors,
                               {scores, slab.smoothed[0].buffer, (start - slab.first_slice) * slice, shape, pass % 3,
                                shares_.at(pass % 3), gain / edge_contrast_, classes, vectors, blended});
            std::swap(scores, blended);
        }
        device.launch_each(program, "choose", count * per_slice,
                           {scores, vectors, (first - start) * per_slice, labels_of_classes, classes, count * per_slice,
                            first * per_slice, labels.buffer});
        if (on_slab) on_slab({scores, logit_per_score, held, first - start, count});
        device.progress().advance(static_cast<double>(first + count) / static_cast<double>(size[2]));
    }
}

}  // namespace voxwright
