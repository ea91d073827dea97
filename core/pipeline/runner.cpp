#include "core/pipeline/runner.hpp"

#include <algorithm>
#include <utility>

#include "core/stopwatch.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

bool can_overwrite(const Plan& plan, const Header& input) {
    return plan.in_place && bytes_per_voxel(plan.output.type) == bytes_per_voxel(input.type);
}

/// Tells the time until the queue has finished, less that spent building programs.
class WorkClock {
public:
    explicit WorkClock(Device& device) : device_(device), compiled_before_(device.compile_milliseconds()) {}

    [[nodiscard]] double milliseconds() const {
        device_.finish();
        return stopwatch_.milliseconds() - (device_.compile_milliseconds() - compiled_before_);
    }

private:
    Device& device_;
    double compiled_before_;
    Stopwatch stopwatch_;
};

}  // namespace

std::int64_t memory_needed(const Device& device, const Header& input, const Plan& plan, bool keeps_input) {
    const std::int64_t scratch = plan.scratch_bytes ? plan.scratch_bytes(device, input.grid.size) : 0;
    return device_bytes(input) + (can_overwrite(plan, input) && !keeps_input ? 0 : device_bytes(plan.output)) + scratch;
}

void check_room_for_whole(const Plan& plan, const Header& input, std::int64_t free_bytes) {
    if (plan.resources.whole_bytes <= std::max<std::int64_t>(free_bytes, 0)) return;
    throw OutOfMemory(
        "A step needs the whole volume of {} voxels on the device. That takes {}, but only {} may be used; crop or "
        "resample the volume.",
        describe(input.grid.size), describe_bytes(plan.resources.whole_bytes), describe_bytes(free_bytes));
}

StepReport sweep_step(const Plan& plan, const Slabs& input, Slabs& output, const Slabs* other,
                      std::span<const Slabs> further) {
    Device& device = input.device();
    check_room_for_whole(plan, input.header, device.memory().budget - device.memory().in_use);
    const WorkClock clock(device);
    if (const auto sample = input.sample(); sample && output.size() == input.size()) output.set_sample(*sample);
    Sweep sweep{.device = device, .input = input, .output = output, .other = other, .further = further};
    plan.sweep(sweep);
    if (!output.is_whole() && !sweep.result) output.store().finish_writing();

    sweep.warnings.insert(sweep.warnings.begin(), plan.warnings.begin(), plan.warnings.end());
    const double milliseconds = clock.milliseconds();
    return {sweep.milliseconds.value_or(milliseconds), std::move(sweep.findings), std::move(sweep.warnings),
            sweep.result};
}

StepResult run_step(Device& device, const Plan& plan, DeviceVolume input, const Block* other,
                    const GlobalStatistics* global_statistics, std::span<const Slabs> further) {
    device.progress().check();
    const WorkClock clock(device);
    if (plan.sweep && !(is_countable(input.block.size()) && is_countable(plan.output.grid.size)))
        throw OutOfMemory("The volume has too many voxels to be worked on in one piece.");
    const Box box = plan.halo ? input.block.box : Box{.size = plan.output.grid.size};
    const bool stays_apart = plan.is_faster_apart && device.style() == KernelStyle::gpu;
    const Block output = can_overwrite(plan, input.header) && input.block.buffer.is_sole_owner() && !stays_apart
                             ? Block{input.block.buffer, plan.output.type, box}
                             : allocate_block(device, plan.output.type, box);
    if (!plan.sweep) {
        Run run{device, input.block, output, other};
        plan.run(run);

        return {{plan.output, output}, {clock.milliseconds(), plan.findings, plan.warnings}};
    }
    Slabs source(device, std::move(input));
    source.global_statistics = global_statistics;
    Slabs result(device, {plan.output, output});
    const Slabs second = other != nullptr ? Slabs(device, {{.type = other->type}, *other}) : source;
    StepReport report = sweep_step(plan, source, result, &second, further);
    report.milliseconds = clock.milliseconds();
    return {{result.header, output}, std::move(report)};
}

StepReport median_report(int repeats, const std::function<StepReport()>& work) {
    StepReport first = work();
    if (repeats == 0) return first;
    std::vector<StepReport> reports(repeats);
    std::vector<double> times;
    for (StepReport& report : reports) {
        report = work();
        report.result = first.result;
        times.push_back(report.milliseconds);
    }
    std::ranges::sort(reports, {}, &StepReport::milliseconds);
    reports[repeats / 2].milliseconds = median(times);
    return reports[repeats / 2];
}

StepResult time_step(Device& device, const Plan& plan, DeviceVolume input, int repeats, const Block* other,
                     std::span<const Slabs> further) {
    StepResult result;
    // An input that others hold is never overwritten.
    if (!input.block.buffer.is_sole_owner()) {
        result.report = median_report(repeats, [&] {
            result = {};
            result = run_step(device, plan, input, other, nullptr, further);
            return result.report;
        });
        return result;
    }
    // The fresh copy waits on the host, so that timing takes no more device memory than a single run.
    const Volume fresh = download(device, input);
    const std::optional<Block> sample = input.sample;
    result.report = median_report(repeats, [&, first = std::optional(std::move(input))]() mutable {
        result = {};
        DeviceVolume own = first ? *std::exchange(first, std::nullopt) : upload(device, fresh);
        own.sample = sample;
        device.finish();
        result = run_step(device, plan, std::move(own), other, nullptr, further);
        return result.report;
    });
    return result;
}

}  // namespace voxwright
