#pragma once

#include "core/io/picture/planes.hpp"

namespace voxwright {

/// Decodes the next few slices on all cores while slices are read in order. `planes.read` must be safe to call from
/// several threads.
void read_ahead(Planes& planes);

}  // namespace voxwright
