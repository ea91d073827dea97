#pragma once

#include <numeric>
#include <vector>

namespace voxwright {

/// Union-find over the integers from 0 to count - 1.
template <typename Index>
class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

    Index root_of(Index member) {
        while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
        return member;
    }

    /// Both arguments must be roots. `kept` becomes the root of the union.
    void join(Index absorbed, Index kept) { parents_[absorbed] = kept; }

private:
    std::vector<Index> parents_;
};

}  // namespace voxwright
