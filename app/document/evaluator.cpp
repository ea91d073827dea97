#include "app/document/evaluator.hpp"

#include <algorithm>

#include "classify/steps.hpp"
#include "core/stopwatch.hpp"

namespace voxwright {

namespace {

constexpr double quick_milliseconds = 40;

Strokes strokes_used_by(const StackEntry& entry, const Work& work) {
    return learns_from_strokes(entry.invocation) ? work.strokes : Strokes();
}

}  // namespace

Outcome Evaluator::evaluate(const Request& request, const Progress& progress) {
    const std::int64_t downloaded_before = device_.downloaded_bytes();
    Outcome outcome;
    const Reached reached = run_stack(request, progress.part(0, 0.8), outcome.steps);
    // Progress that starts again for each launcher would only flicker, so from here on the device just checks.
    const Device::Watch watch(device_, {.should_stop = progress.should_stop});
    const Link& result = reached.chain.current();
    if (request.particles && result.volume.header.kind == Kind::labels) {
        outcome.particles = particles_.particles_of(result, *request.particles);
        if (result.backdrop) outcome.scene = scenes_.scene_of({*result.backdrop, result.backdrop}, {});
        outcome.scene.labels = outcome.particles->labels;
    } else {
        particles_.forget();
        outcome.scene = scenes_.scene_of(result, request.hidden_classes);
    }
    if (request.compares && reached.input) outcome.before = scenes_.scene_of(*reached.input, request.hidden_classes);
    scenes_.forget_unused();
    outcome.downloaded_bytes = device_.downloaded_bytes() - downloaded_before;
    return outcome;
}

DeviceVolume Evaluator::result(const Request& request, const Progress& progress) {
    std::vector<StepStatus> statuses;
    const Reached reached = run_stack(request, progress, statuses);
    if (!statuses.empty() && statuses.back().failed) throw Error("{}", statuses.back().notes.back());
    return reached.chain.current().volume;
}

std::vector<RecipeEntry> Evaluator::recipe(Request request, const Progress& progress) {
    std::vector<RecipeEntry> entries;
    for (const StackEntry& entry : request.work.stack) {
        entries.push_back({entry.invocation, entry.enabled});
        if (!entry.enabled || !learns_from_strokes(entry.invocation)) continue;
        request.work.shown = entries.size();
        result(request, progress);
        entries.back().invocation = std::ranges::find(stages_, entry, &Stage::entry)->trained;
    }
    return entries;
}

void Evaluator::forget() {
    original_.reset();
    stages_.clear();
    is_quick_.clear();
    particles_.forget();
    scenes_.forget_unused();
}

std::size_t Evaluator::reusable(const std::vector<StackEntry>& entries, const Work& work) const {
    std::size_t count = 0;
    for (std::size_t i = 0; i < std::min(entries.size(), stages_.size()); ++i) {
        const Stage& stage = stages_[i];
        if (stage.entry != entries[i] || stage.strokes != strokes_used_by(entries[i], work)) break;
        // The last step's input is wanted as well.
        if (stage.chain && (i + 1 < entries.size() || count == i)) count = i + 1;
    }
    return count;
}

Evaluator::Reached Evaluator::run_stack(const Request& request, const Progress& progress,
                                        std::vector<StepStatus>& statuses) {
    if (request.original != original_) forget();
    original_ = request.original;
    const Work& work = request.work;
    std::vector<StackEntry> entries;
    std::copy_if(work.stack.begin(), work.stack.begin() + static_cast<std::ptrdiff_t>(work.shown),
                 std::back_inserter(entries), [](const StackEntry& entry) { return entry.enabled; });

    const std::size_t done = reusable(entries, work);
    const Chain start(*original_, true);
    const auto chain_after = [&](std::size_t count) {
        return count > 0 ? stages_[count - 1].chain.value_or(start) : start;
    };
    Reached reached{chain_after(done), {}};
    for (std::size_t i = 0; i < done; ++i) statuses.push_back(stages_[i].status);
    if (done == entries.size()) {
        if (done > 0) reached.input = chain_after(done - 1).input_of(entries.back().invocation);
        return reached;
    }

    stages_.erase(stages_.begin() + static_cast<std::ptrdiff_t>(done), stages_.end());
    for (std::size_t i = done; i < entries.size(); ++i) {
        const StackEntry& entry = entries[i];
        const Device::Watch watch(device_, progress.share(i - done, entries.size() - done));
        StepStatus& status = statuses.emplace_back(StepStatus{entry.id, entry.invocation.step().name});
        try {
            Chain next = reached.chain;
            const Invocation trained = run_entry(entry, request, i + 1 == entries.size(), next, status);
            stages_.push_back({entry, strokes_used_by(entry, work), trained, status, next});
            if (i + 1 == entries.size()) reached.input = reached.chain.input_of(entry.invocation);
            reached.chain = std::move(next);
        } catch (const Error& failure) {
            status.notes.emplace_back(failure.what());
            status.failed = true;
            break;
        }
    }
    return reached;
}

Invocation Evaluator::run_entry(const StackEntry& entry, const Request& request, bool is_last, Chain& chain,
                                StepStatus& status) {
    const Link input = chain.input_of(entry.invocation);
    const Header& header = input.volume.header;
    status.input = header;
    Invocation invocation = entry.invocation;
    Recipe before;
    for (const Stage& stage : stages_) before.push_back(stage.entry.invocation);
    const std::vector<std::string> mismatches = mismatch_warnings(invocation, before);
    if (learns_from_strokes(invocation)) {
        const Stopwatch stopwatch;
        Trainer trainer({});
        trainer.add_scan(device_, input.volume, {flatten(request.work.strokes, original_->header.grid.size)});
        Model model = trainer.train({.should_stop = device_.progress().should_stop});
        model.steps_before = steps_to_record(before);
        invocation = with_model(invocation, model);
        status.training_milliseconds = stopwatch.milliseconds();
    }
    const Plan plan = invocation.plan(header);
    if (request.is_for_display && is_last) scenes_.staging().check_fits(plan.output.grid.size);
    make_room(memory_needed(device_, header, plan, true));

    // A run that is cancelled stays marked as slow.
    const bool was_quick = std::exchange(is_quick_.try_emplace(entry.id, device_.info().is_gpu).first->second, false);
    if (!was_quick && is_last && request.on_early_slices && invocation.find<std::string>("with") == nullptr) {
        const Device::Watch watch(device_, {.should_stop = device_.progress().should_stop});
        if (const auto slices = scenes_.early_slices(plan, input, request.cursor, request.hidden_classes)) {
            request.on_early_slices(*slices);
        }
    }

    StepReport report = chain.apply(device_, invocation);
    is_quick_[entry.id] = report.milliseconds < quick_milliseconds;
    status.milliseconds = report.milliseconds;
    status.findings = std::move(report.findings);
    status.notes = std::move(report.warnings);
    status.notes.insert(status.notes.end(), mismatches.begin(), mismatches.end());
    return invocation;
}

// The oldest results go first. A third of the memory is left to the textures.
void Evaluator::make_room(std::int64_t bytes) {
    for (Stage& stage : stages_) {
        if (device_.memory().in_use + bytes > device_.memory().budget / 3 * 2) stage.chain.reset();
    }
}

}  // namespace voxwright
