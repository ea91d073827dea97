#include "core/pipeline/task.hpp"

#include <algorithm>

#include "core/io/formats.hpp"
#include "core/pipeline/slab_storage.hpp"
#include "core/pipeline/volume_loading.hpp"
#include "core/scratch_file.hpp"

namespace voxwright {
namespace {

Targets targets_of(const Task& task) {
    Targets targets = task.targets;
    if (!task.output.empty()) targets.results.push_back(task.written);
    return targets;
}

void check_sources(const Task& task) {
    const auto check = [](const SourceRef& source) {
        if (source && source->reader) source->reader->check_unchanged();
    };
    for (const NodeRef& node : Schedule(targets_of(task)).nodes) {
        check(node->key.source);
        const std::optional<Invocation>& invocation = node->key.invocation;
        if (!invocation) continue;
        for (const Parameter& parameter : invocation->step().parameters)
            check(invocation->object<VolumeSource>(parameter.name));
    }
}

/// Whether whole volumes are worth trying. Tables that grow with the labels may still not fit.
bool fits_at_once(const Device& device, const Targets& targets) {
    const MemoryUse memory = device.memory();
    const auto fits_a_buffer = [&](const NodeRef& node) {
        return is_countable(node->header().grid.size) && device_bytes(node->header()) <= memory.largest_buffer;
    };
    return std::ranges::all_of(Schedule(targets).nodes, fits_a_buffer) &&
           memory.in_use + memory_needed(device, targets) <= memory.budget;
}

/// It is created before any work, so that a file which cannot be written fails at once.
class Output {
public:
    Output(const Task& task, Ranks& ranks) : task_(task), ranks_(ranks) {
        if (!task.output.empty()) create(task.written->header());
    }

    /// Null on a rank that leaves the writing to the first. The names of classes and the dropped particles are known
    /// only now.
    Writer* writer_for(const Header& header) {
        const Header& planned = task_.written->header();
        if (header.names != planned.names || header.dropped != planned.dropped) create(header);
        return writer_.get();
    }

private:
    void create(const Header& header) {
        writer_.reset();
        if (ranks_.own() == 0 || takes_many_writers(task_.output))
            writer_ = create_volume(task_.output, header, ranks_);
    }

    const Task& task_;
    Ranks& ranks_;
    std::unique_ptr<Writer> writer_;
};

Reports perform_at_once(Device& device, const Task& task, const Progress& progress, int repeats) {
    Output output(task, Ranks::alone());
    const double computing = task.output.empty() ? 1 : 1 - 1 / (2 + static_cast<double>(task.targets.reports.size()));
    DeviceStorage storage(device, repeats);
    Executor executor(device, storage);
    executor.run(targets_of(task), repeats > 0 ? Progress{} : progress.part(0, computing), task.hooks);
    check_sources(task);
    if (task.use) task.use(executor);
    if (!task.output.empty()) {
        const Slabs result = executor.voxels(task.written);
        save_volume(device, {result.header, result.whole()}, *output.writer_for(result.header),
                    progress.part(computing, 1));
    }
    return executor.reports();
}

/// A driver may refuse what it has promised, and some buffers are larger than a plan tells.
Reports stream_until_it_fits(Device& device, const Task& task, Spread spread) {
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
        }
    }
    std::rethrow_exception(first_refusal);
}

}  // namespace

Task Task::of(const Graph& graph, const Path& output) {
    Task task{.written = graph.result().shown, .output = output};
    for (const Stage& stage : graph.stages()) task.targets.reports.push_back(stage.step);
    return task;
}

Reports stream(Device& device, const Task& task, Spread spread) {
    Ranks& ranks = *spread.ranks;
    const bool writes = !task.output.empty();
    // All ranks must cut the recipe into the same passes.
    if (const auto styles = ranks.share(std::vector{device.style()});
        std::ranges::count(styles, styles.front()) != ranks.count())
        throw Error("Some ranks have a GPU and some have none; give --device cpu, or use only machines with a GPU.");
    const MemoryUse memory = device.memory();
    const auto least_of_all = [&](std::int64_t own) { return std::ranges::min(ranks.share(std::vector{own})); };
    spread.budget = least_of_all(spread.budget > 0 ? spread.budget : memory.budget - memory.in_use);
    spread.largest_buffer = least_of_all(std::min(spread.largest_buffer, device.memory().largest_buffer));
    spread.grain = writes && takes_many_writers(task.output) ? slices_per_writer : 1;
    const auto shared = std::make_shared<Spread>(std::move(spread));
    const bool has_one_writer = writes && ranks.count() > 1 && !takes_many_writers(task.output);
    const auto compute = [&](Executor& executor, SlabStorage& storage, const Executor::Hooks& hooks) {
        executor.run(targets_of(task), {.should_stop = shared->progress.should_stop}, hooks);
        for (const NodeRef& node : task.targets.results) {
            if (node && node->gives_volume) storage.voxels_of(executor.held(node));
        }
    };

    std::optional<Output> output;
    {
        SlabStorage storage(device, shared, true);
        Executor dry_run(device, storage);
        compute(dry_run, storage, {});
        if (writes) storage.write(dry_run.held(task.written), nullptr, has_one_writer);
        output.emplace(task, ranks);
        check_room(shared->scratch_folder, storage.most_disk() / shared->scratch_disks, "temporary files");
        shared->passes_expected = std::max(storage.passes(), 1);
    }
    ranks.meet();

    SlabStorage storage(device, shared, false);
    Executor executor(device, storage);
    compute(executor, storage, task.hooks);
    Writer* writer = writes ? output->writer_for(executor.held(task.written).header) : nullptr;
    if (writes) storage.write(executor.held(task.written), writer, has_one_writer);
    check_sources(task);
    if (task.use) task.use(executor);
    ranks.meet();
    if (writer != nullptr) {
        writer->progress = {.should_stop = shared->progress.should_stop};
        writer->finish();
    }
    return executor.reports();
}

TaskResult perform(Device& device, const Task& task, const Spread& spread, int repeats) {
    device.restore_memory_budget();
    if (spread.ranks->count() == 1 && fits_at_once(device, targets_of(task))) {
        try {
            return {perform_at_once(device, task, spread.progress, repeats)};
        } catch (const OutOfMemory&) {
            // Tables that grow with the labels show only as the work goes.
        }
    }
    if (!task.allows_slabs) throw OutOfMemory("The work does not fit the device in one piece.");
    return {stream_until_it_fits(device, task, spread), true};
}

}  // namespace voxwright
