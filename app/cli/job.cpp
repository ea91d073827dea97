#include "app/cli/job.hpp"

#include "app/document/catalogue.hpp"
#include "classify/steps.hpp"
#include "core/pipeline/recipe_file.hpp"
#include "core/pipeline/step_text.hpp"
#include "core/pipeline/transfer.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"

namespace voxwright::cli {

DeviceOptions device_options(const Options& options) {
    return {.memory_budget = options.memory};
}

Recipe recipe_of(const Options& options) {
    if (options.recipe.empty()) return parse_steps(all_steps(), options.steps);
    if (!options.steps.empty()) throw UsageError("Give either steps or --recipe, not both.");
    return enabled_steps(read_recipe(all_steps(), options.recipe));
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

DeviceVolume Job::load(const Input& input, const Recipe& recipe) {
    warn(options_, input.header.warnings);
    const MemoryUse memory = device_->memory();
    if (const std::int64_t needed = memory.in_use + memory_needed(*device_, input.header, with_stand_in_models(recipe));
        needed > memory.budget) {
        throw Error("The work on this volume of {} voxels needs {} of device memory, but only {} may be used.",
                    describe(input.header.grid.size), describe_bytes(needed), describe_bytes(memory.budget));
    }
    DeviceVolume volume = load_volume(*device_, *input.reader, ProgressLine(options_, "Reading").progress());
    volume.header = input.header;
    return volume;
}

Link Job::run(const Input& input, const Recipe& recipe, const Painted& painted, bool keeps_backdrop) {
    Chain chain(load(input, recipe), keeps_backdrop);
    for (std::size_t i = 0; i < recipe.size(); ++i) {
        chain.keep_only_for(std::span(recipe).subspan(i));
        Invocation invocation = recipe[i];
        if (learns_from_strokes(invocation)) {
            const DeviceVolume& volume = chain.input_of(invocation).volume;
            const double milliseconds =
                time([&] { invocation = trained_step(recipe[i], *device_, volume, painted, options_.training); });
            report_["steps"].push_back({{"step", "train"}, {"ms", milliseconds}});
        }
        StepReport result;
        {
            const ProgressLine line(options_, invocation.step().title);
            const Device::Watch watch(*device_, repeats() > 0 ? Progress{} : line.progress());
            result = chain.apply(*device_, invocation, repeats());
        }
        warn(options_, result.warnings);
        Json& entry =
            report_["steps"].emplace_back(Json{{"step", invocation.step().name}, {"ms", result.milliseconds}});
        for (const auto& [name, value] : result.findings) entry[name] = json_number(value);
    }
    return chain.current();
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
