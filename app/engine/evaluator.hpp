#pragma once

#include <deque>
#include <set>

#include "app/engine/layer_results.hpp"
#include "app/engine/project/project_inputs.hpp"
#include "app/engine/project/whole_scan.hpp"
#include "app/engine/result_file.hpp"
#include "app/engine/volume_cache.hpp"
#include "classify/train_step.hpp"

namespace voxwright {

/// A project, with its scan on the device.
struct OpenProject {
    std::shared_ptr<const DeviceVolume> original;
    Project project;
    /// Null unless the original is a subvolume. Automatic thresholds then come from the whole scan.
    std::shared_ptr<const WholeScan> whole;
    /// Where the original came from, and so where its other time points and channels are.
    Source source;
};

/// A result as it is shown. Each knows its sample.
struct ShownVolume {
    DeviceVolume volume;
    /// The last intensities up to it, over which labels are drawn.
    std::optional<DeviceVolume> reference_image;
    /// For the input of a step: its further inputs.
    std::vector<DeviceVolume> further;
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

/// How far the steps that are shown have come.
struct Evaluation {
    /// Of the whole stack, as far as it compiles.
    Graph graph;
    /// How many of its stages have run.
    std::size_t count = 0;
    /// Of those, and of the next if that failed.
    std::vector<StepStatus> steps;
    std::shared_ptr<const WholeScan> whole;
    /// As it was read, at the project's time point.
    std::shared_ptr<const DeviceVolume> scan;

    [[nodiscard]] bool has_failed() const { return steps.size() > count; }
    /// Throws the failure, if there is one.
    void check() const;
    /// The source that the voxels of its result come from.
    [[nodiscard]] const SourceRef& origin() const { return graph.result(count).origin; }
    /// What the last stage that ran gives.
    [[nodiscard]] DataType gives() const {
        return count > 0 ? graph.stages()[count - 1].invocation.step().gives : DataType::volume;
    }
};

/// A step that takes a model, as it last ran.
struct Classifier {
    std::shared_ptr<const TrainedModel> trained;
    DeviceVolume scan;
    std::vector<DeviceVolume> further;
};

/// Runs the steps of a project whose scan is on the device. It keeps each result while memory allows, so an edit reruns
/// only what depends on it. One thread uses it at a time.
class Evaluator {
public:
    /// Called before the last shown step runs, unless its result is there already.
    using BeforeLast = std::function<void(StepId id, const Stage& stage, const Plan& plan, const ShownVolume& input)>;

    explicit Evaluator(Device& device)
        : device_(device), storage_(device), executor_(device, storage_, true), volumes_(device) {}

    [[nodiscard]] Device& device() const { return device_; }
    VolumeCache& volumes() { return volumes_; }

    /// A step that fails ends it, unless fixed labels follow, and is not thrown. Strokes train at their own time point,
    /// and their model labels the others.
    Evaluation evaluate(const OpenProject& open, const Progress& progress, const BeforeLast& before_last = nullptr);
    ShownVolume volume_of(const Evaluation& evaluation, const ResultNodes& result, const Progress& progress);
    /// What the last stage gives, if that is of the same type as what `step` gives, and else what `step` gives after
    /// it. Its labels are those that are shown, so it covers all layers of a segmentation only while they have their
    /// names.
    Object object_of(const Evaluation& evaluation, const Invocation& step, const Progress& progress);
    /// The same for an export, which always covers all layers.
    Object object_of_layers(const Evaluation& evaluation, const Invocation& step, const Progress& progress);
    /// The last volume of each layer, for an evaluation whose origin has several.
    LayerResults volumes_of_layers(const Evaluation& evaluation, const Path& scratch_folder, const Progress& progress);
    /// How long it took to make such an object, if one step did.
    [[nodiscard]] double milliseconds_of(const Object& object) const;
    /// The last one that has run.
    std::optional<Classifier> classifier_of(const Evaluation& evaluation, const Progress& progress);
    /// The model of the last stage that trains or takes one, trained anew without position if it would not hold for
    /// other scans. Null if there is none.
    std::shared_ptr<const TrainedModel> transferable_model(const Evaluation& evaluation, const Progress& progress);
    /// The model that a stage trains or takes; null if it does neither.
    std::shared_ptr<const TrainedModel> model_of(const Stage& stage);

    /// Frees all that is kept. The options are for the files that steps name from now on.
    void reset(const OpenOptions& options = {});

private:
    /// Gives the project the model that its strokes train at their own time point.
    void keep_painted_model(OpenProject& open, const Progress& progress);
    OpenProject at_its_time(OpenProject open, const Progress& progress);
    Evaluation evaluate_all(const OpenProject& open, const Progress& progress, const BeforeLast& before_last);
    Evaluation evaluate_frame(const OpenProject& open, const Progress& progress, const BeforeLast& before_last);
    Evaluation compile(const OpenProject& open, const Progress& progress);
    /// Runs the same stages on one layer of the origin.
    Evaluation evaluate_layer(const Evaluation& evaluation, std::size_t layer, const Progress& progress);
    Object object_of_graph(const Evaluation& evaluation, const Invocation& step, const Progress& progress);
    void run(const Evaluation& evaluation, const Targets& targets, const Progress& progress,
             const BeforeLast& before_last = nullptr);
    [[nodiscard]] StepStatus status_of(const Evaluation& evaluation, const Stage& stage, StepId id) const;
    [[nodiscard]] ShownVolume held(const NodeRef& volume, const ResultNodes& result) const;
    /// With the further inputs of the stage's step.
    [[nodiscard]] ShownVolume held_input(const NodeRef& volume, const Stage& stage) const;

    Device& device_;
    DeviceStorage storage_;
    Executor executor_;
    VolumeCache volumes_;
    std::shared_ptr<const KeptModel> painted_model_;
    /// Of the last other time point of a scan that is open in part.
    std::shared_ptr<const WholeScan> whole_frame_;
    std::shared_ptr<NodePool> pool_ = std::make_shared<NodePool>();
    ProjectInputs inputs_;
    std::shared_ptr<const DeviceVolume> original_;
    SourceRef source_;
    /// The steps of `object_of`, whose results stay for as long as their inputs do.
    std::vector<Stage> branches_;
    /// The nodes that took their automatic values from the whole scan, by their order.
    std::set<std::uint64_t> with_global_statistics_;
    /// The last model that was read from a file, and the node that takes it.
    std::pair<NodeRef, std::shared_ptr<const TrainedModel>> stored_model_;
    /// The last few objects of merged layers, each with its counterpart that covers all layers.
    std::deque<std::pair<Object, Object>> objects_of_layers_;
};

}  // namespace voxwright
