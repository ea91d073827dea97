#pragma once

#include "classify/model.hpp"
#include "core/compute/block.hpp"

namespace voxwright {

/// A model as the one table that classify.cl reads. Its votes are integers, so their sum is the same on every device.
class PackedModel {
public:
    explicit PackedModel(const Model& model);

    [[nodiscard]] std::int64_t bytes() const { return 4 * std::ssize(table_); }
    /// Writes the uint8 class of every voxel.
    void predict(Device& device, const Block& input, const Block& labels) const;

private:
    std::int32_t classes_;
    std::vector<std::int32_t> table_;
};

}  // namespace voxwright
