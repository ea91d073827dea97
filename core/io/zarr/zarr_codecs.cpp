#include "core/io/zarr/zarr_codecs.hpp"

#include <algorithm>
#include <climits>
#include <memory>

#include <blosc.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include "core/error.hpp"

namespace voxwright {

namespace {

/// Verifies the checksum at the end, and takes it off.
bool strip_crc32c(std::vector<std::byte>& bytes) {
    if (bytes.size() < 4 || bytes.size() > INT_MAX) return false;
    const std::size_t count = bytes.size() - 4;
    std::uint32_t stored = 0;
    for (std::size_t i = 0; i < 4; ++i) stored |= std::to_integer<std::uint32_t>(bytes[count + i]) << 8 * i;
    bytes.resize(count);
    return ~crc32_iscsi(reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(count), UINT32_MAX) == stored;
}

std::optional<std::size_t> inflate_zarr_bytes(std::span<std::byte> packed, std::span<std::byte> target) {
    const auto stream = std::make_unique<inflate_state>();
    isal_inflate_init(stream.get());
    stream->next_in = reinterpret_cast<std::uint8_t*>(packed.data());
    stream->avail_in = static_cast<std::uint32_t>(packed.size());
    stream->next_out = reinterpret_cast<std::uint8_t*>(target.data());
    stream->avail_out = static_cast<std::uint32_t>(target.size());
    // Parallel compressors write several members in a row.
    while (stream->avail_in > 0 && stream->avail_out > 0) {
        isal_inflate_reset(stream.get());
        stream->crc_flag = *stream->next_in == 0x1f ? ISAL_GZIP : ISAL_ZLIB;
        if (isal_inflate(stream.get()) != ISAL_DECOMP_OK || stream->block_state != ISAL_BLOCK_FINISH)
            return std::nullopt;
    }
    return target.size() - stream->avail_out;
}

std::optional<std::size_t> decompress_zarr_bytes(ZarrCodec codec, std::span<std::byte> packed,
                                                 std::span<std::byte> target) {
    if (codec == ZarrCodec::deflate) return inflate_zarr_bytes(packed, target);
    std::size_t bytes = 0;
    if (codec == ZarrCodec::zstd) {
        bytes = ZSTD_decompress(target.data(), target.size(), packed.data(), packed.size());
        return ZSTD_isError(bytes) == 0 ? std::optional(bytes) : std::nullopt;
    }
    const bool is_sound = blosc_cbuffer_validate(packed.data(), packed.size(), &bytes) == 0 && bytes <= target.size() &&
                          blosc_decompress_ctx(packed.data(), target.data(), bytes, 1) == static_cast<int>(bytes);
    return is_sound ? std::optional(bytes) : std::nullopt;
}

}  // namespace

ZarrCodec zarr_codec_named(std::string_view name) {
    constexpr std::string_view prefix = "numcodecs.";
    const std::string_view own = name.starts_with(prefix) ? name.substr(prefix.size()) : name;
    if (own == "blosc") return ZarrCodec::blosc;
    if (own == "zstd") return ZarrCodec::zstd;
    if (own == "gzip" || own == "zlib") return ZarrCodec::deflate;
    if (name == "crc32c") return ZarrCodec::crc32c;
    throw Error("it is encoded with '{}', and only blosc, zstd, zlib, gzip and crc32c are supported",
                name.substr(0, 40));
}

std::optional<std::span<std::byte>> decode_zarr_bytes(std::span<const ZarrCodec> codecs, std::vector<std::byte> encoded,
                                                      std::span<std::byte> target) {
    for (std::size_t i = codecs.size(); i-- > 0;) {
        if (codecs[i] == ZarrCodec::crc32c) {
            if (!strip_crc32c(encoded)) return std::nullopt;
            continue;
        }
        std::vector<std::byte> between(i > 0 ? most_encoded_bytes(std::ssize(target)) : 0);
        const auto bytes = decompress_zarr_bytes(codecs[i], encoded, i > 0 ? between : target);
        if (!bytes) return std::nullopt;
        if (i == 0) return target.first(*bytes);
        between.resize(*bytes);
        encoded = std::move(between);
    }
    if (encoded.size() > target.size()) return std::nullopt;
    std::ranges::copy(encoded, target.begin());
    return target.first(encoded.size());
}

}  // namespace voxwright
