#pragma once

#include "app/document/work.hpp"
#include "render/interop/staging.hpp"

namespace voxwright {

struct Request {
    std::shared_ptr<const DeviceVolume> original;
    Work work;
    /// Applies to classes that come from the strokes.
    HiddenLabels hidden_classes;
};

struct StepStatus {
    StepId id = 0;
    std::string name;
    double milliseconds = 0;
    std::optional<double> training_milliseconds;
    Findings findings;
    /// Warnings, or why the step failed.
    std::vector<std::string> notes;
    bool failed = false;
};

struct Outcome {
    /// If a step fails, this shows its input.
    Scene scene;
    /// Of the steps that were reached.
    std::vector<StepStatus> steps;
    /// The step that gave the scene's intensities their scale, such as one that turned labels into intensities.
    StepId scale = 0;
    /// How much came back to the host to make this outcome.
    std::int64_t downloaded_bytes = 0;
};

/// Runs stacks on the worker's thread. It keeps each step's result while memory allows, so an edit reruns only that
/// step and those after it.
class Evaluator {
public:
    Evaluator(Device& device, const Staging& staging) : device_(device), staging_(staging) {}

    Outcome evaluate(const Request& request, const Progress& progress);
    /// What the shown step gives. Throws if a step fails.
    DeviceVolume result(const Request& request, const Progress& progress);
    /// Frees all that is kept.
    void forget();

private:
    struct State {
        DeviceVolume volume;
        /// The last intensities so far, over which labels are drawn.
        std::optional<DeviceVolume> backdrop;
        StepId scale = 0;
        bool from_strokes = false;
    };

    struct Stage {
        StackEntry entry;
        Strokes strokes;  // if it learns from them
        StepStatus status;
        std::optional<State> state;
    };

    State run_stack(const Request& request, const Progress& progress, std::vector<StepStatus>& statuses);
    State run_entry(const StackEntry& entry, const Strokes& strokes, const State& input, StepStatus& status);
    Scene stage_scene(const State& state, const HiddenLabels& hidden_classes);

    Device& device_;
    Staging staging_;
    std::shared_ptr<const DeviceVolume> original_;
    std::vector<Stage> stages_;

    Scene staged_;
    Buffer staged_intensity_;
    Buffer staged_labels_;
};

}  // namespace voxwright
