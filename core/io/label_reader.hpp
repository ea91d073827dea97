#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// Corrects what a file says of its labels. A recorded background is read as 0 and loses its name; in strokes it stays,
/// and its name is marked. A mask into which another program has put several labels is labels.
std::unique_ptr<Reader> with_corrected_labels(std::unique_ptr<Reader> reader, const OpenOptions& options,
                                              const Progress& progress);

}  // namespace voxwright
