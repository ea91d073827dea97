#include "app/document/evaluator.hpp"

#include <algorithm>

#include "classify/prediction.hpp"
#include "classify/retouch.hpp"
#include "classify/steps.hpp"
#include "core/stopwatch.hpp"

namespace voxwright {

namespace {

constexpr double quick_milliseconds = 40;

std::optional<LabelStyle> style_for(const Header& header, const Request& request) {
    return header.kind == Kind::labels && header.quantity == classes_quantity ? std::optional(request.class_style)
                                                                              : std::nullopt;
}

}  // namespace

Evaluator::Painting Evaluator::Painting::used_by(const StackEntry& entry, const Work& work) {
    if (learns_from_strokes(entry.invocation)) return {work.strokes, work.classes};
    return takes_touch_ups(entry.invocation) ? Painting{work.touch_ups, work.classes} : Painting{};
}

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
        outcome.scene = scenes_.scene_of(result, style_for(result.volume.header, request));
    }
    const auto details_of = [&](const Link& link, const Scene& scene) {
        std::array<Scene, 3> slices;
        const Header& header = link.volume.header;
        for (int axis = 0; axis < 3 && scene.is_reduced(); ++axis)
            slices.at(axis) = scenes_.slice_of(link, request.slices.box_in(header, axis), style_for(header, request));
        return slices;
    };
    outcome.slices = details_of(result, outcome.scene);
    if (request.compares && reached.input) {
        outcome.before = scenes_.scene_of(*reached.input, style_for(reached.input->volume.header, request));
        outcome.slices_before = details_of(*reached.input, outcome.before);
    }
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
        entries.push_back(
            {request.work.touched_up(entry.invocation, request.original->header.grid.size), entry.enabled});
        if (!entry.enabled || !learns_from_strokes(entry.invocation)) continue;
        request.work.shown = entries.size();
        result(request, progress);
        entries.back().invocation = std::ranges::find(stages_, entry, &Stage::entry)->trained;
    }
    return entries;
}

std::optional<Classifier> Evaluator::classifier(Request request, const Progress& progress) {
    Work& work = request.work;
    while (work.shown > 0 && !(work.selected()->enabled && is_classifier(work.selected()->invocation))) --work.shown;
    if (work.shown == 0) return std::nullopt;
    std::vector<StepStatus> statuses;
    const Reached reached = run_stack(request, progress, statuses);
    if (statuses.back().failed || !reached.input) return std::nullopt;
    return Classifier{stages_.at(statuses.size() - 1).learned, reached.input->volume};
}

Classifier Evaluator::required_classifier(const Request& request, const Progress& progress) {
    const auto found = classifier(request, progress);
    if (!found) throw Error("No classifier leads to what is shown; paint two classes or more.");
    return *found;
}

Model Evaluator::travelling_model(const Request& request, const Progress& progress) {
    const auto [learned, volume] = required_classifier(request, progress.part(0, 0.5));
    if (!learned->trainer) return learned->model;
    Slabs scan(device_, volume);
    const Recipe recipe = request.work.recipe();
    const auto step = std::ranges::find_if(recipe, learns_from_strokes);
    const Device::Watch watch(device_, progress.part(0.5, 0.8));
    scan.survey = survey_for(request, {recipe.begin(), step}, *step);
    Trainer trainer({.travels = true});
    trainer.add_scan(scan, {flatten(request.work.strokes, request.original->header.grid.size), request.work.classes});
    Model model = trainer.train(progress.part(0.8, 1));
    model.steps_before = learned->model.steps_before;
    return model;
}

Work Evaluator::travelling_work(Request request, const Progress& progress) {
    Work work = request.work;
    for (std::size_t i = 0; i < work.stack.size(); ++i) {
        StackEntry& entry = work.stack[i];
        request.work.shown = i + 1;
        if (entry.enabled && learns_from_strokes(entry.invocation) && classifier(request, progress))
            entry.invocation = with_model(entry.invocation, travelling_model(request, progress));
    }
    work.strokes.clear();
    work.touch_ups.clear();
    work.keyframes.clear();
    work.kept.reset();
    return work;
}

const Survey* Evaluator::survey_for(const Request& request, Recipe before, const Invocation& invocation) {
    if (!request.whole) return nullptr;
    if (const auto* from = invocation.find<std::string>("from")) {
        while (!before.empty() && text_of(before.back().value("as")) != *from) before.pop_back();
    }
    if (std::ranges::any_of(before,
                            [](const Invocation& step) { return learns_from_strokes(step) || takes_touch_ups(step); }))
        return nullptr;
    const Progress progress = device_.progress();
    return &request.whole->survey(device_, before, progress);
}

void Evaluator::find_insight(const Request& request, const Interests& interests, const Progress& progress,
                             const std::function<void(const Insight&)>& publish) {
    if (interests == Interests{}) {
        insights_.forget();
        return publish({});
    }
    const Progress checks{.should_stop = progress.should_stop};
    std::vector<StepStatus> statuses;
    const Link result = run_stack(request, checks, statuses).chain.current();
    const auto found = classifier(request, checks);
    const Device::Watch watch(device_, checks);
    insights_.find(interests, result, found, publish);
}

void Evaluator::forget() {
    insights_.forget();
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
        if (stage.entry != entries[i] || stage.painting != Painting::used_by(entries[i], work)) break;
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
            stages_.push_back(run_entry(entry, request, i + 1 == entries.size(), reached.chain, status));
            if (i + 1 == entries.size()) reached.input = reached.chain.input_of(entry.invocation);
            reached.chain = chain_after(i + 1);
        } catch (const Error& failure) {
            status.notes.emplace_back(failure.what());
            status.failed = true;
            break;
        }
    }
    return reached;
}

std::shared_ptr<const Learned> Evaluator::learn(const Work& work, const DeviceVolume& scan, const Recipe& before) {
    Trainer trainer({});
    trainer.add_scan({device_, scan}, {flatten(work.strokes, original_->header.grid.size), work.classes});
    const Model* kept = before == work.steps_before_learning() ? work.kept_model() : nullptr;
    Model model = kept != nullptr ? *kept : trainer.train({.should_stop = device_.progress().should_stop});
    model.steps_before = steps_to_record(before);
    return std::make_shared<Learned>(Learned{std::move(model), std::move(trainer)});
}

void Evaluator::give_early_slices(const Request& request, const Link& input, const Plan& plan, const Learned* learned) {
    const Device::Watch watch(device_, {.should_stop = device_.progress().should_stop});
    const BoxMaker make = learned != nullptr && learned->trainer
                              ? [&](const Box& box) { return predict_box(device_, learned->model, input.volume, box); }
                              : box_maker_for(device_, plan, input.volume, request.slices);
    if (!make) return;
    std::array<Scene, 3> slices;
    for (int axis = 0; axis < 3; ++axis) {
        const Box box = request.slices.box_in(plan.output, axis);
        const DeviceVolume part = make(box);
        slices.at(axis) = scenes_.slice_of({part, part.header.kind == Kind::intensity ? part : input.backdrop}, box,
                                           style_for(part.header, request));
    }
    request.on_early_slices(slices);
}

Evaluator::Stage Evaluator::run_entry(const StackEntry& entry, const Request& request, bool is_last, Chain chain,
                                      StepStatus& status) {
    const Link input = chain.input_of(entry.invocation);
    const Header& header = input.volume.header;
    status.input = header;
    Invocation invocation = request.work.touched_up(entry.invocation, original_->header.grid.size);
    Recipe before;
    for (const Stage& stage : stages_) before.push_back(stage.entry.invocation);
    const std::vector<std::string> mismatches = mismatch_warnings(invocation, before);
    std::shared_ptr<const Learned> learned;
    if (learns_from_strokes(invocation)) {
        const Stopwatch stopwatch;
        learned = learn(request.work, input.volume, before);
        invocation = with_model(invocation, learned->model);
        status.training_milliseconds = stopwatch.milliseconds();
    } else if (is_classifier(invocation)) {
        learned = std::make_shared<Learned>(Learned{model_of(invocation)});
    }
    const Plan plan = learned ? plan_prediction(learned->model, header) : invocation.plan(header);
    make_room(memory_needed(device_, header, plan, true));
    // A run that is cancelled stays marked as slow.
    const bool was_quick = std::exchange(is_quick_.try_emplace(entry.id, device_.info().is_gpu).first->second, false);
    if (!was_quick && (!plan.surveys || !request.whole) && is_last && request.on_early_slices &&
        invocation.find<std::string>("with") == nullptr)
        give_early_slices(request, input, plan, learned.get());
    const Survey* survey =
        plan.surveys && header.kind == Kind::intensity ? survey_for(request, before, invocation) : nullptr;
    StepReport report = chain.apply(device_, invocation, 0, survey);
    if (request.whole && plan.surveys && survey == nullptr)
        report.warnings.emplace_back("Its automatic values come from just the part that is open.");
    is_quick_[entry.id] = report.milliseconds < quick_milliseconds;
    status.milliseconds = report.milliseconds;
    status.findings = std::move(report.findings);
    status.notes = std::move(report.warnings);
    status.notes.insert(status.notes.end(), mismatches.begin(), mismatches.end());
    return {entry, Painting::used_by(entry, request.work), invocation, learned, status, std::move(chain)};
}

// The oldest results go first. A third of the memory is left to the textures.
void Evaluator::make_room(std::int64_t bytes) {
    for (Stage& stage : stages_) {
        if (device_.memory().in_use + bytes > device_.memory().budget / 3 * 2) stage.chain.reset();
    }
}

}  // namespace voxwright
