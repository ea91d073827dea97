#include "app/document/document.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace voxwright {

namespace {

std::string quantity_of(const Scene& scene) {
    return scene.intensity ? scene.header().quantity : "";
}

}  // namespace

Document::Engine::Engine(Connection own, std::function<void()> wake, std::function<void(const std::string&)> fail)
    : connection(std::move(own)),
      evaluator(*connection.device, connection.staging),
      worker(std::move(wake), std::move(fail)) {}

void Document::connect(Connection connection, std::function<void()> wake) {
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
    engine_.reset();
    outcome_ = {};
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
    if (engine_) engine_->worker.cancel_task();
    notify();
}

void Document::recompute() {
    if (!is_open()) return;
    Request wanted = request();
    wanted.is_for_display = true;
    wanted.particles = particle_style_;
    wanted.on_early_slices = [this, original = original_, &engine = *engine_](const std::array<Scene, 3>& slices) {
        engine.worker.post([this, original, slices] {
            if (original != original_) return;
            early_slices_ = slices;
            notify();
        });
    };
    const auto evaluate = [this, wanted, &engine = *engine_](const Progress& progress) -> Worker::Delivery {
        return [this, original = wanted.original, outcome = engine.evaluator.evaluate(wanted, progress)] {
            if (original == original_) accept(outcome);
        };
    };
    engine_->worker.set_preview({"Computing", evaluate});
    notify();
}

void Document::accept(Outcome outcome) {
    // The range of a derivative, say, changes with its sigma. The scan's own look stays while it is filtered.
    const std::string before = quantity_of(outcome_.scene);
    const bool follows_values = !before.empty() && view_.look == automatic_look_;
    if (follows_values || quantity_of(outcome.scene) != before) {
        if (!follows_values) other_looks_[before] = view_.look;
        automatic_look_ = automatic_look(outcome.scene);
        const auto kept = other_looks_.extract(quantity_of(outcome.scene));
        view_.look = kept ? kept.mapped() : automatic_look_;
    }
    // Other labels may bear the same numbers.
    const auto table_of = [](const Outcome& of) { return of.particles ? of.particles->table : nullptr; };
    if (table_of(outcome) != table_of(outcome_)) view_.selected_label = 0;
    const Grid framed = grid();
    outcome_ = std::move(outcome);
    early_slices_ = {};
    if (length_of(difference(grid().spacing, framed.spacing)) > 1e-6 * length_of(framed.spacing)) {
        view_.reset_poses(grid());
    }
}

Exhibit Document::exhibit_of(const Scene& scene) const {
    if (quantity_of(scene) == quantity_of(outcome_.scene)) return {scene, view_.look};
    const auto kept = other_looks_.find(quantity_of(scene));
    return {scene, kept != other_looks_.end() ? kept->second : automatic_look(scene)};
}

Display Document::display() const {
    return {outcome_.scene,
            exhibit_of(outcome_.before),
            {exhibit_of(early_slices_[0]), exhibit_of(early_slices_[1]), exhibit_of(early_slices_[2])}};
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

void Document::hide_class(std::uint8_t label, bool hidden) {
    if (hidden_classes_[label] == hidden) return;
    hidden_classes_[label] = hidden;
    recompute();
}

void Document::change_view(const std::function<void(View&)>& change) {
    change(view_);
    notify();
}

}  // namespace voxwright
