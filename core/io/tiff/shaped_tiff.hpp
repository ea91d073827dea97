#pragma once

#include "core/io/tiff/tiff_stack.hpp"

namespace voxwright {

/// Reads a file by the shape and axes that the Python package tifffile stores as JSON. Without those, each page is a
/// slice.
Planes shaped_planes(const TiffStack& stack);

}  // namespace voxwright
