#pragma once

#include "app/engine/project/project.hpp"
#include "core/io/files/files.hpp"

namespace voxwright {

// The steps that the session adds by itself. What a step in the stack does is read from its description.

/// What a step does with the brush.
enum class PaintRole {
    none,
    /// A classifier that is trained on the strokes.
    learner,
    /// A classifier that was given a model.
    fixed_model,
    /// It applies hand edits.
    editor
};

PaintRole paint_role_of(const Invocation& invocation);

Invocation new_learner_step();
Invocation new_edit_step(std::vector<LabelName> segments);
Invocation new_label_file_step(const std::string& id);
const Step& voxel_size_step();

/// The kind of voxels that a step declares, if it is such a step.
std::optional<Kind> declared_kind(const Invocation& invocation);
void set_declared_kind(Invocation& invocation, Kind kind);

/// Onto the grid whose x and y axes have these directions, and which has a voxel at the position `through`.
Invocation new_reslice_step(const Vector3& x, const Vector3& y, const Vector3& through);

}  // namespace voxwright
