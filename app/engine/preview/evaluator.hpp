#pragma once

#include "app/engine/preview/diagnostics.hpp"
#include "app/engine/preview/layer_stager.hpp"
#include "app/engine/preview/particle_maker.hpp"
#include "app/engine/project/project.hpp"
#include "app/engine/project/source.hpp"
#include "core/pipeline/recipe_file.hpp"

namespace voxwright {

struct Request {
    std::shared_ptr<const DeviceVolume> original;
    Project work;
    /// Applies to classes, and not to other labels.
    LabelStyle class_style;
    /// Whether the shown step's input is wanted too.
    bool compares = false;
    /// If the shown step is slow, these go to `on_early_slices` first.
    SliceChoice slices;
    std::function<void(const std::array<Layers, 3>&)> on_early_slices;
    /// If it is set, labels are measured.
    std::optional<ParticleStyle> particles;
    /// Null unless the original is an excerpt. Automatic thresholds then come from it.
    std::shared_ptr<const WholeScan> whole;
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
    /// Of the step's input, if that was found.
    std::optional<Header> input;
};

struct Outcome {
    /// If a step fails, this shows its input.
    Layers layers;
    /// Of the steps that were reached.
    std::vector<StepStatus> steps;
    /// The input of the shown step, if it was asked for.
    Layers before;
    /// For each of those two that is reduced, the visible slices at full resolution.
    std::array<Layers, 3> slices, slices_before;
    /// Null unless they were asked for, and the result is labels.
    std::shared_ptr<const Particles> particles;
    /// How much came back to the host to make this outcome.
    std::int64_t downloaded_bytes = 0;
};

/// Runs stacks on the worker's thread. It keeps each step's result while memory allows, so an edit reruns only that
/// step and those after it.
class Evaluator {
public:
    Evaluator(Device& device, const Staging& staging)
        : device_(device), stager_(device, staging), particles_(device, staging), diagnostics_(device, staging) {}

    Outcome evaluate(const Request& request, const Progress& progress);
    /// What the shown step gives. Throws if a step fails.
    DeviceVolume result(const Request& request, const Progress& progress);
    /// The whole stack as a recipe for other scans: with models that travel, and without touch-ups.
    std::vector<RecipeEntry> travelling_recipe(const Request& request, const Progress& progress);
    /// The last such step among those that are shown, unless it fails.
    std::optional<Classifier> classifier(Request request, const Progress& progress);
    /// These two throw if there is none. The second gives its model for other scans.
    Classifier required_classifier(const Request& request, const Progress& progress);
    Model travelling_model(const Request& request, const Progress& progress);
    /// The work for other parts of the scan: with no strokes, but with such a model in each step whose own would not
    /// travel.
    Project travelling_work(Request request, const Progress& progress);
    void find_diagnostics(const Request& request, const RequestedOutputs& requested_outputs, const Progress& progress,
                          const std::function<void(const Diagnostics&)>& publish);
    /// Frees all that is kept.
    void forget();

private:
    /// What a step takes from the brush.
    struct Painting {
        Strokes strokes;
        std::vector<LabelName> classes;

        static Painting used_by(const StackEntry& entry, const Project& work);
        bool operator==(const Painting&) const = default;
    };

    /// A chain, and its result as it is shown.
    struct Computed {
        Chain chain;
        Link shown;

        explicit Computed(const Chain& own) : chain(own), shown(Chain(own).finish()) {}
    };

    struct Stage {
        StackEntry entry;
        Painting painting;
        std::shared_ptr<const Learned> learned;
        StepStatus status;
        std::optional<Computed> computed;
    };

    struct Reached {
        Computed computed;
        /// The input of the last step that ran.
        std::optional<Link> input;
    };

    Reached run_stack(const Request& request, const Progress& progress, std::vector<StepStatus>& statuses);
    /// How many of `entries` are unchanged, up to the last whose result is still there.
    [[nodiscard]] std::size_t reusable(const std::vector<StackEntry>& entries, const Project& work) const;
    /// `chain` is that before the step.
    Stage run_entry(const StackEntry& entry, const Request& request, bool is_last, Chain chain, StepStatus& status);
    std::shared_ptr<const Learned> learn(const Project& work, const DeviceVolume& scan, const Recipe& before);
    void give_early_slices(const Request& request, const Link& input, const Plan& plan, const Learned* learned);
    void make_room(std::int64_t bytes);
    /// Of the whole scan at the input of a step that follows `before`; null if there is no need.
    const GlobalStatistics* global_statistics_for(const Request& request, Recipe before, const Invocation& invocation);

    Device& device_;
    LayerStager stager_;
    ParticleMaker particles_;
    DiagnosticsCache diagnostics_;
    std::shared_ptr<const DeviceVolume> original_;
    std::optional<Computed> start_;
    std::vector<Stage> stages_;
    /// Whether each step's last run ended within a frame or two.
    std::map<StepId, bool> is_quick_;
};

}  // namespace voxwright
