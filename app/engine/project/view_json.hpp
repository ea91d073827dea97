#pragma once

#include "app/engine/project/keyframes.hpp"
#include "app/engine/project/project_layer.hpp"
#include "core/io/own_format.hpp"
#include "render/measurement.hpp"

namespace voxwright {

// As a scene stores them. Errors are clauses, and what is missing takes its default.

Json json_of(const View& view);
/// `size` is the original's.
View view_from(const Json& stored, const Index3& size);

Json json_of(const Keyframes& keyframes);
Keyframes keyframes_from(const Json& stored);

Json json_of(const std::vector<Measurement>& measurements);
std::vector<Measurement> measurements_from(const Json& stored);
/// Version 1 has only rulers, and keeps them in its view.
std::vector<Measurement> rulers_from(const Json& view);

/// Their files are named from `folder`.
Json json_of(const std::vector<ProjectLayer>& layers, const Path& folder);
std::vector<ProjectLayer> layers_from(const Json& stored, const Path& folder);

Json json_of(const LabelStyle& style);
LabelStyle label_style_from(const Json& stored);

}  // namespace voxwright
