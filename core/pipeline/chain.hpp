#pragma once

#include "core/pipeline/dry_run.hpp"
#include "core/pipeline/runner.hpp"

namespace voxwright {

/// A result with its `Companions`. Each knows its sample.
struct Link {
    DeviceVolume volume;
    std::optional<DeviceVolume> reference_image;
    std::optional<DeviceVolume> scan;
};

/// Runs steps one after another on the device, and keeps the results that they name. A copy shares all buffers.
class Chain {
public:
    /// `scan` takes the input's place as the intensities that are measured.
    Chain(Device& device, DeviceVolume input, Companions wanted = {}, std::optional<DeviceVolume> scan = {});

    [[nodiscard]] Link current() const;
    /// The last result, or the one that `from` names.
    [[nodiscard]] Link input_of(const Invocation& invocation) const;

    /// With `repeats`, it is timed as by `time_step`. After a failure the chain is of no further use.
    StepReport apply(const Invocation& invocation, int repeats = 0,
                     const GlobalStatistics* global_statistics = nullptr);
    /// Lets go of the kept results that none of these steps needs, so that their buffers can be reused.
    void keep_only_for(std::span<const Invocation> remaining) { state_.keep_only_for(remaining); }
    /// Ends the chain, and gives its result as it is to be shown, written or measured: filled outside its region.
    Link finish();

private:
    Device* device_;
    RecipeState<DeviceVolume> state_;
};

}  // namespace voxwright
