#include "classify/prediction/tree_scores.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace voxwright {

namespace {

/// The number of smoothing passes over the scores along each axis.
constexpr std::int64_t blends = 4;
constexpr float logit_per_score = 8;

/// Those of all classes, and then their fallback trees.
std::vector<const Tree*> all_trees_of(const TreeModel& model) {
    std::vector<const Tree*> trees;
    for (const std::vector<TreeEnsemble>* classes : {&model.classes, &model.fallback}) {
        for (const TreeEnsemble& ensemble : *classes) {
            for (const Tree& tree : ensemble.trees) trees.push_back(&tree);
        }
    }
    return trees;
}

std::vector<FeatureOrders> orders_used_by(const TreeModel& model) {
    // The finest scale is the guide image for smoothing the scores.
    std::vector<FeatureOrders> orders(1 + model.features.further.size(), {0, -1, -1, -1});
    for (const Tree* tree : all_trees_of(model)) {
        for (const Split& split : tree->splits) {
            const auto [volume, feature] = model.features.place_of(split.feature);
            if (feature == 0 || feature >= FeatureSet::first_of_position) continue;
            const auto [scale, kind] = std::div(feature - 1, FeatureSet::per_scale);
            orders.at(volume).at(scale) = std::max(orders.at(volume).at(scale), (kind + 3) / 4);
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
    labels_.reserve(model.classes.size());
    for (const TreeEnsemble& ensemble : model.classes) labels_.push_back(ensemble.label);
    for (const Tree* tree : all_trees_of(model)) {
        trees_.insert(trees_.end(), {0, 0});
        for (const Split& split : tree->splits)
            trees_.insert(trees_.end(),
                          {static_cast<std::uint32_t>(split.feature), std::bit_cast<std::uint32_t>(split.threshold)});
        for (const float leaf : tree->leaves) trees_.push_back(std::bit_cast<std::uint32_t>(leaf));
    }
    // Neighbours across thick slices are far apart, so they get little weight.
    for (int axis = 0; axis < 3; ++axis)
        shares_.at(axis) =
            static_cast<float>(std::min(std::pow(model.features.scales[0] / grid.spacing[axis], 2), 1.0));
}

Index3 TreeScores::halo() const {
    const Index3 own = features_.halo();
    return {own[0] + blends, own[1] + blends, own[2] + blends};
}

std::int64_t TreeScores::usual_depth(const Index3& size) const {
    return FeatureMaker::slab_depth(size, features_.copies() + 2 * std::ssize(labels_));
}

std::int64_t TreeScores::scratch_bytes(const Device& device, const Index3& size) const {
    const std::int64_t held = std::min(usual_depth(size) + 2 * blends, size[2]);
    constexpr std::int64_t small_tables = 4096;
    return features_.slab_bytes(device, size, held) +
           2 * std::ssize(labels_) * block_bytes(VoxelType::float32, {size[0], size[1], held}) +
           4 * std::ssize(trees_) + small_tables;
}

Program TreeScores::program(const Device& device, VoxelType input) const {
    Program program = features_.program(device, input).define("DEPTH", tree_depth_);
    program.files.emplace_back("classify/trees.cl");
    return program;
}

Buffer TreeScores::blended_scores(Device& device, const Block& input, float gain, const FeatureSlab& slab,
                                  std::int64_t start, std::int64_t held) const {
    const Program trees = program(device, input.type);
    const KernelShape shape{input.shape().x, input.shape().y, narrow(held), input.shape().pitch};
    const std::int64_t slice = input.pitch() * input.size()[1];
    const std::int64_t vectors = held * slice / lanes_for(device, VoxelType::float32);
    const std::int32_t classes = narrow(std::ssize(labels_));
    Buffer scores = device.allocate(4 * held * slice * classes);
    Buffer blended = device.allocate(4 * held * slice * classes);
    device.launch_each(trees, "score", vectors,
                       {input.buffer, input.shape(), slab.smoothed[0].buffer, slab.smoothed[1].buffer,
                        slab.smoothed[2].buffer, slab.smoothed[3].buffer, slab.further, slab.setting,
                        device.upload(trees_), classes, rounds_, narrow(start), vectors, scores});
    for (std::int32_t pass = 0; pass < 3 * blends; ++pass) {
        device.launch_each(
            trees, "blend", vectors,
            {scores, slab.smoothed[0].buffer, slab.further, slab.setting, (start - slab.first_slice) * slice, shape,
             pass % 3, shares_.at(pass % 3), gain / edge_contrast_, classes, vectors, blended});
        std::swap(scores, blended);
    }
    return scores;
}

void TreeScores::choose(Device& device, VoxelType input, const ScoreSlab& slab, const Block& labels,
                        std::int64_t first) const {
    const std::int64_t per_slice = labels.pitch() * labels.size()[1] / lanes_for(device, VoxelType::float32);
    device.launch_each(program(device, input), "choose", slab.count * per_slice,
                       {slab.scores, slab.depth * per_slice, slab.skipped * per_slice, device.upload(labels_),
                        narrow(std::ssize(labels_)), slab.count * per_slice, first * per_slice, labels.buffer});
}

void TreeScores::predict(Device& device, const Block& input, float gain, const Block& labels,
                         const SlabHandler& on_slab, std::int64_t depth, std::span<const FurtherBlock> further) const {
    const Index3& size = input.size();
    if (depth == 0) depth = usual_depth(size);
    const std::int64_t held = std::min(depth + 2 * blends, size[2]);
    for (std::int64_t first = 0; first < size[2]; first += depth) {
        const std::int64_t start = std::clamp<std::int64_t>(first - blends, 0, size[2] - held);
        const Buffer scores = blended_scores(
            device, input, gain, features_.make_slab(device, input, gain, start, held, further), start, held);
        const ScoreSlab slab{scores, logit_per_score, held, first - start, std::min(depth, size[2] - first)};
        choose(device, input.type, slab, labels, first);
        if (on_slab) on_slab(slab);
        device.progress().advance(static_cast<double>(first + slab.count) / static_cast<double>(size[2]));
    }
}

Block TreeScores::predict_box(Device& device, const Block& input, float gain, const Box& box,
                              std::span<const FurtherBlock> further) const {
    // The derivatives need one more voxel of halo than the smoothing of the scores.
    const Box held = widened(box, {blends + 1, blends + 1, blends + 1}, input.box);
    const std::int64_t depth = held.size[2];
    const Buffer scores = blended_scores(device, part_of(device, input, held), gain,
                                         features_.make_part(device, input, gain, held, further), 0, depth);
    const Block labels = allocate_block(device, VoxelType::uint8, held);
    choose(device, input.type, {scores, logit_per_score, depth, 0, depth}, labels, 0);
    return part_of(device, labels, box);
}

}  // namespace voxwright
