#include "core/pipeline/task.hpp"

#include "core/pipeline/chain.hpp"
#include "core/pipeline/stream.hpp"
#include "core/pipeline/transfer.hpp"
#include "core/stopwatch.hpp"

namespace voxwright {

namespace {

Performance perform_at_once(Device& device, const Task& task, const Progress& progress, int repeats) {
    const std::size_t stages = task.recipe.size() + 2;
    // A file that cannot be written fails before any work.
    auto writer = task.output.empty() ? nullptr : create_volume(task.output, plan_recipe(task.recipe, task.header));

    const Stopwatch stopwatch;
    DeviceVolume input = load_volume(device, *task.reader, progress.share(0, stages));
    input.header = task.header;
    Chain chain(std::move(input), task.wants_backdrop);
    const Performance performance{.reading_milliseconds = stopwatch.milliseconds()};
    for (std::size_t i = 0; i < task.recipe.size(); ++i) {
        chain.keep_only_for(std::span(task.recipe).subspan(i));
        Invocation invocation = task.recipe[i];
        if (const auto learner = task.learners.find(i); learner != task.learners.end())
            invocation = learner->second({device, chain.input_of(invocation).volume});
        const Device::Watch watch(device, repeats > 0 ? Progress{} : progress.share(i + 1, stages));
        const StepReport report = chain.apply(device, invocation, repeats);
        if (task.on_report) task.on_report(i, report);
    }
    chain.keep_only_for({});

    const auto& [result, backdrop] = chain.current();
    if (task.use) {
        const Slabs intensities(device, backdrop.value_or(result));
        task.use({device, result}, backdrop && result.header.kind != Kind::intensity ? &intensities : nullptr);
    }
    // Names of classes come with what was learned.
    if (writer && !task.learners.empty()) {
        writer.reset();
        writer = create_volume(task.output, result.header);
    }
    if (writer) save_volume(device, result, *writer, progress.share(stages - 1, stages));
    return performance;
}

}  // namespace

Performance perform(Device& device, const Task& task, const Spread& spread, int repeats) {
    if (task.on_start) task.on_start();
    if (spread.ranks->count() == 1 && fits_at_once(device, task.header, task.recipe)) {
        try {
            return perform_at_once(device, task, spread.progress, repeats);
        } catch (const OutOfMemory&) {
            // Backdrops, and tables that grow with the labels, show only as the work goes.
            if (task.on_start) task.on_start();
        }
    }
    stream(device, task, spread);
    return {.is_in_slabs = true};
}

}  // namespace voxwright
