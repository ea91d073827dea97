#pragma once

#include "app/engine/evaluator.hpp"
#include "app/engine/structure.hpp"
#include "classify/training/importance.hpp"
#include "classify/training/training.hpp"
#include "render/interop/gradient_samples.hpp"
#include "render/interop/staging.hpp"

namespace voxwright {

/// What is wanted beside a result. It is found after the result shows.
struct RequestedOutputs {
    bool classes = false;
    bool uncertainty = false;
    bool gradients = false;
    bool structure = false;

    bool operator==(const RequestedOutputs&) const = default;
};

/// Each has a row for each segment of the shown result, or is null.
struct SegmentTables {
    std::shared_ptr<const Table> measured, compared;
    /// Of the values that were measured, such as "HU"; empty if it is not known.
    std::string value_unit;
    /// Why one is missing.
    std::string failure;
};

struct Diagnostics {
    SegmentTables tables;
    std::vector<Importance> importances;
    Layers uncertainty;
    /// The most uncertain slice along each axis, in the original's indices.
    std::optional<Vector3> most_uncertain;
    std::shared_ptr<const GradientSamples> gradients;
    Structure structure;
};

/// Works on the worker's thread, and finds nothing twice.
class DiagnosticsCache {
public:
    DiagnosticsCache(Device& device, const Staging& staging) : device_(device), staging_(staging) {}

    Diagnostics find(const RequestedOutputs& requested_outputs, const ShownVolume& result, SegmentTables tables,
                     const std::optional<Classifier>& classifier);
    void forget();

private:
    void sample_gradients_of(const RequestedOutputs& requested_outputs, const ShownVolume& result);

    Device& device_;
    Staging staging_;
    Diagnostics diagnostics_;
    Buffer sampled_;
    std::shared_ptr<const TrainedModel> judged_;
};

}  // namespace voxwright
