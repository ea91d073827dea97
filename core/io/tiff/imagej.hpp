#pragma once

#include "core/io/tiff/tiff_stack.hpp"

namespace voxwright {

/// Reads a file whose description is ImageJ's, with calibrated values. If `is_slice`, it is one slice of a sequence,
/// and its description may be that of the whole stack.
Planes imagej_planes(const TiffStack& stack, bool is_slice);

}  // namespace voxwright
