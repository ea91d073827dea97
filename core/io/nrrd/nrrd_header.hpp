#pragma once

#include <teem/nrrd.h>

#include "core/io/raw/array_reader.hpp"

namespace voxwright {

/// Without the order of bytes, which is the file's and not the array's.
ArrayLayout interpret_nrrd_header(const Nrrd& nrrd);

}  // namespace voxwright
