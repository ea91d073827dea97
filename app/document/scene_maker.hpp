#pragma once

#include "core/pipeline/chain.hpp"
#include "render/interop/staging.hpp"

namespace voxwright {

/// Turns results into scenes on the worker's thread, and remembers those in use, so that what has not changed is not
/// sent to a texture again.
class SceneMaker {
public:
    SceneMaker(Device& device, const Staging& staging) : device_(device), staging_(staging) {}

    [[nodiscard]] const Staging& staging() const { return staging_; }
    Scene scene_of(const Link& link, const HiddenLabels& hidden_classes);
    /// Forgets what `scene_of` has not been asked for since the last call.
    void forget_unused();

    /// Runs a step for just the three slices through a voxel of the original. It gives none if the step needs the whole
    /// volume, or if its reach is so wide that little would be gained.
    std::optional<std::array<Scene, 3>> early_slices(const Plan& plan, const Link& input, const Index3& cursor,
                                                     const HiddenLabels& hidden_classes);

private:
    struct Staged {
        Buffer source;
        Scene part;
        bool is_used = true;
    };

    Scene part_of(const DeviceVolume& volume, const HiddenLabels& hidden_classes);
    Scene remembered_part_of(const DeviceVolume& volume, const HiddenLabels& hidden_classes);
    DeviceVolume slice_of(const DeviceVolume& volume, int axis, std::int64_t index);

    Device& device_;
    Staging staging_;
    std::vector<Staged> staged_;
};

}  // namespace voxwright
