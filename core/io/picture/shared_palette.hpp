#pragma once

#include "core/io/picture/picture_file.hpp"

namespace voxwright {

/// The palette that numbers the colours of all these PNG or BMP slices alike. It is empty if they are grey.
///
/// Programs that pick a palette for each picture give one colour different indices. Then the background becomes 0,
/// the other colours are numbered as they appear, and a warning says so.
Palette shared_palette(const std::vector<Path>& slices, Warnings& warnings);

}  // namespace voxwright
