#include "core/pipeline/runner.hpp"

#include <algorithm>

#include "core/stopwatch.hpp"

namespace voxwright {

namespace {

bool can_overwrite(const Plan& plan, const Header& input) {
    return plan.in_place && bytes_per_voxel(plan.output.type) == bytes_per_voxel(input.type);
}

}  // namespace

std::vector<Plan> plan_recipe(const Recipe& recipe, const Header& input) {
    std::vector<Plan> plans;
    for (const Invocation& invocation : recipe) {
        plans.push_back(invocation.plan(plans.empty() ? input : plans.back().output));
    }
    return plans;
}

std::int64_t memory_needed(const Device& device, const Header& input, const std::vector<Plan>& plans) {
    const auto bytes = [](const Header& header) { return round_up(block_bytes(header.type, header.grid.size), 256); };
    const Header* current = &input;
    std::int64_t most = bytes(input);
    for (const Plan& plan : plans) {
        const std::int64_t scratch = plan.scratch_bytes ? plan.scratch_bytes(device, current->grid.size) : 0;
        most = std::max(most, bytes(*current) + (can_overwrite(plan, *current) ? 0 : bytes(plan.output)) + scratch);
        current = &plan.output;
    }
    return most;
}

StepResult run_step(Device& device, const Plan& plan, DeviceVolume input) {
    const Stopwatch stopwatch;
    const Block source = std::move(input.block);
    Block output = can_overwrite(plan, input.header) && source.buffer.is_sole_owner()
                       ? Block{source.buffer, plan.output.type, source.box}
                       : allocate_block(device, plan.output.type, source.box);
    Run run{.device = device, .input = source, .output = output};
    plan.run(run);
    device.finish();
    return {{plan.output, std::move(output)}, std::move(run.findings), stopwatch.milliseconds()};
}

StepResult time_step(Device& device, const Plan& plan, DeviceVolume input, int repeats) {
    // The fresh copy waits on the host, so that timing takes no more device memory than a single run.
    const Volume fresh = download(device, input);
    StepResult result = run_step(device, plan, std::move(input));
    std::vector<double> times;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        result = {};
        DeviceVolume again = upload(device, fresh);
        device.finish();
        result = run_step(device, plan, std::move(again));
        times.push_back(result.milliseconds);
    }
    result.milliseconds = median(times);
    return result;
}

}  // namespace voxwright
