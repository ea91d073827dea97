#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// Reads an excerpt as a volume of its own, which keeps its place in space. Throws if it does not lie within the
/// volume.
std::unique_ptr<Reader> subvolume_of(std::shared_ptr<Reader> reader, const Subvolume& subvolume);

}  // namespace voxwright
