#include "app/engine/project/project_inputs.hpp"

#include "classify/train_step.hpp"

namespace voxwright {

SourceRef ProjectInputs::open(const ProjectLayer& layer, const Source& source) {
    OpenLayer& known = layers_[layer.name];
    if (!known.resting || known.source.path != source.path || known.source.options != source.options ||
        !is_unchanged(*known.resting))
        known = {source,
                 open_source(source.path, layer.is_labels ? VolumeUse::labels : VolumeUse::input, source.options)};
    if (layer.motion == no_motion) return known.resting;
    if (!known.moved || known.moved->motion != layer.motion) {
        VolumeSource placed = *known.resting;
        Header header = placed.header;
        header.grid = moved(header.grid, layer.motion);
        // Its slices are no longer those of the files.
        header.dicom_source = nullptr;
        placed.motion = layer.motion;
        placed.moved_header = std::make_shared<const Header>(std::move(header));
        known.moved = std::make_shared<VolumeSource>(std::move(placed));
    }
    return known.moved;
}

Inputs ProjectInputs::of(const Project& project, const SourceRef& original, const Source& scan) {
    const Index3& size = original->header.grid.size;
    const Painting strokes{project.strokes, project.classes, size,
                           project.kept_model() != nullptr ? project.kept : nullptr,
                           project.time != project.painted_time};
    if (strokes != strokes_) {
        TrainingSet set{.strokes =
                            [strokes] {
                                return std::make_shared<const NamedStrokes>(
                                    NamedStrokes{flatten(strokes.strokes, strokes.size), strokes.classes});
                            },
                        .background = project.background()};
        if (strokes.kept) {
            set.kept_model = strokes.kept->model;
            set.steps_before_kept_model = strokes.kept->before;
            set.is_kept_from_other_time = strokes.is_from_other_time;
        }
        training_set_ = Object::of(std::move(set));
        strokes_ = strokes;
    }

    if (scan.times > 1) files_->follow_time(project.time);
    Inputs inputs{.original = original,
                  .volumes = project.embedded_volumes(),
                  .objects = {{strokes_input, training_set_}},
                  .files = files_,
                  .time = project.edited_time(scan.times),
                  .edit_cache = edit_cache_};
    for (const ProjectLayer& layer : project.layers_taken_by(enabled_steps(project.entries()))) {
        try {
            inputs.volumes[layer.name] = open(layer, layer.source(scan, original->header, project.time));
        } catch (const Error& failure) {
            inputs.failures[layer.name] = failure.what();
        }
    }
    return inputs;
}

}  // namespace voxwright
