#pragma once

#include "classify/training/training.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

/// Gives a `TrainedModel`.
extern const Step train_step;

/// The name of the recipe's input that holds a `TrainingSet`.
inline constexpr const char* strokes_input = "strokes";

/// What the step `train` learns from.
struct TrainingSet {
    /// On the original's grid. It is called only when the step runs.
    std::function<std::shared_ptr<const NamedStrokes>()> strokes;
    /// They lie on the grid of the step's input instead.
    bool lies_on_input = false;
    /// The class that yields 0, unless the step names one.
    std::optional<std::uint32_t> background;
    /// A model that these strokes gave before. It takes the place of a new one after the same steps.
    std::optional<Model> kept_model;
    Recipe steps_before_kept_model;
    /// Whether that model was trained on another time point. Otherwise its further volumes must be unchanged too.
    bool is_kept_from_other_time = false;
    /// For a model of several scans: the samples of the earlier ones, and whether further ones follow.
    std::optional<Trainer> earlier_scans;
    bool has_later_scans = false;
};

/// With strokes that are at hand.
TrainingSet training_set(NamedStrokes strokes);

struct TrainedModel {
    /// It is empty if further scans follow.
    Model model;
    /// It is missing if the model came from a file.
    std::optional<Trainer> trainer;

    /// Those that training found, if any.
    [[nodiscard]] SharedDistances distances() const { return trainer ? trainer->distances() : nullptr; }
};

/// The step with these settings. Its strokes are the recipe's.
Invocation training_step(const Training& training);

}  // namespace voxwright
