#pragma once

#include <functional>

#include "classify/features/feature_slabs.hpp"
#include "classify/geodesic/stroke_distances.hpp"
#include "classify/model/model.hpp"

namespace voxwright {

/// Class scores on the device, as one float32 block for each class. Multiplying them by `scale` gives logits.
struct ScoreSlab {
    const Buffer& scores;
    float scale;
    /// Each block has `depth` slices. The first `skipped` are halo, and the next `count` hold final scores.
    std::int64_t depth, skipped, count;
};

using SlabHandler = std::function<void(const ScoreSlab&)>;

/// Applies trees to a volume in slabs, and computes only the features that they use.
class TreeScores {
public:
    TreeScores(const TreeModel& model, const Grid& grid);

    /// Without them, or if they are null, the trees decide alone.
    [[nodiscard]] TreeScores with_distances(SharedDistances distances) const;

    [[nodiscard]] Index3 halo() const;
    [[nodiscard]] std::int64_t scratch_bytes(const Device& device, const Index3& size) const;
    /// Fills `labels`, which holds some or all slices of `input`, with uint8 classes. `on_slab` may be empty, and
    /// otherwise needs tiles of whole slices. By default the tiles suit the memory.
    void predict(Device& device, const Block& input, float gain, const Block& labels, const SlabHandler& on_slab = {},
                 std::optional<Index3> tile = {}, std::span<const FurtherBlock> further = {}) const;

    /// Predicts the classes within one box, processing only the box and its halo.
    [[nodiscard]] Block predict_box(Device& device, const Block& input, float gain, const Box& box,
                                    std::span<const FurtherBlock> further = {}) const;

private:
    /// The scores of `held` slices from `start` on.
    Buffer blended_scores(Device& device, const Block& input, float gain, const FeatureSlab& slab, std::int64_t start,
                          std::int64_t held) const;
    void choose(Device& device, VoxelType input, const ScoreSlab& slab, const Block& labels, std::int64_t first) const;
    [[nodiscard]] Program program(const Device& device, VoxelType input) const;

    /// Fills some slices of `labels` in bands of `rows`.
    void predict_bands(Device& device, const Block& input, float gain, const Block& labels, const Slices& slices,
                       std::int64_t rows, std::span<const FurtherBlock> further) const;
    /// The float32 copies of a tile that it holds.
    [[nodiscard]] std::int64_t copies() const { return features_.copies() + 2 * std::ssize(labels_); }

    FeatureMaker features_;
    std::vector<std::uint32_t> labels_;
    std::vector<std::uint32_t> trees_;
    std::int32_t rounds_;
    std::int32_t tree_depth_;
    float edge_contrast_;
    float distance_weight_;
    SharedDistances distances_;
    /// The weight of a neighbour along each axis.
    std::array<float, 3> shares_{};
};

}  // namespace voxwright
