#pragma once

#include "classify/model/stumps.hpp"
#include "core/compute/block.hpp"

namespace voxwright {

/// A stump model packed into the table that stumps.cl reads. Votes are integers, so their sum is the same on every
/// device.
class StumpVotes {
public:
    explicit StumpVotes(const StumpModel& model);

    [[nodiscard]] std::int64_t bytes() const { return 4 * std::ssize(table_); }
    /// Writes the uint8 class of every voxel and, if `logits` is given, a float32 block of logits for each class.
    void predict(Device& device, const Block& input, const Block& labels, const Buffer* logits = nullptr) const;

private:
    std::int32_t classes_;
    float logit_per_vote_ = 0;
    std::vector<std::int32_t> table_;
};

}  // namespace voxwright
