#include "app/cli/job.hpp"

#include "core/pipeline/runner.hpp"
#include "core/pipeline/transfer.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"

namespace voxwright::cli {

DeviceOptions device_options(const Options& options) {
    return {.memory_budget = options.memory};
}

Job::Job(const Options& options, std::unique_ptr<Device> device)
    : options_(options),
      device_(device ? std::move(device)
                     : std::make_unique<Device>(choose_devices(options.device).front(), device_options(options))),
      report_{{"device", device_->info().name}, {"peak_device_bytes", 0}, {"steps", Json::array()}} {
    if (!options.report.empty()) report_file_.emplace(options.report);
}

int Job::repeats() const {
    return options_.repeat.value_or(report_file_ ? 1 : 0);
}

DeviceVolume Job::load(const Input& input, const std::vector<Plan>& plans) {
    warn(options_, input.header.warnings);
    const MemoryUse memory = device_->memory();
    if (const std::int64_t needed = memory.in_use + memory_needed(*device_, input.header, plans);
        needed > memory.budget) {
        throw Error("The work on this volume of {} voxels needs {} of device memory, but only {} may be used.",
                    describe(input.header.grid.size), describe_bytes(needed), describe_bytes(memory.budget));
    }
    DeviceVolume volume = load_volume(*device_, *input.reader, ProgressLine(options_, "Reading").progress());
    volume.header = input.header;
    return volume;
}

DeviceVolume Job::apply(const Invocation& invocation, DeviceVolume volume) {
    const Plan plan = invocation.plan(volume.header);
    warn(options_, plan.warnings);
    const ProgressLine line(options_, invocation.step().title);
    const Device::Watch watch(*device_, repeats() > 0 ? Progress{} : line.progress());
    StepResult result = repeats() > 0 ? time_step(*device_, plan, std::move(volume), repeats())
                                      : run_step(*device_, plan, std::move(volume));
    Json& entry = report_["steps"].emplace_back(Json{{"step", invocation.step().name}, {"ms", result.milliseconds}});
    for (const auto& [name, value] : result.findings) entry[name] = json_number(value);
    return std::move(result.volume);
}

void Job::save(const DeviceVolume& volume, Writer& writer) {
    save_volume(*device_, volume, writer, ProgressLine(options_, "Writing").progress());
}

double Job::time(const std::function<void()>& work) const {
    if (repeats() > 0) work();
    std::vector<double> times(std::max(repeats(), 1));
    for (double& milliseconds : times) {
        const Stopwatch stopwatch;
        work();
        milliseconds = stopwatch.milliseconds();
    }
    return median(times);
}

void Job::finish() {
    if (!report_file_) return;
    report_["peak_device_bytes"] = device_->memory().peak;
    report_file_->write(json_text(report_));
    report_file_->commit();
}

}  // namespace voxwright::cli
