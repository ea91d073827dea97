#pragma once

#include "core/io/format.hpp"

namespace voxwright::seg {

/// Reads a binary, fractional or label-map SEG (PS3.3 C.8.20). DCMTK's dcmseg is not used for this: it knows no label
/// maps, refuses files that lack an attribute which is of no use here, and holds all frames in memory.
std::unique_ptr<Reader> read_seg(const Path& path, const OpenOptions& options, const Progress& progress);

}  // namespace voxwright::seg
