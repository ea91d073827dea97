#include "app/engine/preview/preview.hpp"

#include <algorithm>

#include "app/engine/layer_volumes.hpp"
#include "core/io/nrrd/segments.hpp"
#include "core/pipeline/sample.hpp"
#include "filters/editing/retouch.hpp"
#include "filters/labels/segment_names.hpp"
#include "filters/measure/measure.hpp"

namespace voxwright {
namespace {

constexpr double quick_milliseconds = 40;

LabelStyle style_for(const Header& header, const Request& request) {
    return header.kind == Kind::labels && header.quantity == classes_quantity ? request.class_style : LabelStyle{};
}

std::vector<LabelName> segments_of(Device& device, const DeviceVolume& volume) {
    const Header& header = volume.header;
    if (header.kind == Kind::intensity || header.type == VoxelType::float32 || are_particles(header)) return {};
    if (header.kind == Kind::mask) return {name_of_label(header, 1)};
    std::vector<LabelName> named = header.names;
    std::erase_if(named, [](const LabelName& name) { return name.label == 0 || name.is_background; });
    return named.empty() ? segments_in({device, volume}, {}) : named;
}

}  // namespace

static_assert(ProjectLayer::most == FusedLayer::most);

Content Outcome::content(const Project& project) const {
    Content content{.layers = layers, .surfaces = surfaces};
    if (layers.is_empty()) return content;
    for (const ProjectLayer& layer : project.layers) {
        const auto staged = fused.find(layer.name);
        if (staged == fused.end() || staged->second.layers.is_empty()) continue;
        content.fused.push_back(
            {layer.name, staged->second.layers, moved(staged->second.resting_grid, layer.motion), layer.style});
    }
    content.measurements.reserve(project.measurements.size());
    const auto is_shown = [&](const Reading& reading) {
        const ProjectLayer* layer = project.find_layer(reading.layer);
        return layer == nullptr || layer->style.is_visible;
    };
    for (const Measurement& own : project.measurements) {
        std::vector<Reading> shown;
        std::ranges::copy_if(readings_for(own, readings), std::back_inserter(shown), is_shown);
        content.measurements.push_back({own, caption_of(own, shown, layers.grid())});
    }
    return content;
}

Request request_for(const SavedScene& scene, const Source& source, std::shared_ptr<const DeviceVolume> original,
                    std::shared_ptr<const WholeScan> whole) {
    return {.original = std::move(original),
            .project = scene.project,
            .class_style = scene.class_style,
            .slices = {scene.view.cursor, scene.view.slab_thickness},
            .particles = scene.shows_particles ? scene.particles : std::nullopt,
            .whole = std::move(whole),
            .source = source};
}

Outcome PreviewBuilder::evaluate(const Request& request, const Progress& progress) {
    const std::int64_t downloaded_before = device_.downloaded_bytes();
    bool is_new_edit = false;
    const auto before_last = [&](StepId id, const Stage& stage, const Plan& plan, const ShownVolume& input) {
        // A run that is cancelled stays marked as slow.
        const bool was_quick = std::exchange(is_quick_.try_emplace(id, device_.info().is_gpu).first->second, false);
        is_new_edit = applies_edits(stage.invocation);
        if (!was_quick && request.on_early_slices) give_early_slices(request, stage, plan, input);
    };
    const Evaluation evaluation = evaluator_.evaluate(request.open(), progress.part(0, 0.8), before_last);
    Outcome outcome{.steps = evaluation.steps, .may_overlap = evaluation.origin()->may_overlap()};
    for (const StepStatus& status : std::span(outcome.steps).first(evaluation.count))
        is_quick_[status.id] = status.milliseconds < quick_milliseconds;

    // Progress that starts again for each launcher would only flicker, so from here on the device just checks.
    const Progress checks{.should_stop = progress.should_stop};
    const Device::Watch watch(device_, checks);
    const ShownVolume result = evaluator_.volume_of(evaluation, evaluation.graph.result(evaluation.count), checks);
    // On a CPU, preparing the whole volume for 3D takes much longer than an edit.
    if (is_new_edit && request.on_early_slices && !device_.info().is_gpu && !request.particles)
        request.on_early_slices(slices_of(request, result));
    outcome.segments = segments_of(device_, result.volume);
    if (evaluation.gives() == DataType::surfaces)
        outcome.surfaces =
            evaluator_.object_of(evaluation, evaluation.graph.stages()[evaluation.count - 1].invocation, checks)
                .as<std::vector<Mesh>>();
    if (request.particles && (evaluation.gives() == DataType::table || result.volume.header.kind == Kind::labels)) {
        const auto table = evaluator_.object_of(evaluation, Invocation(measure_step), checks).as<Table>();
        outcome.measuring_milliseconds = evaluator_.milliseconds_of(Object(table));
        outcome.particles = particles_.particles_of(table, result.volume, *request.particles);
    } else {
        particles_.forget();
    }
    if (outcome.particles && outcome.particles->labels) {
        if (result.reference_image)
            outcome.layers = stager_.layers_of({*result.reference_image, result.reference_image}, {});
        outcome.layers.labels = outcome.particles->labels;
    } else {
        outcome.layers = stager_.layers_of(result, style_for(result.volume.header, request));
    }

    const auto details_of = [&](const ShownVolume& shown, const Layers& layers) {
        return layers.is_reduced() ? slices_of(request, shown) : std::array<Layers, 3>{};
    };
    outcome.slices = details_of(result, outcome.layers);
    if (request.compares && evaluation.count > 0 && !evaluation.has_failed()) {
        const ShownVolume input =
            evaluator_.volume_of(evaluation, evaluation.graph.stages()[evaluation.count - 1].input, checks);
        outcome.before = stager_.layers_of(input, style_for(input.volume.header, request));
        outcome.slices_before = details_of(input, outcome.before);
    }
    add_layers(request, evaluation, outcome, checks);
    stager_.forget_unused();
    outcome.downloaded_bytes = device_.downloaded_bytes() - downloaded_before;
    return outcome;
}

std::array<Layers, 3> PreviewBuilder::slices_of(const Request& request, const ShownVolume& shown) {
    std::array<Layers, 3> slices;
    const Header& header = shown.volume.header;
    for (int axis = 0; axis < 3; ++axis)
        slices.at(axis) = stager_.slice_of(shown, request.slices.box_in(header, axis), style_for(header, request));
    return slices;
}

void PreviewBuilder::add_layers(const Request& request, const Evaluation& evaluation, Outcome& outcome,
                                const Progress& progress) {
    const OpenProject open = request.open();
    const Grid view = view_grid(outcome.layers.header());
    for (const ProjectLayer& layer : open.project.layers) {
        StagedLayer& staged = outcome.fused[layer.name];
        try {
            const LayerVolume own = volume_of_layer(evaluator_, open, evaluation, layer, view, progress);
            ShownVolume shown{own.volume};
            if (own.volume.header.kind == Kind::intensity) shown.reference_image = own.volume;
            staged = {
                stager_.layers_of(shown, layer.is_result() ? style_for(own.volume.header, request) : LabelStyle{}),
                own.resting_grid};
        } catch (const Error& failure) {
            staged.failure = failure.what();
        }
    }
    outcome.readings = readings_of(evaluator_, open, evaluation, view, progress);
}

void PreviewBuilder::give_early_slices(const Request& request, const Stage& stage, const Plan& plan,
                                       const ShownVolume& input) {
    const Device::Watch watch(device_, {.should_stop = device_.progress().should_stop});
    // These need all of the volume.
    if (stage.result.volume != stage.step || plan.output.resliced_from || stage.step->other ||
        (plan.output.region && plan.output.kind == Kind::intensity))
        return;
    const BoxMaker make = plan.run_box
                              ? [&](const Box& box) { return plan.run_box(device_, input.volume, box, input.further); }
                              : box_maker_for(device_, plan, input.volume, request.slices);
    if (!make) return;

    std::array<Layers, 3> slices;
    for (int axis = 0; axis < 3; ++axis) {
        const Box box = request.slices.box_in(plan.output, axis);
        DeviceVolume part = make(box);
        if (part.header.region) part = run_step(device_, plan_region_fill(part.header), part).volume;
        slices.at(axis) = stager_.slice_of({part, part.header.kind == Kind::intensity ? part : input.reference_image},
                                           box, style_for(part.header, request));
    }
    request.on_early_slices(slices);
}

Diagnostics PreviewBuilder::find_diagnostics(const Request& request, const RequestedOutputs& requested_outputs,
                                             const Progress& progress) {
    if (requested_outputs == RequestedOutputs{}) {
        diagnostics_.forget();
        return {};
    }
    const Progress checks{.should_stop = progress.should_stop};
    Invocation measure(measure_step);
    measure.set("columns", "segments");
    OpenProject open = request.open();
    const ProjectLayer* layer = request.project.find_layer(request.project.measured_layer);
    if (layer != nullptr) {
        measure.set("intensity", layer->name);
        // A layer is opened only if a step takes it.
        open.project.stack.push_back({0, measure});
    }
    Evaluation evaluation = evaluator_.evaluate(open, checks);
    // The classes are those of the last volume.
    while (evaluation.gives() != DataType::volume) --evaluation.count;
    const ShownVolume result = evaluator_.volume_of(evaluation, evaluation.graph.result(evaluation.count), checks);
    SegmentTables tables;
    if (const Header& header = result.volume.header;
        requested_outputs.classes && header.kind != Kind::intensity && !are_particles(header)) {
        try {
            tables.measured = evaluator_.object_of(evaluation, measure, checks).as<Table>();
            tables.value_unit = value_unit_of(
                device_, layer != nullptr
                             ? volume_of_layer(evaluator_, open, evaluation, *layer, view_grid(header), checks).volume
                             : *evaluation.scan);
            Invocation compare(compare_step);
            compare.set("with", open.project.compared_file);
            if (!open.project.compared_file.empty())
                tables.compared = evaluator_.object_of(evaluation, compare, checks).as<Table>();
        } catch (const Error& failure) {
            tables.failure = failure.what();
        }
    }
    const auto classifier = evaluator_.classifier_of(evaluation, checks);
    const Device::Watch watch(device_, checks);
    Diagnostics found = diagnostics_.find(requested_outputs, result, tables, classifier);
    if (requested_outputs.structure) found.structure = structure_of(evaluator_, request.open(), progress);
    return found;
}

void PreviewBuilder::forget() {
    diagnostics_.forget();
    is_quick_.clear();
    particles_.forget();
    stager_.forget_unused();
}

}  // namespace voxwright
