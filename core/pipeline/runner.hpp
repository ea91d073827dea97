#pragma once

#include "core/pipeline/step.hpp"
#include "core/warning.hpp"

namespace voxwright {

struct StepReport {
    /// Wall time until the queue had finished, less any time spent building programs.
    double milliseconds = 0;
    Findings findings;
    Warnings warnings;
    /// The result of a step that gives no volume.
    Object result;
};

struct StepResult {
    DeviceVolume volume;
    StepReport report;
};

/// The device memory that one step takes, with its input. `keeps_input` tells that it may not be overwritten.
std::int64_t memory_needed(const Device& device, const Header& input, const Plan& plan, bool keeps_input = false);

/// Runs one step to its end. If the caller gives up its last handle to `input`, that buffer may become the result.
StepResult run_step(Device& device, const Plan& plan, DeviceVolume input, const Block* other = nullptr,
                    const GlobalStatistics* global_statistics = nullptr, std::span<const Slabs> further = {});

/// Throws `OutOfMemory` if a step that cannot work in slabs does not fit.
void check_room_for_whole(const Plan& plan, const Header& input, std::int64_t free_bytes);

/// Runs a global step on volumes that are cut alike.
StepReport sweep_step(const Plan& plan, const Slabs& input, Slabs& output, const Slabs* other,
                      std::span<const Slabs> further = {});

/// Runs `work` once to warm up and then `repeats` times, and gives the report with the median time.
StepReport median_report(int repeats, const std::function<StepReport()>& work);

/// Runs a step once to warm up and then `repeats` times, each on fresh input, and gives the median time.
StepResult time_step(Device& device, const Plan& plan, DeviceVolume input, int repeats, const Block* other = nullptr,
                     std::span<const Slabs> further = {});

}  // namespace voxwright
