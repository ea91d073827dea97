#pragma once

#include "app/engine/project/keyframes.hpp"
#include "core/io/own_format.hpp"

namespace voxwright {

// As a scene stores them. Errors are clauses, and what is missing takes its default.

Json json_of(const View& view);
/// `size` is the original's.
View view_from(const Json& stored, const Index3& size);

Json json_of(const Keyframes& keyframes);
Keyframes keyframes_from(const Json& stored);

Json json_of(const LabelStyle& style);
LabelStyle label_style_from(const Json& stored);

}  // namespace voxwright
