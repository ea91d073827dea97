#include "app/session/preview_updater.hpp"

#include <utility>

#include "app/engine/project/edited_step.hpp"

namespace voxwright {

PreviewUpdater::PreviewUpdater(Scheduler& scheduler, Backend& backend, const OpenScan& scan, ProjectEditor& project,
                               PreviewOptions& options, ViewState& view, Preview& preview)
    : scheduler_(scheduler),
      backend_(backend),
      scan_(scan),
      project_(project),
      options_(options),
      view_(view),
      preview_(preview) {
    for (Event<>* event : {&project.invalidated, &options.invalidated, &view.invalidated})
        subscriptions_.emplace_back(event->connect([this] { update(); }));
    subscriptions_.emplace_back(
        scheduler.failed.connect([this](const std::string&) { preview_.set_early_slices({}); }));
}

Request PreviewUpdater::request() const {
    return {scan_.volume(), project_.current(), options_.class_style(), options_.compares(), view_.slices(), {}, {},
            scan_.whole(),  scan_.source()};
}

void PreviewUpdater::update() {
    if (!scan_.is_open()) return;
    const auto post = [this, volume = scan_.volume()](const std::function<void()>& take) {
        scheduler_.post([this, volume, take] {
            if (volume == scan_.volume()) take();
        });
    };
    Request wanted = request();
    wanted.particles = options_.particle_style();

    wanted.on_early_slices = [this, post](const std::array<Layers, 3>& slices) {
        post([this, slices] { preview_.set_early_slices(slices); });
    };
    Request drafted = wanted;
    if (const auto index = shown_edit_step(drafted.project); index && options_.draft()) {
        const std::int64_t time = drafted.project.edited_time(drafted.source.times);
        change_edits(drafted.project.stack[*index],
                     [&](HandEdits& edits) { append_edit(edits, time, *options_.draft()); });
    }
    const auto evaluate = [this, wanted, drafted, post, requested_outputs = options_.requested_outputs(),
                           &previews = backend_.worker().previews](const Progress& progress) -> Scheduler::Delivery {
        post([this, outcome = previews.evaluate(drafted, progress)] { accept(outcome); });
        post([this, diagnostics = previews.find_diagnostics(wanted, requested_outputs, progress)] {
            accept(diagnostics);
        });
        return {};
    };
    scheduler_.set_preview({"Computing", evaluate});
}

void PreviewUpdater::go_to_uncertainty() {
    goes_to_uncertainty_ = true;
    if (options_.requested_outputs().uncertainty) return update();
    options_.change_requested_outputs([](RequestedOutputs& outputs) { outputs.uncertainty = true; });
}

void PreviewUpdater::accept(const Outcome& outcome) {
    view_.prepare_for(outcome);
    preview_.set_outcome(outcome);
    view_.changed();
}

void PreviewUpdater::accept(const Diagnostics& diagnostics) {
    preview_.set_diagnostics(diagnostics);
    if (!diagnostics.most_uncertain || !std::exchange(goes_to_uncertainty_, false)) return;
    const Vector3 index = *diagnostics.most_uncertain;
    view_.change([&](View& view) { view.move_cursor(index, preview_.grid()); });
}

}  // namespace voxwright
