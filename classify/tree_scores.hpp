#pragma once

#include <functional>
#include "classify/feature_slabs.hpp"
#include "classify/model.hpp"

namespace voxwright {

/// Float32 slices on the device, a block for each class in turn, that become logits when multiplied by `scale`.
struct ScoreSlab {
    const Buffer& scores;
    float scale;
    /// The slices of each block, and of those the stretch that is finished.
    std::int64_t depth, skipped, count;
};

/// Applies trees to a volume in slabs, and computes only the features that they use.
class TreeScores {
public:
    TreeScores(const TreeModel& model, const Grid& grid);

    [[nodiscard]] Index3 reach() const;
    [[nodiscard]] std::int64_t scratch_bytes(const Device& device, const Index3& size) const;
    /// Writes the uint8 class of every voxel. `on_slab` may be empty, and `depth` is chosen if it is 0.
    void predict(Device& device, const Block& input, float gain, const Block& labels,
                 const std::function<void(const ScoreSlab&)>& on_slab = {}, std::int64_t depth = 0) const;

private:
    [[nodiscard]] std::int64_t usual_depth(const Index3& size) const;

    FeatureMaker features_;
    std::vector<std::uint32_t> labels_;
    std::vector<std::uint32_t> trees_;
    std::int32_t rounds_;
    std::int32_t tree_depth_;
    float edge_contrast_;
    /// How much a neighbour along each axis counts.
    std::array<float, 3> shares_{};
};

}  // namespace voxwright
