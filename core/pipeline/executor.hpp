#pragma once

#include "core/pipeline/graph.hpp"
#include "core/pipeline/storage.hpp"

namespace voxwright {

/// What to compute.
struct Targets {
    /// Their results are there afterwards. Null entries are passed over.
    std::vector<NodeRef> results;
    /// Only their reports are.
    std::vector<NodeRef> reports;

    /// Adds the input of a stage and its further inputs, with their samples.
    void add_inputs_of(const Stage& stage);
};

using Reports = std::map<NodeRef, StepReport>;

/// The report of a stage's step, with the warnings of all that serves it. None if the step has not run.
std::optional<StepReport> report_of(const Stage& stage, const Reports& reports);

/// The nodes that must run for some targets, in order, and how often each result is still needed.
struct Schedule {
    std::vector<NodeRef> nodes;
    std::map<NodeRef, int> uses;

    /// `is_there` tells which results need no work.
    explicit Schedule(const Targets& targets, const std::function<bool(const NodeRef&)>& is_there = nullptr);
};

/// The most device memory that whole volumes take for these targets, beside tables that grow with the labels.
std::int64_t memory_needed(const Device& device, const Targets& targets);

/// Runs the nodes of graphs. Its `Storage` decides whether that is on whole volumes, in slabs or over ranks.
class Executor {
public:
    /// Each may be empty.
    struct Hooks {
        /// Called before each node that runs a plan. It may set the operands' global statistics.
        std::function<void(const NodeRef& node, const Plan& plan, Operands& operands)> before;
        std::function<void(const NodeRef& node)> after;
    };

    /// If it `caches`, results stay for later runs while the device has room. Otherwise each goes after its last use,
    /// so that the next step may overwrite it.
    Executor(Device& device, Storage& storage, bool caches = false)
        : device_(device), storage_(storage), caches_(caches) {}

    /// After a failure, what was finished is still there.
    void run(const Targets& targets, const Progress& progress = {}, const Hooks& hooks = {});

    [[nodiscard]] bool holds(const NodeRef& node) const { return volumes_.contains(node); }
    /// These three are for results that are there. The sample may be null.
    [[nodiscard]] HeldVolume& held(const NodeRef& node) const { return *volumes_.at(node); }
    [[nodiscard]] Slabs voxels(const NodeRef& node, const NodeRef& sample = nullptr) const;
    /// The further inputs of a node, if they are there.
    [[nodiscard]] std::vector<Slabs> further_of(const Node& node) const;
    [[nodiscard]] const Object& object(const NodeRef& node) const { return reports_.at(node).result; }

    [[nodiscard]] const Reports& reports() const { return reports_; }
    /// The node at which the last run failed; null if it did not.
    [[nodiscard]] const NodeRef& failed() const { return running_; }
    /// Forgets all other nodes.
    void keep_only(const std::vector<NodeRef>& nodes);

private:
    void run_node(const NodeRef& node, Schedule& schedule, const Hooks& hooks);
    [[nodiscard]] std::optional<Plan> revised_plan(const Node& node, const Operands& operands) const;
    void make_room(std::int64_t bytes, const Schedule& schedule);

    Device& device_;
    Storage& storage_;
    bool caches_;
    Reports reports_;
    std::map<NodeRef, Held> volumes_;
    NodeRef running_;
};

}  // namespace voxwright
