#include "core/pipeline/task.hpp"

#include "core/pipeline/chain.hpp"
#include "core/pipeline/stream.hpp"
#include "core/pipeline/volume_loading.hpp"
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
    std::optional<DeviceVolume> scan;
    if (task.scan) scan = {task.header_of_scan(), load_volume(device, *task.scan).block};
    Chain chain(device, std::move(input), task.wanted, std::move(scan));
    const Performance performance{.reading_milliseconds = stopwatch.milliseconds()};
    for (std::size_t i = 0; i < task.recipe.size(); ++i) {
        chain.keep_only_for(std::span(task.recipe).subspan(i));
        Invocation invocation = task.recipe[i];
        if (const auto learner = task.learners.find(i); learner != task.learners.end())
            invocation = learner->second({device, chain.input_of(invocation).volume});
        const Device::Watch watch(device, repeats > 0 ? Progress{} : progress.share(i + 1, stages));
        const StepReport report = chain.apply(invocation, repeats);
        if (task.on_report) task.on_report(i, report);
    }
    chain.keep_only_for({});

    const Link link = task.fills_outside_region ? chain.finish() : chain.current();
    const DeviceVolume& result = link.volume;
    if (task.use) {
        const std::optional<DeviceVolume>& companion = task.wanted.reference_image ? link.reference_image : link.scan;
        const Slabs intensities(device, companion.value_or(result));
        task.use({device, result}, companion && result.header.kind != Kind::intensity ? &intensities : nullptr);
    }
    // Names of classes come with what was learned.
    if (writer && !task.learners.empty()) {
        writer.reset();
        writer = create_volume(task.output, result.header);
    }
    task.reader->check_unchanged();
    if (writer) save_volume(device, result, *writer, progress.share(stages - 1, stages));
    return performance;
}

/// A driver may refuse what it has promised, and some buffers are larger than a plan tells.
void stream_until_it_fits(Device& device, const Task& task, Spread spread) {
    constexpr int most_halvings = 3;
    std::exception_ptr first_refusal;
    for (int halvings = 0; halvings <= most_halvings;) {
        const MemoryUse before = device.memory();
        spread.budget = (before.budget - before.in_use) >> halvings;
        spread.largest_buffer = device.memory().largest_buffer >> halvings;
        try {
            return stream(device, task, spread);
        } catch (const OutOfMemory&) {
            // The other ranks cannot start again with this one.
            if (spread.ranks->count() > 1) throw;
            if (halvings == 0) first_refusal = std::current_exception();
            if (device.memory().budget == before.budget) ++halvings;
            if (task.on_start) task.on_start();
        }
    }
    std::rethrow_exception(first_refusal);
}

}  // namespace

Header Task::header_of_scan() const {
    Header own = header;
    own.type = scan->header().type;
    own.kind = Kind::intensity;
    return own;
}

Performance perform(Device& device, const Task& task, const Spread& spread, int repeats) {
    device.restore_memory_budget();
    if (task.on_start) task.on_start();
    if (spread.ranks->count() == 1 && fits_at_once(device, task.header, task.recipe, task.wanted)) {
        try {
            return perform_at_once(device, task, spread.progress, repeats);
        } catch (const OutOfMemory&) {
            // Tables that grow with the labels show only as the work goes.
            if (task.on_start) task.on_start();
        }
    }
    stream_until_it_fits(device, task, spread);
    return {.is_in_slabs = true};
}

}  // namespace voxwright
