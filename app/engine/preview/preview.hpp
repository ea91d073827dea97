#pragma once

#include "app/engine/preview/diagnostics.hpp"
#include "app/engine/preview/layer_stager.hpp"
#include "app/engine/preview/particle_maker.hpp"
#include "app/engine/project/scene_file.hpp"
#include "app/engine/readings.hpp"
#include "render/content.hpp"

namespace voxwright {

struct Request {
    std::shared_ptr<const DeviceVolume> original;
    Project project;
    /// Applies to classes, and not to other labels.
    LabelStyle class_style;
    /// Whether the shown step's input is wanted too.
    bool compares = false;
    /// If the shown step is slow, these go to `on_early_slices` first.
    SliceChoice slices;
    std::function<void(const std::array<Layers, 3>&)> on_early_slices;
    /// If it is set, labels are measured.
    std::optional<ParticleStyle> particles;
    /// Null unless the original is a subvolume.
    std::shared_ptr<const WholeScan> whole;

    Source source;

    [[nodiscard]] OpenProject open() const { return {original, project, whole, source}; }
};

/// For what a scene showed.
Request request_for(const SavedScene& scene, const Source& source, std::shared_ptr<const DeviceVolume> original,
                    std::shared_ptr<const WholeScan> whole = nullptr);

/// A layer of the project, ready for its textures.
struct StagedLayer {
    /// Empty if it has failed.
    Layers layers;
    Grid resting_grid;
    std::string failure;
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
    /// Null unless they were asked for, and the shown step gives a table or labels.
    std::shared_ptr<const Particles> particles;
    double measuring_milliseconds = 0;
    /// How much came back to the host to make this outcome.
    std::int64_t downloaded_bytes = 0;
    /// By the names of the project's layers.
    std::map<std::string, StagedLayer> fused;
    std::vector<Readings> readings;
    /// Of a mask or labels other than particles.
    std::vector<LabelName> segments;
    /// Whether the labels come from several layers.
    bool may_overlap = false;
    /// If the shown step gives any.
    std::shared_ptr<const std::vector<Mesh>> surfaces;

    /// With the styles, motions and measurements that the project has by now.
    [[nodiscard]] Content content(const Project& project) const;
};

/// Prepares the results of an `Evaluator` for the textures of one OpenGL context. Several may share that evaluator, and
/// so its cache, as the window and a figure do.
class PreviewBuilder {
public:
    PreviewBuilder(Evaluator& evaluator, const Staging& staging)
        : evaluator_(evaluator),
          device_(evaluator.device()),
          stager_(device_, staging),
          particles_(device_, staging),
          diagnostics_(device_, staging) {}

    Outcome evaluate(const Request& request, const Progress& progress);
    Diagnostics find_diagnostics(const Request& request, const RequestedOutputs& requested_outputs,
                                 const Progress& progress);
    /// Frees all that it keeps itself.
    void forget();

private:
    std::array<Layers, 3> slices_of(const Request& request, const ShownVolume& shown);
    void add_layers(const Request& request, const Evaluation& evaluation, Outcome& outcome, const Progress& progress);
    void give_early_slices(const Request& request, const Stage& stage, const Plan& plan, const ShownVolume& input);

    Evaluator& evaluator_;
    Device& device_;
    LayerStager stager_;
    ParticleMaker particles_;
    DiagnosticsCache diagnostics_;
    /// Whether each step's last run ended within a frame or two.
    std::map<StepId, bool> is_quick_;
};

}  // namespace voxwright
