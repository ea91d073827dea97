#pragma once

#include "core/compute/pair_table.hpp"
#include "core/compute/slabs.hpp"

namespace voxwright {

/// Gives the labels of a block their rows in tables on the device. In a whole volume, a label is its own row. A slab
/// gets rows only for the labels that it holds, since a table of all might not fit the memory that is left for it.
class LabelRows {
public:
    /// The uint32 labels of `volume` are 0, or lie from `first` up to `end`. Their rows begin at `first` too.
    LabelRows(const Slabs& volume, const Block& block, std::uint32_t first, std::int64_t end);

    /// It holds the row of each voxel's label.
    [[nodiscard]] const Block& block() const { return block_; }
    [[nodiscard]] std::int64_t count() const { return count_; }
    [[nodiscard]] std::uint32_t label_at(std::size_t row) const {
        return labels_.empty() ? static_cast<std::uint32_t>(row) : labels_[row];
    }

    /// The rows of a table that has an entry for each label.
    template <typename T>
    [[nodiscard]] std::vector<T> taken_from(const std::vector<T>& all) const {
        std::vector<T> own(count_);
        for (std::size_t row = 0; row < own.size(); ++row) own[row] = all[label_at(row)];
        return own;
    }

    /// Appends the used slots of a table of pairs of rows, as pairs of labels.
    void append_pairs(const std::vector<PairTable::Entry>& slots, std::vector<PairTable::Entry>& pairs) const;

private:
    Block block_;
    std::int64_t count_;
    /// Empty if each label is its own row.
    std::vector<std::uint32_t> labels_;
};

}  // namespace voxwright
