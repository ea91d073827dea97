#include "core/pipeline/runner.hpp"

#include <algorithm>

#include "core/compute/region_rows.hpp"
#include "core/pipeline/region.hpp"
#include "core/stopwatch.hpp"

namespace voxwright {

namespace {

bool can_overwrite(const Plan& plan, const Header& input) {
    return plan.in_place && bytes_per_voxel(plan.output.type) == bytes_per_voxel(input.type);
}

}  // namespace

std::int64_t memory_needed(const Device& device, const Header& input, const Plan& plan, bool keeps_input) {
    const std::int64_t scratch = (plan.scratch_bytes ? plan.scratch_bytes(device, input.grid.size) : 0) +
                                 (plan.output.region ? RegionRows::bytes(plan.output.grid.size) : 0);
    return device_bytes(input) + (can_overwrite(plan, input) && !keeps_input ? 0 : device_bytes(plan.output)) + scratch;
}

StepResult run_step(Device& device, const Plan& plan, DeviceVolume input, const Block* other) {
    device.progress().check();
    const Stopwatch stopwatch;
    const double compiled_before = device.compile_milliseconds();
    const Block source = std::move(input.block);
    const Box box = plan.reach ? source.box : Box{.size = plan.output.grid.size};
    Block output = can_overwrite(plan, input.header) && source.buffer.is_sole_owner()
                       ? Block{source.buffer, plan.output.type, box}
                       : allocate_block(device, plan.output.type, box);
    Header header = plan.output;
    Run run{.device = device,
            .input = source,
            .output = output,
            .header = header,
            .other = other,
            .warnings = plan.warnings};
    plan.run(run);
    // Masks and labels hold nothing outside the region, whichever step made them.
    if (plan.output.region && plan.output.kind != Kind::intensity)
        fill_outside_region(device, plan.output, output, output, 0);
    device.finish();
    const double compiling = device.compile_milliseconds() - compiled_before;
    return {{std::move(header), std::move(output)},
            {stopwatch.milliseconds() - compiling, std::move(run.findings), std::move(run.warnings)}};
}

StepResult time_step(Device& device, const Plan& plan, DeviceVolume input, int repeats, const Block* other) {
    // The fresh copy waits on the host, so that timing takes no more device memory than a single run.
    const Volume fresh = download(device, input);
    StepResult result = run_step(device, plan, std::move(input), other);
    std::vector<double> times;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        result = {};
        DeviceVolume again = upload(device, fresh);
        device.finish();
        result = run_step(device, plan, std::move(again), other);
        times.push_back(result.report.milliseconds);
    }
    result.report.milliseconds = median(times);
    return result;
}

}  // namespace voxwright
