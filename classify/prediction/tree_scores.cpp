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

UsedFeatures features_used_by(const TreeModel& model) {
    // The finest scale is the guide image for smoothing the scores.
    UsedFeatures used{std::vector<FeatureOrders>(1 + model.features.further.size(), {0, -1, -1, -1})};
    for (const Tree* tree : all_trees_of(model)) {
        for (const Split& split : tree->splits) {
            const auto [volume, feature] = model.features.place_of(split.feature);
            if (feature == 0 || feature >= FeatureSet::first_of_position) continue;
            FeatureOrders& orders = used.orders.at(volume);
            if (feature >= FeatureSet::first_of_texture) {
                used.has_texture = true;
            } else if (feature >= FeatureSet::first_of_differences) {
                for (const int scale : FeatureSet::differences.at(feature - FeatureSet::first_of_differences))
                    orders.at(scale) = std::max(orders.at(scale), 0);
            } else {
                const auto [scale, kind] = std::div(feature - 1, FeatureSet::per_scale);
                orders.at(scale) = std::max(orders.at(scale), (kind + 3) / 4);
            }
        }
    }
    return used;
}

}  // namespace

TreeScores::TreeScores(const TreeModel& model, const Grid& grid)
    : features_(model.features, grid, features_used_by(model)),
      rounds_(narrow(std::ssize(model.classes.front().trees))),
      tree_depth_(std::countr_zero(model.classes.front().trees.front().leaves.size())),
      edge_contrast_(model.edge_contrast),
      distance_weight_(model.distance_weight) {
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

TreeScores TreeScores::with_distances(SharedDistances distances) const {
    TreeScores scores = *this;
    scores.distances_ = std::move(distances);
    return scores;
}

Index3 TreeScores::halo() const {
    const Index3 own = features_.halo();
    return {own[0] + blends, own[1] + blends, own[2] + blends};
}

std::int64_t TreeScores::scratch_bytes(const Device& device, const Index3& size) const {
    Index3 held = FeatureMaker::tile_for(size, copies());
    for (const int axis : {1, 2}) held[axis] = std::min(held[axis] + 2 * (blends + 1), size[axis]);
    constexpr std::int64_t small_tables = 4096;
    // The distances are uploaded while the second block of scores is not yet needed.
    return features_.tile_bytes(device, size, held) + 2 * std::ssize(labels_) * block_bytes(VoxelType::float32, held) +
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

    device.launch_each(trees, "score", vectors,
                       {input.buffer, input.shape(), slab.smoothed[0].buffer, slab.smoothed[1].buffer,
                        slab.smoothed[2].buffer, slab.smoothed[3].buffer, slab.further, slab.setting,
                        device.upload(trees_), classes, rounds_, narrow(start), vectors, scores});
    if (distances_) {
        Box box = input.box;
        box.origin[2] += start;
        box.size[2] = held;
        distances_->subtract_from(device, scores, box, distance_weight_);
    }
    Buffer blended = device.allocate(4 * held * slice * classes);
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
                         const SlabHandler& on_slab, std::optional<Index3> tile,
                         std::span<const FurtherBlock> further) const {
    const Index3& size = input.size();
    const Index3 whole_slices{size[0], size[1], FeatureMaker::slab_depth(size, copies())};
    const auto [columns, rows, depth] = tile.value_or(on_slab ? whole_slices : FeatureMaker::tile_for(size, copies()));
    const std::int64_t count = labels.size()[2];
    const std::int64_t held = std::min(std::min(depth, count) + 2 * blends, size[2]);
    for (std::int64_t done = 0; done < count; done += depth) {
        const Slices own{labels.slices().first + done, std::min(depth, count - done)};
        if (rows < size[1]) {
            predict_bands(device, input, gain, labels, own, rows, further);
        } else {
            const std::int64_t first = input.place_of(own)[0];
            const std::int64_t start = std::clamp<std::int64_t>(first - blends, 0, size[2] - held);
            const Buffer scores = blended_scores(
                device, input, gain, features_.make_slab(device, input, gain, start, held, further), start, held);
            const ScoreSlab slab{scores, logit_per_score, held, first - start, own.count};
            choose(device, input.type, slab, labels, done);
            if (on_slab) on_slab(slab);
        }
        device.progress().advance(static_cast<double>(done + own.count) / static_cast<double>(count));
    }
}

void TreeScores::predict_bands(Device& device, const Block& input, float gain, const Block& labels,
                               const Slices& slices, std::int64_t rows, std::span<const FurtherBlock> further) const {
    const Index3& size = labels.size();
    for (std::int64_t y = 0; y < size[1]; y += rows) {
        const Box box{{labels.box.origin[0], labels.box.origin[1] + y, slices.first},
                      {size[0], std::min(rows, size[1] - y), slices.count}};
        const Block band = predict_box(device, input, gain, box, further);
        const std::int64_t bytes = band.pitch() * box.size[1];
        for (std::int64_t z = 0; z < slices.count; ++z) {
            device.copy(band.buffer, labels.buffer, bytes, z * bytes,
                        ((labels.place_of(slices)[0] + z) * size[1] + y) * labels.pitch());
        }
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
