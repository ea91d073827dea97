#pragma once

#include <string>

#include "classify/model/model.hpp"

namespace voxwright {

/// The JSON that docs/formats.md describes.
std::string model_to_text(const Model& model);

/// Errors are lower-case clauses for the caller to complete. `name` is the file name that they mention.
Model model_from_text(const std::string& text, const std::string& name);

}  // namespace voxwright
