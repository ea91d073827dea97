#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// Reads a subvolume as a volume of its own, at the same position in space. Throws if it is not within the volume.
std::unique_ptr<Reader> subvolume_of(std::shared_ptr<Reader> reader, const Subvolume& subvolume);

}  // namespace voxwright
