#pragma once

#include <functional>

#include "app/engine/project/project.hpp"
#include "app/engine/project/scan_source.hpp"

namespace voxwright {

/// Throws if one of the outputs would replace a file that the project reads. Any thread may call it.
using OutputCheck = std::function<void(const std::vector<Path>& outputs)>;

OutputCheck output_check(const Source& source, const Project& project);

}  // namespace voxwright
