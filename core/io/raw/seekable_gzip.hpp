#pragma once

#include <memory>

#include "core/io/raw/byte_source.hpp"

namespace voxwright {

/// Random access to compressed data, which `stored` describes. The sources that are open on one file share checkpoints
/// of the decoder, so a later time point or an earlier slab need not be unpacked from the start of the file.
std::unique_ptr<ByteSource> bytes_in_gzip(File file, const StoredBytes& stored);

}  // namespace voxwright
