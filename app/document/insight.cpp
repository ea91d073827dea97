#include "app/document/insight.hpp"

#include "classify/doubt.hpp"
#include "classify/steps.hpp"
#include "filters/measure/measure.hpp"

namespace voxwright {

void InsightMaker::forget() {
    insight_ = {};
    measured_ = sampled_ = {};
    judged_.reset();
    has_validated_ = false;
}

void InsightMaker::find_for_result(const Interests& interests, const Link& result) {
    const Block* intensities = result.scan ? &result.scan->block : nullptr;
    const Buffer labels =
        interests.classes && result.volume.header.quantity == classes_quantity ? result.volume.block.buffer : Buffer();
    if (labels != measured_) {
        insight_.classes =
            labels == Buffer()
                ? nullptr
                : std::make_shared<ParticleTable>(measure_particles(device_, result.volume, intensities, false).table);
        measured_ = labels;
    }
    const Buffer scan = interests.gradients && result.backdrop ? result.backdrop->block.buffer : Buffer();
    if (scan != sampled_) {
        insight_.gradients = scan == Buffer() || !result.backdrop
                                 ? nullptr
                                 : std::make_shared<GradientSamples>(sample_gradients(device_, *result.backdrop));
        sampled_ = scan;
    }
}

void InsightMaker::find(const Interests& interests, const Link& result, const std::optional<Classifier>& classifier,
                        const std::function<void(const Insight&)>& publish) {
    if (const auto learned = classifier ? classifier->learned : nullptr; std::exchange(judged_, learned) != learned) {
        insight_ = {.classes = insight_.classes, .gradients = insight_.gradients};
        has_validated_ = false;
    }
    find_for_result(interests, result);
    if (classifier && interests.uncertainty && !insight_.most_doubtful) {
        const DeviceVolume doubt = doubt_of(device_, judged_->model, classifier->scan);
        insight_.uncertainty.intensity = staging_.intensity(device_, doubt);
        insight_.most_doubtful =
            doubt.header.placement.to_original(centre_of(most_doubtful_slices(device_, doubt.block)));
    }
    const Trainer* trainer = nullptr;
    if (judged_ && interests.classes && !has_validated_) {
        if (const std::optional<Trainer>& own = judged_->trainer) trainer = &*own;
    }
    if (trainer != nullptr)
        insight_.importances = importances(std::get<TreeModel>(judged_->model.rule), trainer->samples());
    publish(insight_);
    if (trainer == nullptr) return;
    insight_.accuracies = trainer->leave_strokes_out({.should_stop = device_.progress().should_stop});
    has_validated_ = true;
    publish(insight_);
}

}  // namespace voxwright
