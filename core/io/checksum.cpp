#include "core/io/checksum.hpp"

#include <zlib.h>

namespace voxwright {

void ChecksumReader::read(std::int64_t first, std::span<std::byte> slices) {
    reader_.read(first, slices);
    checksum_ =
        static_cast<std::uint32_t>(crc32_z(checksum_, reinterpret_cast<const Bytef*>(slices.data()), slices.size()));
}

}  // namespace voxwright
