#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "classify/features/feature_set.hpp"
#include "core/compute/slabs.hpp"

namespace voxwright {

/// A further volume, over the same box as a block of the scan.
struct FurtherBlock {
    Block values;
    /// As `Sweep::further` describes it.
    std::optional<Block> sample;
    /// Values are multiplied by it.
    float gain = 1;
};

/// The further volumes of one scan, ready to be visited along with it.
class FurtherSlabs {
public:
    /// Finds the gains. Throws unless there is a volume for each of the feature set's.
    FurtherSlabs(std::span<const Slabs> volumes, const FeatureSet& features);

    /// The volumes and their samples, for `Slabs::visit_with`.
    [[nodiscard]] std::span<const Slabs> parts() const { return parts_; }
    /// From a block of each of those.
    [[nodiscard]] std::vector<FurtherBlock> blocks_of(std::span<const Block> parts) const;
    /// For volumes that lie on the device.
    [[nodiscard]] std::vector<FurtherBlock> whole() const;
    [[nodiscard]] const std::vector<double>& gains() const { return gains_; }
    /// The device memory that their slabs and features add, for each voxel.
    [[nodiscard]] std::int64_t bytes_per_voxel() const;

private:
    std::vector<Slabs> parts_;
    std::vector<bool> has_sample_;
    std::vector<double> gains_;
};

std::vector<Slabs> as_slabs(Device& device, std::span<const DeviceVolume> volumes);

/// The distinct names under which a model records the volumes that a step names. Files lose their folders, which may be
/// named after a patient.
std::vector<std::string> names_to_record(std::span<const std::string> given);

}  // namespace voxwright
