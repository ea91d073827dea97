#include "app/engine/project_exports.hpp"

#include <algorithm>

#include "app/engine/catalogue.hpp"
#include "app/engine/project/edited_step.hpp"
#include "classify/features/further_volumes.hpp"
#include "classify/prediction/probabilities.hpp"
#include "classify/steps.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/volume_loading.hpp"
#include "core/scratch_file.hpp"
#include "filters/editing/retouch.hpp"
#include "filters/labels/segment_names.hpp"
#include "filters/measure/measure.hpp"
#include "filters/segmentation/drop_record.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {
namespace {

Evaluation evaluate_shown(Evaluator& evaluator, const OpenProject& open, const Progress& progress) {
    Evaluation evaluation = evaluator.evaluate(open, progress);
    evaluation.check();
    return evaluation;
}

Error missing_classifier() {
    return Error("There is no trained classifier at or before the selected step; paint two classes or more.");
}

}  // namespace

void export_shown(Evaluator& evaluator, const OpenProject& open, const ResultFile& file, const Progress& progress) {
    const Evaluation evaluation = evaluate_shown(evaluator, open, progress.part(0, 0.3));
    check_result_name(evaluation.gives(), file.path);
    if (evaluation.gives() == DataType::volume && evaluation.origin()->layer_count() > 1) {
        check_joinable(evaluation.graph.result(evaluation.count).shown->header(), evaluation.origin()->name);
        return evaluator.volumes_of_layers(evaluation, scratch_folder_beside(file.path), progress.part(0.3, 0.6))
            .write(file.path, progress.part(0.6, 1));
    }
    if (evaluation.gives() == DataType::volume) {
        const DeviceVolume volume =
            evaluator.volume_of(evaluation, evaluation.graph.result(evaluation.count), {}).volume;
        return save_volume(evaluator.device(), volume, *create_volume(file.path, volume.header), progress.part(0.3, 1));
    }
    if (evaluation.gives() == DataType::table && open.whole && open.whole->subvolume.is_reduced())
        throw Error(
            "These numbers are of a reduced overview, and not those of the scan. Run on whole scan writes its table.");
    write_object(evaluator.object_of_layers(evaluation, evaluation.graph.stages()[evaluation.count - 1].invocation, {}),
                 file);
}

void export_shown_surfaces(Evaluator& evaluator, const OpenProject& open, const ResultFile& file,
                           const Progress& progress) {
    check_result_name(DataType::surfaces, file.path);
    const Evaluation evaluation = evaluate_shown(evaluator, open, progress.part(0, 0.2));
    write_object(evaluator.object_of_layers(evaluation, Invocation(mesh_step), progress.part(0.2, 1)), file);
}

void export_transferable_model(Evaluator& evaluator, OpenProject open, const Path& path, const Progress& progress) {
    open.project.time = open.project.painted_time;
    check_result_name(DataType::model, path);
    const auto model =
        evaluator.transferable_model(evaluator.evaluate(open, progress.part(0, 0.5)), progress.part(0.5, 1));
    if (!model) throw missing_classifier();
    write_object(Object(model), {path});
}

void export_class_probabilities(Evaluator& evaluator, const OpenProject& open, const Path& path,
                                const Progress& progress) {
    const auto classifier = evaluator.classifier_of(evaluator.evaluate(open, progress.part(0, 0.3)), {});
    if (!classifier) throw missing_classifier();
    const Device::Watch watch(evaluator.device(), progress.part(0.3, 1));
    write_probabilities(classifier->trained->model, {evaluator.device(), classifier->scan}, path,
                        as_slabs(evaluator.device(), classifier->further));
}

Project transferable_project(Evaluator& evaluator, const OpenProject& open, const Progress& progress) {
    Project project = open.project;
    OpenProject partial = open;
    partial.project.time = project.painted_time;
    for (std::size_t i = 0; i < project.stack.size(); ++i) {
        StackEntry& entry = project.stack[i];
        if (!entry.enabled || !is_classifier(entry.invocation)) continue;
        partial.project.shown = i + 1;
        const Evaluation evaluation = evaluator.evaluate(partial, progress);
        if (evaluation.has_failed()) continue;
        const auto own = evaluator.model_of(evaluation.graph.stages()[evaluation.count - 1]);
        if (own->trainer || own->model.belongs_to_one_scan())
            entry.invocation = with_model(entry.invocation, evaluator.transferable_model(evaluation, progress)->model);
    }
    // They would fail without their strokes.
    for (StackEntry& entry : project.stack)
        entry.enabled &= entry.invocation.step().gives == DataType::volume || !learns_from_strokes(entry.invocation);
    project.strokes.clear();
    for (StackEntry& entry : project.stack) {
        if (applies_edits(entry.invocation))
            entry.invocation = with_edits(entry.invocation, {edits_in(entry).segments});
    }
    project.keyframes.clear();
    project.kept.reset();
    return project;
}

std::vector<RecipeEntry> transferable_recipe(Evaluator& evaluator, const OpenProject& open, const Progress& progress) {
    std::vector<RecipeEntry> entries = without_painting(transferable_project(evaluator, open, progress).entries());
    if (std::ranges::any_of(enabled_steps(entries), learns_from_strokes))
        throw Error("The step Classify has no model yet; paint two classes or more.");
    return entries;
}

void use_each_scans_own_layers(Project& project, const Source& scan) {
    if (project.stack.empty() || scan.options.channel) return;
    Invocation& first = project.stack.front().invocation;
    const auto is_the_scan = [&](const NamedFile& file) {
        std::error_code ignored;
        const auto own = project.segmentations.find(file.name);
        return file.use == VolumeUse::labels && own != project.segmentations.end() && own->second.whole()->layered &&
               std::filesystem::equivalent(file.name, scan.path, ignored);
    };
    if (std::ranges::any_of(files_named_by({RecipeEntry{first}}), is_the_scan))
        first = treating_as(Kind::labels, {}, first.value("as"));
}

StartingLabels starting_labels(Evaluator& evaluator, const OpenProject& open, const Progress& progress) {
    const Progress checks{.should_stop = progress.should_stop};
    const Evaluation evaluation = evaluate_shown(evaluator, open, progress.part(0, 0.5));
    const DeviceVolume shown =
        evaluator.volume_of(evaluation, evaluation.graph.result(evaluation.count), checks).volume;
    const Header& header = shown.header;
    StartingLabels start{{.from_original = glm::inverse(to_original_indices(header))}};
    if (header.kind == Kind::intensity) return start;
    check_label_type(header);

    const Slabs voxels(evaluator.device(), shown);
    DroppedParticles dropped = header.dropped;
    Warnings ignored;
    verify_drops(dropped, voxels, ignored);
    start.fixed.fraction_before_dropping = dropped.fraction_before;
    start.fixed.lacks_border_particles = dropped.at_border;
    std::vector<std::shared_ptr<Reader>> layers{reader_of(voxels)};
    if (evaluation.origin()->layer_count() > 1) {
        const LayerResults results = evaluator.volumes_of_layers(evaluation, usual_scratch_folder(), checks);
        layers = results.stored_layers(*results.volumes(checks));
    }
    const Segmentation labels = Segmentation::of(layers, edited_labels_name, progress.part(0.5, 1));
    start.is_too_large = labels.json_bytes() > most_text_bytes / 2;
    start.fixed.labels = labels;
    if (are_particles(header)) return start;
    start.segments = segments_in(voxels, labels.whole()->header.names);
    return start;
}

std::optional<Model> learned_model(Evaluator& evaluator, OpenProject open, const Progress& progress) {
    open.project.shown = open.project.first_learner() + 1;
    if (open.project.shown > open.project.stack.size()) return std::nullopt;
    try {
        const Evaluation evaluation = evaluate_shown(evaluator, open, progress);
        const Model& model = evaluator.model_of(evaluation.graph.stages()[evaluation.count - 1])->model;
        // Scenes hold only trees.
        return std::holds_alternative<TreeModel>(model.rule) ? std::optional(model) : std::nullopt;
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception&) {
        // A scene is saved even if the device is lost or the memory is spent. The strokes give its model again.
        return std::nullopt;
    }
}

}  // namespace voxwright
