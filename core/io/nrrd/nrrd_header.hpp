#pragma once

#include <teem/nrrd.h>

#include "core/io/raw/array_reader.hpp"

namespace voxwright {

/// The layout leaves out the byte order, which belongs to the file and not to the array.
ArrayLayout interpret_nrrd_header(const Nrrd& nrrd);

}  // namespace voxwright
