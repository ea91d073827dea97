#include "app/engine/preview/evaluator.hpp"

#include <algorithm>

#include "app/engine/catalogue.hpp"
#include "classify/prediction/prediction.hpp"
#include "classify/steps.hpp"
#include "core/stopwatch.hpp"
#include "filters/painting/retouch.hpp"

namespace voxwright {

namespace {

constexpr double quick_milliseconds = 40;

std::optional<LabelStyle> style_for(const Header& header, const Request& request) {
    return header.kind == Kind::labels && header.quantity == classes_quantity ? std::optional(request.class_style)
                                                                              : std::nullopt;
}

}  // namespace

Evaluator::Painting Evaluator::Painting::used_by(const StackEntry& entry, const Project& work) {
    if (learns_from_strokes(entry.invocation)) return {work.strokes, work.classes};
    return takes_touch_ups(entry.invocation) ? Painting{work.touch_ups, work.classes} : Painting{};
}

Outcome Evaluator::evaluate(const Request& request, const Progress& progress) {
    const std::int64_t downloaded_before = device_.downloaded_bytes();
    Outcome outcome;
    const Reached reached = run_stack(request, progress.part(0, 0.8), outcome.steps);
    // Progress that starts again for each launcher would only flicker, so from here on the device just checks.
    const Device::Watch watch(device_, {.should_stop = progress.should_stop});
    const Link& result = reached.computed.shown;
    if (request.particles && result.volume.header.kind == Kind::labels) {
        outcome.particles = particles_.particles_of(result, *request.particles);
        if (result.reference_image)
            outcome.layers = stager_.layers_of({*result.reference_image, result.reference_image}, {});
        outcome.layers.labels = outcome.particles->labels;
    } else {
        particles_.forget();
        outcome.layers = stager_.layers_of(result, style_for(result.volume.header, request));
    }
    const auto details_of = [&](const Link& link, const Layers& layers) {
        std::array<Layers, 3> slices;
        const Header& header = link.volume.header;
        for (int axis = 0; axis < 3 && layers.is_reduced(); ++axis)
            slices.at(axis) = stager_.slice_of(link, request.slices.box_in(header, axis), style_for(header, request));
        return slices;
    };
    outcome.slices = details_of(result, outcome.layers);
    if (request.compares && reached.input) {
        outcome.before = stager_.layers_of(*reached.input, style_for(reached.input->volume.header, request));
        outcome.slices_before = details_of(*reached.input, outcome.before);
    }
    stager_.forget_unused();
    outcome.downloaded_bytes = device_.downloaded_bytes() - downloaded_before;
    return outcome;
}

DeviceVolume Evaluator::result(const Request& request, const Progress& progress) {
    std::vector<StepStatus> statuses;
    const Reached reached = run_stack(request, progress, statuses);
    if (!statuses.empty() && statuses.back().failed) throw Error("{}", statuses.back().notes.back());
    return reached.computed.shown.volume;
}

std::vector<RecipeEntry> Evaluator::travelling_recipe(const Request& request, const Progress& progress) {
    std::vector<RecipeEntry> entries = travelling_work(request, progress).entries();
    if (std::ranges::any_of(enabled_steps(entries), learns_from_strokes))
        throw Error("The step Classify has no model yet; paint two classes or more.");
    return without_touch_ups(entries);
}

std::optional<Classifier> Evaluator::classifier(Request request, const Progress& progress) {
    Project& work = request.work;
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
    if (!learned->trainer && !learned->model.belongs_to_one_scan()) return learned->model;
    Slabs scan(device_, volume);
    const Recipe recipe = request.work.recipe();
    const auto step = std::ranges::find_if(recipe.rbegin(), recipe.rend(), is_classifier).base() - 1;
    const Device::Watch watch(device_, progress.part(0.5, 0.8));
    scan.global_statistics = global_statistics_for(request, {recipe.begin(), step}, *step);
    // The model's strokes lie on this grid already.
    scan.header.original_size.reset();
    Trainer trainer({.travels = true, .background = learned->model.background});
    const std::optional<Trainer>& own = learned->trainer;
    trainer.add_scan(scan, {(own ? own->strokes() : learned->model.strokes).painted, learned->model.names});
    Model model = trainer.train(progress.part(0.8, 1));
    model.steps_before = learned->model.steps_before;
    return model;
}

Project Evaluator::travelling_work(Request request, const Progress& progress) {
    Project work = request.work;
    for (std::size_t i = 0; i < work.stack.size(); ++i) {
        StackEntry& entry = work.stack[i];
        request.work.shown = i + 1;
        const auto found =
            entry.enabled && is_classifier(entry.invocation) ? classifier(request, progress) : std::nullopt;
        if (found && (found->learned->trainer || found->learned->model.belongs_to_one_scan()))
            entry.invocation = with_model(entry.invocation, travelling_model(request, progress));
    }
    work.strokes.clear();
    work.touch_ups.clear();
    work.keyframes.clear();
    work.kept.reset();
    return work;
}

const GlobalStatistics* Evaluator::global_statistics_for(const Request& request, Recipe before,
                                                         const Invocation& invocation) {
    if (!request.whole) return nullptr;
    if (const auto* from = invocation.find<std::string>("from")) {
        while (!before.empty() && text_of(before.back().value("as")) != *from) before.pop_back();
    }
    if (std::ranges::any_of(before,
                            [](const Invocation& step) { return learns_from_strokes(step) || takes_touch_ups(step); }))
        return nullptr;
    const Progress progress = device_.progress();
    return &request.whole->global_statistics(device_, before, progress);
}

void Evaluator::find_diagnostics(const Request& request, const RequestedOutputs& requested_outputs,
                                 const Progress& progress, const std::function<void(const Diagnostics&)>& publish) {
    if (requested_outputs == RequestedOutputs{}) {
        diagnostics_.forget();
        return publish({});
    }
    const Progress checks{.should_stop = progress.should_stop};
    std::vector<StepStatus> statuses;
    const Link result = run_stack(request, checks, statuses).computed.shown;
    const auto found = classifier(request, checks);
    const Device::Watch watch(device_, checks);
    diagnostics_.find(requested_outputs, result, found, publish);
}

void Evaluator::forget() {
    diagnostics_.forget();
    original_.reset();
    start_.reset();
    stages_.clear();
    is_quick_.clear();
    particles_.forget();
    stager_.forget_unused();
}

std::size_t Evaluator::reusable(const std::vector<StackEntry>& entries, const Project& work) const {
    std::size_t count = 0;
    for (std::size_t i = 0; i < std::min(entries.size(), stages_.size()); ++i) {
        const Stage& stage = stages_[i];
        if (stage.entry != entries[i] || stage.painting != Painting::used_by(entries[i], work)) break;
        // The last step's input is wanted as well.
        if (stage.computed && (i + 1 < entries.size() || count == i)) count = i + 1;
    }
    return count;
}

Evaluator::Reached Evaluator::run_stack(const Request& request, const Progress& progress,
                                        std::vector<StepStatus>& statuses) {
    if (request.original != original_) forget();
    original_ = request.original;
    const Project& work = request.work;
    std::vector<StackEntry> entries;
    std::copy_if(work.stack.begin(), work.stack.begin() + static_cast<std::ptrdiff_t>(work.shown),
                 std::back_inserter(entries), [](const StackEntry& entry) { return entry.enabled; });

    const std::size_t done = reusable(entries, work);
    if (!start_) start_.emplace(Chain(device_, *original_, {.reference_image = true, .scan = true}));
    const auto after = [&, start = *start_](std::size_t count) {
        return count > 0 ? stages_[count - 1].computed.value_or(start) : start;
    };
    Reached reached{after(done), {}};
    for (std::size_t i = 0; i < done; ++i) statuses.push_back(stages_[i].status);
    if (done == entries.size()) {
        if (done > 0) reached.input = after(done - 1).chain.input_of(entries.back().invocation);
        return reached;
    }

    stages_.erase(stages_.begin() + static_cast<std::ptrdiff_t>(done), stages_.end());
    for (std::size_t i = done; i < entries.size(); ++i) {
        const StackEntry& entry = entries[i];
        const Device::Watch watch(device_, progress.share(i - done, entries.size() - done));
        StepStatus& status = statuses.emplace_back(StepStatus{entry.id, entry.invocation.step().name});
        try {
            stages_.push_back(run_entry(entry, request, i + 1 == entries.size(), reached.computed.chain, status));
            if (i + 1 == entries.size()) reached.input = reached.computed.chain.input_of(entry.invocation);
            reached.computed = after(i + 1);
        } catch (const Error& failure) {
            status.notes.emplace_back(failure.what());
            status.failed = true;
            break;
        }
    }
    return reached;
}

std::shared_ptr<const Learned> Evaluator::learn(const Project& work, const DeviceVolume& scan, const Recipe& before) {
    Trainer trainer({.background = work.background()});
    trainer.add_scan({device_, scan}, {flatten(work.strokes, original_->header.grid.size), work.classes});
    const Model* kept = before == work.steps_before_learning() ? work.kept_model() : nullptr;
    Model model = kept != nullptr ? *kept : trainer.train({.should_stop = device_.progress().should_stop});
    model.steps_before = steps_to_record(before);
    model.names = trainer.names_of(model);
    // The scene has made sure that this is the model's scan, though another device may round its values otherwise.
    model.strokes.checksum = trainer.strokes().checksum;
    return std::make_shared<Learned>(Learned{std::move(model), std::move(trainer)});
}

void Evaluator::give_early_slices(const Request& request, const Link& input, const Plan& plan, const Learned* learned) {
    const Device::Watch watch(device_, {.should_stop = device_.progress().should_stop});
    // These need all of the volume.
    const bool is_confined = plan.confinement != Confinement::none && input.volume.sample &&
                             (plan.confinement == Confinement::to_sample || plan.output.sample.is_masked);
    if (is_confined || (plan.output.region && plan.output.kind == Kind::intensity)) return;
    const BoxMaker make = learned != nullptr && learned->trainer
                              ? [&](const Box& box) { return predict_box(device_, learned->model, input.volume, box); }
                              : box_maker_for(device_, plan, input.volume, request.slices);
    if (!make) return;
    std::array<Layers, 3> slices;
    for (int axis = 0; axis < 3; ++axis) {
        const Box box = request.slices.box_in(plan.output, axis);
        DeviceVolume part = make(box);
        if (part.header.region) part = run_step(device_, plan_region_fill(part.header), part).volume;
        slices.at(axis) = stager_.slice_of({part, part.header.kind == Kind::intensity ? part : input.reference_image},
                                           box, style_for(part.header, request));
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
    const Plan plan = invocation.plan(header);
    make_room(memory_needed(device_, header, plan, true));
    // A run that is cancelled stays marked as slow.
    const bool was_quick = std::exchange(is_quick_.try_emplace(entry.id, device_.info().is_gpu).first->second, false);
    if (!was_quick && (!plan.uses_global_statistics || !request.whole) && is_last && request.on_early_slices &&
        invocation.find<std::string>("with") == nullptr)
        give_early_slices(request, input, plan, learned.get());
    const GlobalStatistics* global_statistics = plan.uses_global_statistics && header.kind == Kind::intensity
                                                    ? global_statistics_for(request, before, invocation)
                                                    : nullptr;
    StepReport report = chain.apply(invocation, 0, global_statistics);
    if (request.whole && plan.uses_global_statistics && global_statistics == nullptr)
        report.warnings.emplace_back("Its automatic values come from just the part that is open.");
    is_quick_[entry.id] = report.milliseconds < quick_milliseconds;
    status.milliseconds = report.milliseconds;
    status.findings = std::move(report.findings);
    status.notes = std::move(report.warnings);
    status.notes.insert(status.notes.end(), mismatches.begin(), mismatches.end());
    return {entry, Painting::used_by(entry, request.work), learned, status, Computed(chain)};
}

// The oldest results go first. A third of the memory is left to the textures.
void Evaluator::make_room(std::int64_t bytes) {
    for (Stage& stage : stages_) {
        if (device_.memory().in_use + bytes > device_.memory().budget / 3 * 2) stage.computed.reset();
    }
}

}  // namespace voxwright
