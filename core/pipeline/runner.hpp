#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

struct StepResult {
    DeviceVolume volume;
    Findings findings;
    /// Wall time until the queue had finished.
    double milliseconds = 0;
};

/// Plans every step in turn, so that a recipe is checked before any work starts.
std::vector<Plan> plan_recipe(const Recipe& recipe, const Header& input);

/// The most device memory that running `plans` in turn takes, where no earlier result is kept.
std::int64_t memory_needed(const Device& device, const Header& input, const std::vector<Plan>& plans);

/// Runs one step to its end. If the caller gives up its last handle to `input`, that buffer may become the result.
StepResult run_step(Device& device, const Plan& plan, DeviceVolume input);

/// Runs a step once to warm up and then `repeats` times, each on fresh input, and gives the median time.
StepResult time_step(Device& device, const Plan& plan, DeviceVolume input, int repeats);

}  // namespace voxwright
