#pragma once

#include <filesystem>

#include <glm/glm.hpp>

namespace voxwright {

/// Throws a `UsageError` unless ITK would take a file of this name for a text transform.
void check_transform_name(const std::filesystem::path& path);

/// ITK's text format, for an affine transform between patient points (LPS).
void write_itk_transform(const std::filesystem::path& path, const glm::dmat4& fixed_to_moving);

}  // namespace voxwright
