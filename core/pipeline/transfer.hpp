#pragma once

#include "core/compute/block.hpp"
#include "core/io/formats.hpp"

namespace voxwright {

// These move a volume between a file and the device a few slices at a time, so the host never holds all of it.

DeviceVolume load_volume(Device& device, Reader& reader, const Progress& progress = {});
void save_volume(Device& device, const DeviceVolume& volume, Writer& writer, const Progress& progress = {});

}  // namespace voxwright
