#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace voxwright {

/// Decodes one component of a codestream or JP2 file. Returns nothing if it is corrupt or has a different size.
std::optional<std::vector<std::int32_t>> decode_jpeg2000(std::span<const std::uint8_t> bytes, int width, int height,
                                                         int component);

bool begins_jpeg2000(std::span<const std::uint8_t> bytes);

}  // namespace voxwright
