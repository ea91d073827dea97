#pragma once

#include <vector>

#include "core/compute/block.hpp"

namespace voxwright {

/// The offsets from `-half_width` to `half_width` along x, in the row at `y` and `z`.
struct CentredChord {
    std::int64_t y = 0;
    std::int64_t z = 0;
    std::int64_t half_width = 0;
};

/// A flat structuring element that equals its own reflection, with at most one chord in each row.
using CentredChords = std::vector<CentredChord>;

Index3 halo_of(const CentredChords& chords);

/// The element that dilating by one and then by the other amounts to.
CentredChords minkowski_sum(const CentredChords& first, const CentredChords& second);

/// Dilation or erosion by such an element. See centred_chords.cl for the method.
class ChordSweep {
public:
    explicit ChordSweep(const CentredChords& chords);

    [[nodiscard]] const Index3& halo() const { return halo_; }
    /// The blocks must differ. Their boxes are equal along x, and may lie anywhere along y and z.
    void apply(Device& device, bool dilates, const Block& input, const Block& output) const;
    [[nodiscard]] std::int64_t scratch_bytes() const { return round_up(4 * std::ssize(table_), 256); }

private:
    Index3 halo_;
    std::int64_t count_;
    std::vector<std::int32_t> table_;
};

}  // namespace voxwright
