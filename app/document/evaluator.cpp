#include "app/document/evaluator.hpp"

#include <algorithm>

#include "classify/steps.hpp"
#include "core/pipeline/runner.hpp"
#include "core/stopwatch.hpp"

namespace voxwright {

namespace {

Strokes strokes_used_by(const StackEntry& entry, const Work& work) {
    return learns_from_strokes(entry.invocation) ? work.strokes : Strokes();
}

}  // namespace

Outcome Evaluator::evaluate(const Request& request, const Progress& progress) {
    const std::int64_t downloaded_before = device_.downloaded_bytes();
    Outcome outcome;
    const State state = run_stack(request, progress.part(0, 0.8), outcome.steps);
    // Progress that starts again for each launcher would only flicker, so from here on the device just checks.
    const Device::Watch watch(device_, {.should_stop = progress.should_stop});
    outcome.scene = stage_scene(state, request.hidden_classes);
    outcome.scale = state.scale;
    outcome.downloaded_bytes = device_.downloaded_bytes() - downloaded_before;
    return outcome;
}

DeviceVolume Evaluator::result(const Request& request, const Progress& progress) {
    std::vector<StepStatus> statuses;
    State state = run_stack(request, progress, statuses);
    if (!statuses.empty() && statuses.back().failed) throw Error("{}", statuses.back().notes.back());
    return std::move(state.volume);
}

void Evaluator::forget() {
    original_.reset();
    stages_.clear();
    staged_ = {};
    staged_intensity_ = staged_labels_ = {};
}

Evaluator::State Evaluator::run_stack(const Request& request, const Progress& progress,
                                      std::vector<StepStatus>& statuses) {
    if (request.original != original_) forget();
    original_ = request.original;
    const Work& work = request.work;
    std::vector<StackEntry> entries;
    std::copy_if(work.stack.begin(), work.stack.begin() + static_cast<std::ptrdiff_t>(work.shown),
                 std::back_inserter(entries), [](const StackEntry& entry) { return entry.enabled; });

    // Resume after the last step that is unchanged, like all before it, and whose result is still there.
    State state{.volume = *original_};
    if (original_->header.kind == Kind::intensity) state.backdrop = *original_;
    std::size_t done = 0;
    for (std::size_t i = 0; i < std::min(entries.size(), stages_.size()); ++i) {
        const Stage& stage = stages_[i];
        if (stage.entry != entries[i] || stage.strokes != strokes_used_by(entries[i], work)) break;
        if (!stage.state) continue;
        state = *stage.state;
        done = i + 1;
    }
    for (std::size_t i = 0; i < done; ++i) statuses.push_back(stages_[i].status);
    if (done < entries.size()) stages_.erase(stages_.begin() + static_cast<std::ptrdiff_t>(done), stages_.end());

    const double share = 1 / static_cast<double>(std::max<std::size_t>(entries.size() - done, 1));
    for (std::size_t i = done; i < entries.size(); ++i) {
        const double begun = share * static_cast<double>(i - done);
        const Device::Watch watch(device_, progress.part(begun, begun + share));
        StepStatus& status = statuses.emplace_back(StepStatus{entries[i].id, entries[i].invocation.step().name});
        try {
            state = run_entry(entries[i], work.strokes, state, status);
        } catch (const Error& failure) {
            status.notes.emplace_back(failure.what());
            status.failed = true;
            break;
        }
        stages_.push_back({entries[i], strokes_used_by(entries[i], work), status, state});
    }
    return state;
}

Evaluator::State Evaluator::run_entry(const StackEntry& entry, const Strokes& strokes, const State& input,
                                      StepStatus& status) {
    const Header& header = input.volume.header;
    Invocation invocation = entry.invocation;
    if (learns_from_strokes(invocation)) {
        const Stopwatch stopwatch;
        invocation = trained_step(device_, input.volume, flatten(strokes, header.grid.size), {});
        status.training_milliseconds = stopwatch.milliseconds();
    }
    const Plan plan = invocation.plan(header);

    // The oldest results go first. A third of the memory is left to the textures.
    const std::int64_t needed =
        memory_needed(device_, header, {plan}) + block_bytes(plan.output.type, header.grid.size);
    for (Stage& stage : stages_) {
        if (device_.memory().in_use + needed > device_.memory().budget / 3 * 2) stage.state.reset();
    }

    StepResult result = run_step(device_, plan, input.volume);
    status.milliseconds = result.milliseconds;
    status.findings = std::move(result.findings);
    status.notes = plan.warnings;

    State output = input;
    output.volume = std::move(result.volume);
    const bool keeps_scale = plan.output.kind == header.kind && plan.output.type == header.type;
    output.from_strokes = learns_from_strokes(entry.invocation) || (input.from_strokes && keeps_scale);
    if (plan.output.kind == Kind::intensity) {
        output.backdrop = output.volume;
        if (!keeps_scale) output.scale = entry.id;
    }
    return output;
}

Scene Evaluator::stage_scene(const State& state, const HiddenLabels& hidden_classes) {
    Scene scene;
    if (state.backdrop) {
        const bool unchanged = staged_.intensity && state.backdrop->block.buffer == staged_intensity_;
        scene.intensity = unchanged ? staged_.intensity : staging_.intensity(device_, *state.backdrop);
    }
    if (state.volume.header.kind != Kind::intensity) {
        const auto hidden = state.from_strokes ? std::optional(hidden_classes) : std::nullopt;
        const bool unchanged = staged_.labels && state.volume.block.buffer == staged_labels_ &&
                               (!hidden || *hidden == staged_.labels->hidden);
        scene.labels = unchanged ? staged_.labels : staging_.labels(device_, state.volume, hidden);
    }
    staged_ = scene;
    staged_intensity_ = state.backdrop ? state.backdrop->block.buffer : Buffer();
    staged_labels_ = state.volume.block.buffer;
    return scene;
}

}  // namespace voxwright
