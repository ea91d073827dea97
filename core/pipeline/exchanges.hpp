#pragma once

#include "core/compute/slabs.hpp"

namespace voxwright {

// The ways in which global steps join their slabs, beside `Ranks::reduce` and `Slabs::join_bands`.

/// Merges the labels of neighbouring slabs that belong to one component, judging by voxels that both have labelled.
class LabelMerge {
public:
    explicit LabelMerge(Ranks& ranks) : ranks_(ranks) {}

    /// For each of this rank's slabs in turn, whose labels run from 1 to `count`. `before` holds them, or 0, at the
    /// same voxels as the `after` of the slab before.
    void add(std::int64_t count, std::vector<std::uint32_t> before, std::vector<std::uint32_t> after);
    void finish();

    /// Of the whole volume.
    [[nodiscard]] std::int64_t count() const { return total_ - std::ssize(merged_); }
    /// The final number of each label of a slab, and of 0. They are numbered from 1 in the order of their first
    /// occurrence.
    [[nodiscard]] std::vector<std::uint32_t> numbers(std::size_t slab) const;

private:
    /// Two labels, each made unique by adding its slab's offset.
    using Pair = std::array<std::int64_t, 2>;

    void join(const std::vector<std::uint32_t>& before, std::int64_t offset);

    Ranks& ranks_;
    /// How many labels come before each slab, and before the end.
    std::vector<std::int64_t> offsets_{0};
    std::vector<std::uint32_t> first_face_;
    std::vector<std::uint32_t> last_face_;
    std::vector<Pair> pairs_;
    /// Each label that was merged into an earlier one, with that earlier one, in rising order.
    std::vector<Pair> merged_;
    std::int64_t total_ = 0;
};

/// Changes a block in place, in a way that is right at a distance of `halo` slices from where the block was cut, and
/// returns whether the slab's own slices changed. For a block that `is_whole`, it must iterate until it converges.
/// `guides` holds the same slices of the volumes that stay as they are.
using Relaxer = std::function<bool(const Block& block, const Slab& slab, bool is_whole, std::span<const Block> guides)>;

/// Relaxes the slabs near a change again and again, until there is none.
Slabs until_stable(const Slabs& state, std::int64_t halo, const Relaxer& relax, std::span<const Slabs> guides = {});

}  // namespace voxwright
