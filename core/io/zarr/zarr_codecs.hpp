#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace voxwright {

/// A Zarr codec that turns bytes into bytes. `deflate` stands for both gzip and zlib.
enum class ZarrCodec { blosc, zstd, deflate, crc32c };

/// Throws if the codec is not supported.
ZarrCodec zarr_codec_named(std::string_view name);

/// The most that `bytes` may take once they are encoded.
constexpr std::int64_t most_encoded_bytes(std::int64_t bytes) {
    return 2 * bytes + 4096;
}

/// Undoes `codecs`, which are in the order of encoding, and returns the part of `target` that this has filled. Returns
/// nothing if the data is damaged, or does not fit.
std::optional<std::span<std::byte>> decode_zarr_bytes(std::span<const ZarrCodec> codecs, std::vector<std::byte> encoded,
                                                      std::span<std::byte> target);

}  // namespace voxwright
