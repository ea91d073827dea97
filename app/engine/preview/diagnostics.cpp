#include "app/engine/preview/diagnostics.hpp"

#include "classify/prediction/uncertainty.hpp"

namespace voxwright {

void DiagnosticsCache::forget() {
    diagnostics_ = {};
    sampled_ = {};
    judged_.reset();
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

Diagnostics DiagnosticsCache::find(const RequestedOutputs& requested_outputs, const ShownVolume& result,
                                   SegmentTables tables, const std::optional<Classifier>& classifier) {
    if (const auto learned = classifier ? classifier->trained : nullptr; std::exchange(judged_, learned) != learned)
        diagnostics_ = {.gradients = diagnostics_.gradients};
    diagnostics_.tables = std::move(tables);
    sample_gradients_of(requested_outputs, result);
    if (classifier && requested_outputs.uncertainty && !diagnostics_.most_uncertain) {
        const DeviceVolume uncertainty = uncertainty_of(device_, judged_->model, classifier->scan, classifier->further);
        diagnostics_.uncertainty.intensity = staging_.intensity(device_, uncertainty);
        diagnostics_.most_uncertain =
            uncertainty.header.placement.to_original(centre_of(most_uncertain_slices(device_, uncertainty.block)));
    }
    if (judged_ && requested_outputs.classes && diagnostics_.importances.empty()) {
        // Only trees that know their own strokes can be judged on those.
        if (const std::optional<Trainer>& own = judged_->trainer; own && judged_->model.belongs_to_one_scan())
            diagnostics_.importances = importances(std::get<TreeModel>(judged_->model.rule), own->samples());
    }
    return diagnostics_;
}

}  // namespace voxwright
