#include "app/engine/preview/diagnostics.hpp"

#include "classify/prediction/uncertainty.hpp"

namespace voxwright {

void DiagnosticsCache::forget() {
    diagnostics_ = {};
    sampled_ = {};
    judged_.reset();
    has_validated_ = false;
}

void DiagnosticsCache::sample_gradients_of(const RequestedOutputs& requested_outputs, const ShownVolume& result) {
    const Buffer scan =
        requested_outputs.gradients && result.reference_image ? result.reference_image->block.buffer : Buffer();
    if (scan != sampled_) {
        diagnostics_.gradients =
            scan == Buffer() || !result.reference_image
                ? nullptr
                : std::make_shared<GradientSamples>(sample_gradients(device_, *result.reference_image));
        sampled_ = scan;
    }
}

void DiagnosticsCache::find(const RequestedOutputs& requested_outputs, const ShownVolume& result, SegmentTables tables,
                            const std::optional<Classifier>& classifier,
                            const std::function<void(const Diagnostics&)>& publish) {
    if (const auto learned = classifier ? classifier->trained : nullptr; std::exchange(judged_, learned) != learned) {
        diagnostics_ = {.gradients = diagnostics_.gradients};
        has_validated_ = false;
    }
    diagnostics_.tables = std::move(tables);
    sample_gradients_of(requested_outputs, result);
    if (classifier && requested_outputs.uncertainty && !diagnostics_.most_uncertain) {
        const DeviceVolume uncertainty = uncertainty_of(device_, judged_->model, classifier->scan, classifier->further);
        diagnostics_.uncertainty.intensity = staging_.intensity(device_, uncertainty);
        diagnostics_.most_uncertain =
            uncertainty.header.placement.to_original(centre_of(most_uncertain_slices(device_, uncertainty.block)));
    }
    const Trainer* trainer = nullptr;
    if (judged_ && requested_outputs.classes && !has_validated_) {
        // Only trees that know their own strokes can be judged on those.
        if (const std::optional<Trainer>& own = judged_->trainer; own && judged_->model.belongs_to_one_scan())
            trainer = &*own;
    }
    if (trainer != nullptr)
        diagnostics_.importances = importances(std::get<TreeModel>(judged_->model.rule), trainer->samples());
    publish(diagnostics_);
    if (trainer == nullptr) return;
    diagnostics_.accuracies = trainer->leave_strokes_out({.should_stop = device_.progress().should_stop});
    has_validated_ = true;
    publish(diagnostics_);
}

}  // namespace voxwright
