#pragma once

#include <string>

#include "classify/model/model.hpp"

namespace voxwright {

/// The JSON that docs/formats.md describes.
std::string model_to_text(const Model& model);

/// Its errors are clauses; `name` is the file that they mention.
Model model_from_text(const std::string& text, const std::string& name);

}  // namespace voxwright
