#include "app/session/document.hpp"

#include <algorithm>

namespace voxwright {

Document::Engine::Engine(Connection own, std::function<void()> wake, std::function<void(const std::string&)> fail)
    : connection(std::move(own)),
      evaluator(*connection.device, connection.staging),
      worker(std::move(wake), std::move(fail)) {}

void Document::connect(Connection connection, std::function<void()> wake, ContextMaker make_context) {
    make_context_ = std::move(make_context);
    engine_ = std::make_unique<Engine>(std::move(connection), std::move(wake), [this](const std::string& sentence) {
        notice_ = {Notice::Level::error, sentence};
        early_slices_ = {};
    });
    notify();
}

void Document::fail_to_connect(const std::string& sentence) {
    connection_failure_ = sentence;
    set_notice({{Notice::Level::error, sentence}});
}

void Document::disconnect() {
    listeners_.clear();
    saving_ = {};
    engine_.reset();
    outcome_ = {};
    diagnostics_ = {};
    early_slices_ = {};
    original_.reset();
}

void Document::poll() {
    if (engine_) engine_->worker.deliver();
    notify();
}

void Document::notify() const {
    for (const auto& listener : listeners_) listener();
}

void Document::set_notice(std::optional<Notice> notice) {
    notice_ = std::move(notice);
    notify();
}

void Document::cancel_task() {
    const std::optional<Activity> task = activity();
    if (!task || !task->can_cancel) return;
    engine_->worker.cancel_task();
    set_notice({{.text = task->title + " was cancelled."}});
}

void Document::recompute() {
    if (!is_open()) return;
    const auto post = [this, original = original_, &worker = engine_->worker](const std::function<void()>& take) {
        worker.post([this, original, take] {
            if (original != original_) return;
            take();
            notify();
        });
    };
    Request wanted = request();
    wanted.particles = particle_style_;
    wanted.on_early_slices = [this, post](const std::array<Layers, 3>& slices) {
        post([this, slices] { early_slices_ = slices; });
    };
    const auto evaluate = [this, wanted, post, requested_outputs = requested_outputs_,
                           &evaluator = engine_->evaluator](const Progress& progress) -> Worker::Delivery {
        post([this, outcome = evaluator.evaluate(wanted, progress)] { accept(outcome); });
        evaluator.find_diagnostics(wanted, requested_outputs, progress, [&](const Diagnostics& diagnostics) {
            post([this, diagnostics] { accept(diagnostics); });
        });
        return {};
    };
    engine_->worker.set_preview({"Computing", evaluate});
    notify();
}

void Document::accept(Outcome outcome) {
    // The range of a derivative, say, changes with its sigma. The scan's own look stays while it is filtered.
    const std::string before = quantity_of(outcome_.layers);
    const bool follows_values = !before.empty() && view_.look == automatic_look_;
    if (follows_values || quantity_of(outcome.layers) != before) {
        if (!follows_values) other_looks_[before] = view_.look;
        automatic_look_ = automatic_look(outcome.layers);
        const auto kept = other_looks_.extract(quantity_of(outcome.layers));
        view_.look = kept ? kept.mapped() : automatic_look_;
    }
    // Other labels may bear the same numbers.
    const auto table_of = [](const Outcome& of) { return of.particles ? of.particles->table : nullptr; };
    if (table_of(outcome) != table_of(outcome_)) view_.selected_label = 0;
    const Grid framed = grid();
    outcome_ = std::move(outcome);
    early_slices_ = {};
    follow_transfer();
    if (glm::distance(grid().spacing, framed.spacing) > 1e-6 * glm::length(framed.spacing)) {
        view_.reset_poses(grid());
    }
}

void Document::accept(const Diagnostics& diagnostics) {
    diagnostics_ = diagnostics;
    if (!diagnostics.most_uncertain || !std::exchange(goes_to_uncertainty_, false)) return;
    const Vector3 index = *diagnostics.most_uncertain;
    change_view([&](View& view) { view.move_cursor(index, grid()); });
}

void Document::follow_transfer() {
    const auto edited = work().transfers.find(quantity_of(outcome_.layers));
    view_.look.transfer = edited != work().transfers.end() ? edited->second : automatic_look_.transfer;
}

Exhibit Document::exhibit_of(const Layers& scene) const {
    if (quantity_of(scene) == quantity_of(outcome_.layers)) return {scene, view_.look};
    const auto kept = other_looks_.find(quantity_of(scene));
    return {scene, kept != other_looks_.end() ? kept->second : automatic_look(scene)};
}

Display Document::display() const {
    const std::array<Layers, 3>& slices = early_slices_[0].is_empty() ? outcome_.slices : early_slices_;
    return {outcome_.layers,
            exhibit_of(outcome_.before),
            {exhibit_of(slices[0]), exhibit_of(slices[1]), exhibit_of(slices[2])},
            outcome_.slices_before,
            requested_outputs_.uncertainty ? diagnostics_.uncertainty : Layers{}};
}

const StepStatus* Document::status_of(StepId id) const {
    const auto found = std::ranges::find(outcome_.steps, id, &StepStatus::id);
    return found != outcome_.steps.end() ? &*found : nullptr;
}

void Document::compare(bool compares) {
    compares_ = compares;
    recompute();
}

void Document::set_particle_style(const std::optional<ParticleStyle>& style) {
    if (std::exchange(particle_style_, style) == style) return;
    if (!style) view_.selected_label = 0;
    recompute();
}

void Document::change_requested_outputs(const std::function<void(RequestedOutputs&)>& change) {
    const RequestedOutputs before = requested_outputs_;
    change(requested_outputs_);
    if (requested_outputs_ != before) recompute();
}

void Document::go_to_uncertainty() {
    goes_to_uncertainty_ = requested_outputs_.uncertainty = true;
    recompute();
}

void Document::change_class_style(const std::function<void(LabelStyle&)>& change) {
    const LabelStyle before = class_style_;
    change(class_style_);
    if (class_style_ != before) recompute();
}

void Document::change_view(const std::function<void(View&)>& change) {
    const SliceChoice slices = slice_choice();
    const TransferFunction transfer = view_.look.transfer;
    change(view_);
    if (view_.look.transfer != transfer) {
        Project changed = work();
        changed.transfers[quantity_of(outcome_.layers)] = view_.look.transfer;
        history_.record(std::move(changed), "transfer function");
    }
    if (slice_choice() != slices && (outcome_.layers.is_reduced() || outcome_.before.is_reduced())) return recompute();
    notify();
}

void Document::set_animation_settings(const AnimationSettings& settings) {
    animation_settings_ = settings;
    notify();
}

void Document::apply_preset(const Preset& preset) {
    if (!outcome_.layers.intensity) return;
    if (const ValueRange& range = outcome_.layers.intensity->histogram.range;
        preset.name.starts_with("ct-") && range.low >= 0) {
        notice_ = {Notice::Level::warning, fmt::format("This preset is for Hounsfield units, where air is -1000, but "
                                                       "these values run from {:g} to {:g}. Automatic follows them.",
                                                       range.low, range.high)};
    }
    end_gesture();
    change_view([&](View& view) { view.look = preset.look_for(outcome_.layers.intensity->histogram); });
    end_gesture();
}

void Document::add_keyframe(double seconds) {
    change_keyframes([&](Keyframes& keyframes) {
        keyframes.insert(keyframes.begin(), Keyframe::of(seconds, view_, work().recipe()));
    });
}

void Document::change_keyframes(const std::function<void(Keyframes&)>& change) {
    edit([&](Project& changed) {
        Keyframes& keyframes = changed.keyframes;
        change(keyframes);
        std::ranges::stable_sort(keyframes, {}, &Keyframe::seconds);
        keyframes.erase(std::ranges::unique(keyframes, {}, &Keyframe::seconds).begin(), keyframes.end());
    });
}

void Document::go_to_time(double seconds) {
    if (work().keyframes.empty()) return;
    const TransferFunction before = view_.look.transfer;
    view_ = view_at(work().keyframes, seconds, view_);
    edit(
        [&](Project& changed) {
            changed.set_recipe(recipe_at(changed.keyframes, seconds, changed.recipe()));
            if (view_.look.transfer != before) changed.transfers[quantity_of(outcome_.layers)] = view_.look.transfer;
        },
        "time");
    notify();
}

}  // namespace voxwright
