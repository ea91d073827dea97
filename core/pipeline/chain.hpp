#pragma once

#include "core/pipeline/runner.hpp"

namespace voxwright {

/// Plans every step in turn, so that a recipe is checked before any work starts. Gives the result's header.
Header plan_recipe(const Recipe& recipe, const Header& input);

/// The most device memory that a `Chain` without backdrops takes for a recipe.
std::int64_t memory_needed(const Device& device, const Header& input, const Recipe& recipe);

/// Whether such a chain is worth trying. Tables that grow with the labels may still not fit.
bool fits_at_once(const Device& device, const Header& input, const Recipe& recipe);

/// A result, and the last intensities before it, over which labels are drawn.
struct Link {
    DeviceVolume volume;
    std::optional<DeviceVolume> backdrop;
};

/// Runs steps one after another, and keeps the results that they name. A copy shares all buffers.
class Chain {
public:
    Chain(DeviceVolume input, bool keeps_backdrops);

    [[nodiscard]] const Link& current() const { return current_; }
    /// The last result, or the one that `from` names.
    [[nodiscard]] const Link& input_of(const Invocation& invocation) const;

    /// With `repeats`, it is timed as by `time_step`. After a failure the chain is of no further use.
    StepReport apply(Device& device, const Invocation& invocation, int repeats = 0, const Survey* survey = nullptr);
    /// Lets go of the kept results that none of these steps needs, so that their buffers can be reused.
    void keep_only_for(std::span<const Invocation> remaining);

private:
    bool keeps_backdrops_;
    Link current_;
    std::map<std::string, Link> kept_;
};

}  // namespace voxwright
