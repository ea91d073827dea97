#pragma once

#include "core/pipeline/compile.hpp"
#include "core/pipeline/executor.hpp"

namespace voxwright {

/// A run of a graph from its sources to its end, in which nothing is cached.
struct Task {
    /// Every step of the graph runs, and its volume is written unless `output` is empty.
    static Task of(const Graph& graph, const Path& output = {});

    /// `use` gets these results.
    Targets targets;
    NodeRef written;
    Path output;
    /// Called before the output is complete, unless empty.
    std::function<void(const Executor& results)> use;
    Executor::Hooks hooks;
    /// Otherwise `perform` throws `OutOfMemory` where it would go on in slabs.
    bool allows_slabs = true;
};

struct TaskResult {
    Reports reports;
    bool is_in_slabs = false;
};

/// Does a task in one piece if that fits the device and there is just one rank, and else in slabs, which get thinner if
/// memory is refused. The result is the same. With `repeats`, steps in one piece are timed as by `median_report`. It
/// fails, and writes nothing, if a source changes meanwhile.
TaskResult perform(Device& device, const Task& task, const Spread& spread, int repeats = 0);

/// Does it in slabs. Too little memory or disk shows before any work. Of `spread` it fills in the grain and the passes,
/// and a budget of 0 stands for all that the device has left.
Reports stream(Device& device, const Task& task, Spread spread);

}  // namespace voxwright
