#pragma once

#include "app/engine/run.hpp"
#include "classify/train_step.hpp"

namespace voxwright {

/// The recipe with steps that train on the strokes in a file, wherever it learns from strokes. If it does nowhere, it
/// classifies at its end. The volumes of `Training::also` join those that the steps name.
Recipe segmenting(const Recipe& recipe, const std::string& strokes, const Training& training);

struct PaintedInput {
    Input scan;
    /// Labels on the scan's grid, with 0 for unpainted. Their name may be empty.
    SourceRef strokes;
};

/// Trains a model for other scans, after the steps of a recipe that come before its classifier. `run_scan` runs the
/// steps of one scan, as `run` does. Each scan has the volumes of `Training::also`, and those that
/// the classifier names, among its own sources. The result is a `TrainedModel`.
Object train_on_scans(std::span<const PaintedInput> scans, Recipe recipe, Training training,
                      const std::function<RunReport(const Input& scan, const Recipe& steps)>& run_scan);

}  // namespace voxwright
