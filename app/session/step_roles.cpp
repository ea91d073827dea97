#include "app/session/step_roles.hpp"

#include "app/engine/catalogue.hpp"
#include "classify/steps.hpp"
#include "filters/editing/retouch.hpp"
#include "filters/labels/label_file.hpp"

namespace voxwright {

PaintRole paint_role_of(const Invocation& invocation) {
    if (is_classifier(invocation)) return learns_from_strokes(invocation) ? PaintRole::learner : PaintRole::fixed_model;
    return applies_edits(invocation) ? PaintRole::editor : PaintRole::none;
}

Invocation new_learner_step() {
    return Invocation(classify_step);
}

Invocation new_edit_step(std::vector<LabelName> segments) {
    return with_edits(Invocation(retouch_step), {std::move(segments)});
}

Invocation new_label_file_step(const std::string& id) {
    Invocation step(labels_step);
    step.set("file", id);
    return step;
}

const Step& voxel_size_step() {
    return find_step(all_steps(), "spacing");
}

std::optional<Kind> declared_kind(const Invocation& invocation) {
    const auto* word = invocation.find<std::string>("kind");
    return word != nullptr ? kind_named(*word) : std::nullopt;
}

void set_declared_kind(Invocation& invocation, Kind kind) {
    invocation.set("kind", std::string(name_of(kind)));
}

Invocation new_reslice_step(const Vector3& x, const Vector3& y, const Vector3& through) {
    Invocation step(find_step(all_steps(), "reslice"));
    for (const auto& [name, vector] : {std::pair("x", x), {"y", y}, {"through", through}}) {
        // Rounded, since users read these in the step's fields.
        const Vector3 rounded = without_negative_zero(glm::round(vector * 1e6) / 1e6);
        step.set(name, Numbers{rounded.x, rounded.y, rounded.z});
    }
    return step;
}

}  // namespace voxwright
