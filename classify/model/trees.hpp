#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace voxwright {

/// A sample goes to the right child if its feature is above the threshold. NaN goes left.
struct Split {
    int feature = 0;
    float threshold = 0;

    bool operator==(const Split&) const = default;
};

/// A complete binary tree, stored in level order.
struct Tree {
    std::vector<Split> splits;
    std::vector<float> leaves;

    [[nodiscard]] std::size_t leaf_for(std::span<const float> features) const {
        std::size_t node = 0;
        while (node < splits.size())
            node = 2 * node + (features[splits[node].feature] > splits[node].threshold ? 2 : 1);
        return node - splits.size();
    }
    [[nodiscard]] float vote(std::span<const float> features) const { return leaves[leaf_for(features)]; }

    bool operator==(const Tree&) const = default;
};

/// A one-vs-rest classifier for one class. Its score is the sum of its trees' votes, from -1 to 1.
struct TreeEnsemble {
    std::uint8_t label = 0;
    std::vector<Tree> trees;

    [[nodiscard]] float score(std::span<const float> features) const {
        float sum = 0;
        for (const Tree& tree : trees) sum += tree.vote(features);
        return sum;
    }

    bool operator==(const TreeEnsemble&) const = default;
};

}  // namespace voxwright
