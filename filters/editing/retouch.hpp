#pragma once

#include "core/pipeline/step.hpp"
#include "filters/editing/hand_edits.hpp"

namespace voxwright {

/// Applies hand edits. In a project it holds them as an object, and in a file as text.
extern const Step retouch_step;

bool applies_edits(const Invocation& invocation);
/// Null if it has none. Errors are clauses.
std::shared_ptr<const HandEdits> edits_of(const Invocation& invocation);
/// With those as an object.
Invocation with_edits(Invocation invocation, HandEdits edits);
/// With those that it holds as text. Any other step stays as it is.
Invocation with_edits_as_text(Invocation invocation);

/// For `Inputs::edit_cache`.
Object new_edit_cache();

}  // namespace voxwright
