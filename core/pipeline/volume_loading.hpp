#pragma once

#include "core/compute/slabs.hpp"
#include "core/io/formats.hpp"

namespace voxwright {

// These move a volume between a file and the device a few slices at a time, so the host never holds all of it.

DeviceVolume load_volume(Device& device, Reader& reader, const Progress& progress = {});
void save_volume(Device& device, const DeviceVolume& volume, Writer& writer, const Progress& progress = {});
/// Passes a stored volume to a writer that only the first rank has, and does not finish that. All ranks call it.
void hand_to_first(const Slabs& volume, Writer* writer, const Progress& progress);

/// The slices of a file, for `Slabs`.
std::shared_ptr<SliceStore> store_of(const std::shared_ptr<Reader>& reader);
/// A file, held as `volume` is: on the device, or in as many slabs.
Slabs load_beside(const Slabs& volume, const std::shared_ptr<Reader>& reader);
/// The slices of a volume that no other rank has a part of.
std::unique_ptr<Reader> reader_of(const Slabs& volume);

}  // namespace voxwright
