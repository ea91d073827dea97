#include "core/pipeline/executor.hpp"

#include <algorithm>
#include <set>

#include "core/stopwatch.hpp"

namespace voxwright {

std::optional<StepReport> report_of(const Stage& stage, const Reports& reports) {
    const auto own = reports.find(stage.step);
    if (own == reports.end()) return std::nullopt;
    StepReport report = own->second;
    for (const NodeRef& node : stage.nodes) {
        const auto found = reports.find(node);
        if (found == reports.end()) continue;
        for (const Warning& warning : found->second.warnings) {
            if (std::ranges::count(report.warnings, warning) == 0) report.warnings.emplace_back(warning);
        }
    }
    return report;
}

void Targets::add_inputs_of(const Stage& stage) {
    results.insert(results.end(), {stage.input.volume, stage.input.sample});
    for (const FurtherNodes& own : stage.step->further) results.insert(results.end(), {own.volume, own.sample});
}

Schedule::Schedule(const Targets& targets, const std::function<bool(const NodeRef&)>& is_there) {
    std::vector<NodeRef> waiting = targets.results;
    std::erase(waiting, nullptr);
    for (const NodeRef& node : waiting) ++uses[node];
    waiting.insert(waiting.end(), targets.reports.begin(), targets.reports.end());
    for (std::set<NodeRef> seen; !waiting.empty();) {
        const NodeRef node = waiting.back();
        waiting.pop_back();
        if (!seen.insert(node).second || (is_there && is_there(node))) continue;
        nodes.push_back(node);
        for (const NodeRef& operand : node->operands()) {
            ++uses[operand];
            waiting.push_back(operand);
        }
    }
    std::ranges::stable_sort(nodes, {}, &Node::order);
}

std::int64_t memory_needed(const Device& device, const Targets& targets) {
    Schedule schedule(targets);
    const auto bytes_of = [](const NodeRef& node) { return node->gives_volume ? device_bytes(node->header()) : 0; };
    std::int64_t held = 0;
    std::int64_t most = 0;
    for (const NodeRef& node : schedule.nodes) {
        std::int64_t added = node->gives_volume ? bytes_of(node) : node->plan.resources.whole_bytes;
        if (node->input && node->gives_volume) {
            const Header& input = node->input->header();
            added = memory_needed(device, input, node->plan, schedule.uses[node->input] > 1) - device_bytes(input);
        }
        most = std::max(most, held + added);
        for (const NodeRef& operand : node->operands()) held -= --schedule.uses[operand] == 0 ? bytes_of(operand) : 0;
        held += schedule.uses[node] > 0 ? bytes_of(node) : 0;
    }
    return most;
}

void Executor::run(const Targets& targets, const Progress& progress, const Hooks& hooks) {
    Targets left = targets;
    std::erase_if(left.reports, [&](const NodeRef& node) { return reports_.contains(node); });
    Schedule schedule(left, [&](const NodeRef& node) {
        return node->gives_volume ? volumes_.contains(node) : reports_.contains(node);
    });

    // The rest is too quick to be worth a share of the progress.
    const auto takes_long = [](const NodeRef& node) {
        return node->is_step || (!node->input && !node->key.source->is_resident());
    };
    const auto shares = static_cast<std::size_t>(std::ranges::count_if(schedule.nodes, takes_long));
    for (std::size_t done = 0; const NodeRef& node : schedule.nodes) {
        running_ = node;
        const Device::Watch watch(
            device_, takes_long(node) ? progress.share(done++, shares) : Progress{.should_stop = progress.should_stop});
        run_node(node, schedule, hooks);
        if (!caches_ && schedule.uses[node] == 0) volumes_.erase(node);
        if (hooks.after) hooks.after(node);
    }
    running_.reset();
}

std::optional<Plan> Executor::revised_plan(const Node& node, const Operands& operands) const {
    const bool is_as_planned = operands.input->header == node.input->header() &&
                               (!node.other || operands.other->header == node.other->header());
    if (is_as_planned && !node.object && !node.inspection) return std::nullopt;
    return node.planner(operands.input->header, {.other = node.other ? &operands.other->header : nullptr,
                                                 .object = node.object ? object(node.object) : Object(),
                                                 .unblended = node.inspection ? object(node.inspection) : Object()});
}

void Executor::run_node(const NodeRef& node, Schedule& schedule, const Hooks& hooks) {
    if (!node->input) {
        const Stopwatch stopwatch;
        const Held volume = storage_.read(*node->key.source, node->header());
        volumes_[node] = volume;
        reports_[node] = {stopwatch.milliseconds()};
        return;
    }
    const auto held_for = [&](const NodeRef& operand) { return operand ? volumes_.at(operand) : nullptr; };
    Operands operands{held_for(node->input), held_for(node->other), held_for(node->sample)};
    operands.further.reserve(node->further.size());
    for (const FurtherNodes& own : node->further)
        operands.further.push_back({held_for(own.volume), held_for(own.sample)});
    const std::optional<Plan> revised = revised_plan(*node, operands);
    const Plan& plan = revised ? *revised : node->plan;
    if (caches_) make_room(memory_needed(device_, operands.input->header, plan, true), schedule);
    if (hooks.before) hooks.before(node, plan, operands);
    for (const NodeRef& operand : node->operands()) {
        if (--schedule.uses[operand] == 0 && !caches_) volumes_.erase(operand);
    }

    if (!node->gives_volume) {
        StepReport report = storage_.inspect(plan, operands, node->is_step);
        reports_[node] = std::move(report);
        return;
    }
    try {
        const Held volume = storage_.run(plan, std::move(operands), node->is_step, reports_[node]);
        volumes_[node] = volume;
    } catch (...) {
        reports_.erase(node);
        throw;
    }
}

// The oldest results go first. A third of the memory is left to the textures.
void Executor::make_room(std::int64_t bytes, const Schedule& schedule) {
    std::vector<NodeRef> idle;
    for (const auto& [node, volume] : volumes_) {
        if (const auto uses = schedule.uses.find(node); uses == schedule.uses.end() || uses->second == 0)
            idle.push_back(node);
    }
    std::ranges::sort(idle, {}, &Node::order);
    for (const NodeRef& node : idle) {
        if (device_.memory().in_use + bytes > device_.memory().budget / 3 * 2) volumes_.erase(node);
    }
}

Slabs Executor::voxels(const NodeRef& node, const NodeRef& sample) const {
    Slabs volume = storage_.voxels_of(held(node));
    if (sample) volume.set_sample(storage_.voxels_of(held(sample)));
    return volume;
}

std::vector<Slabs> Executor::further_of(const Node& node) const {
    std::vector<Slabs> further;
    further.reserve(node.further.size());
    for (const FurtherNodes& own : node.further) further.push_back(voxels(own.volume, own.sample));
    return further;
}

void Executor::keep_only(const std::vector<NodeRef>& nodes) {
    const std::set kept(nodes.begin(), nodes.end());
    const auto is_dropped = [&](const auto& entry) { return !kept.contains(entry.first); };
    std::erase_if(volumes_, is_dropped);
    std::erase_if(reports_, is_dropped);
    running_.reset();
}

}  // namespace voxwright
