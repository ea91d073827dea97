#pragma once

#include "classify/training/importance.hpp"
#include "classify/training/training.hpp"
#include "core/pipeline/chain.hpp"
#include "filters/measure/particle.hpp"
#include "render/interop/gradient_samples.hpp"
#include "render/interop/staging.hpp"

namespace voxwright {

/// What is wanted beside a result. It is found after the result shows.
struct RequestedOutputs {
    bool classes = false;
    bool uncertainty = false;
    bool gradients = false;

    bool operator==(const RequestedOutputs&) const = default;
};

struct Diagnostics {
    /// A row for each label of the shown result, without the Feret diameter.
    std::shared_ptr<const ParticleTable> classes;
    std::vector<Importance> importances;
    /// On left-out strokes.
    std::vector<ClassAccuracy> accuracies;
    Layers uncertainty;
    /// In the original's indices, where the most doubtful slice of each axis lies.
    std::optional<Vector3> most_uncertain;
    std::shared_ptr<const GradientSamples> gradients;
};

struct Learned {
    Model model;
    /// It is missing if the model came from a file.
    std::optional<Trainer> trainer;
};

/// A `classify` step as it last ran.
struct Classifier {
    std::shared_ptr<const Learned> learned;
    DeviceVolume scan;
};

/// Works on the worker's thread, and finds nothing twice.
class DiagnosticsCache {
public:
    DiagnosticsCache(Device& device, const Staging& staging) : device_(device), staging_(staging) {}

    /// `publish` gets each stage, the quickest first.
    void find(const RequestedOutputs& requested_outputs, const Link& result,
              const std::optional<Classifier>& classifier, const std::function<void(const Diagnostics&)>& publish);
    void forget();

private:
    void find_for_result(const RequestedOutputs& requested_outputs, const Link& result);

    Device& device_;
    Staging staging_;
    Diagnostics diagnostics_;
    Buffer measured_, sampled_;
    std::shared_ptr<const Learned> judged_;
    bool has_validated_ = false;
};

}  // namespace voxwright
