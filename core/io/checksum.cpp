#include "core/io/checksum.hpp"

#include <isa-l/crc.h>

namespace voxwright {

void ChecksumReader::read(std::int64_t first, std::span<std::byte> slices) {
    reader_.read(first, slices);
    checksum_ = crc32_gzip_refl(checksum_, reinterpret_cast<const std::uint8_t*>(slices.data()), slices.size());
}

}  // namespace voxwright
