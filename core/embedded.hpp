#pragma once

#include <map>
#include <string_view>

namespace voxwright {

/// The files of shaders/ and resources/, by their path in the source tree.
using EmbeddedFiles = std::map<std::string_view, std::string_view>;

const EmbeddedFiles& embedded_files();

}  // namespace voxwright
