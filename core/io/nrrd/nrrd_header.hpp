#pragma once

#include <teem/nrrd.h>

#include "core/io/raw/array_reader.hpp"

namespace voxwright {

/// The layout leaves out the byte order, which belongs to the file and not to the array.
/// Of a segmentation, it takes the names of the layer `channel`.
ArrayLayout interpret_nrrd_header(const Nrrd& nrrd, std::int64_t channel);

}  // namespace voxwright
