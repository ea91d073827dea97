#include "app/engine/project/project_inputs.hpp"

#include "classify/train_step.hpp"
#include "filters/painting/retouch.hpp"

namespace voxwright {

Inputs ProjectInputs::of(const Project& project, const SourceRef& original) {
    const Index3& size = original->header.grid.size;
    const Painting strokes{project.strokes, project.classes, size,
                           project.kept_model() != nullptr ? project.kept : nullptr};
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
        }
        training_set_ = Object::of(std::move(set));
        strokes_ = strokes;
    }
    if (const Painting touch_ups{project.touch_ups, project.classes, size}; touch_ups != touch_ups_) {
        edits_ = Object::of(TouchUps{size, flatten_with_erased(project.touch_ups, size), project.classes});
        touch_ups_ = touch_ups;
    }
    return {original, project.embedded_volumes(), {{strokes_input, training_set_}, {touch_ups_input, edits_}}, files_};
}

}  // namespace voxwright
