#pragma once

#include <string>

#include "core/picture.hpp"

namespace voxwright {

/// The bytes of a PNG file.
std::string encode_png(const Picture& picture);

}  // namespace voxwright
