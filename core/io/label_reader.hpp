#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// Corrects the label metadata of a file. A recorded background label is read as 0 and loses its name; in strokes it is
/// kept, and its name is marked as background. A mask to which another program has added labels is read as labels.
std::unique_ptr<Reader> with_corrected_labels(std::unique_ptr<Reader> reader, const OpenOptions& options,
                                              const Progress& progress);

}  // namespace voxwright
