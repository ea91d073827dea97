#include "core/io/zarr/zarr_array.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include <blosc.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/error.hpp"

namespace voxwright {

namespace {

namespace fs = std::filesystem;
/// In the order of `StoredType::Class`.
constexpr std::string_view class_letters = "uif";

}  // namespace

void write_zarr_file(const Path& file, std::string_view bytes) {
    std::error_code ignored;
    fs::create_directories(file.parent_path(), ignored);
    const File handle(std::fopen(file.c_str(), "wbe"));
    if (!handle || std::fwrite(bytes.data(), 1, bytes.size(), handle.get()) != bytes.size() ||
        std::fflush(handle.get()) != 0)
        throw Error("{}", last_cause());
    // Start the write-back now, so that it overlaps with computing the next chunks.
    sync_file_range(fileno(handle.get()), 0, 0, SYNC_FILE_RANGE_WRITE);
}

Json ZarrArray::description() const {
    const char byte_order = type.bytes == 1 ? '|' : is_big_endian ? '>' : '<';
    return {{"zarr_format", 2},
            {"shape", shape},
            {"chunks", chunks},
            {"dtype",
             fmt::format("{}{}{}", byte_order, class_letters[static_cast<std::size_t>(type.number_class)], type.bytes)},
            {"compressor",
             {{"id", "blosc"}, {"cname", "lz4"}, {"clevel", 5}, {"shuffle", BLOSC_SHUFFLE}, {"blocksize", 0}}},
            {"fill_value", 0},
            {"order", "C"},
            {"filters", nullptr},
            {"dimension_separator", std::string(1, separator)}};
}

std::int64_t ZarrArray::chunk_bytes() const {
    return std::accumulate(chunks.begin(), chunks.end(), type.bytes, std::multiplies{});
}

std::string ZarrArray::key_of(const std::vector<std::int64_t>& place) const {
    const std::string between(1, separator);
    return fmt::format("{}{}", has_key_prefix ? "c" + between : "", fmt::join(place, between));
}

void ZarrArray::fill_chunk(std::span<std::byte> values) const {
    if (fill == 0) return static_cast<void>(std::memset(values.data(), 0, values.size()));
    auto bits = static_cast<std::uint64_t>(std::llround(std::isfinite(fill) ? std::clamp(fill, -9e18, 9e18) : 0));
    if (type.number_class == StoredType::Class::real)
        bits = type.bytes == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(fill))
                               : std::bit_cast<std::uint64_t>(fill);
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
        const std::int64_t place = i % type.bytes;
        values[i] = static_cast<std::byte>(bits >> 8 * (is_big_endian ? type.bytes - 1 - place : place));
    }
}

void ZarrArray::write_chunk(const std::vector<std::int64_t>& place, std::span<const std::byte> values) const {
    if (values.front() == std::byte{} && std::memcmp(values.data(), values.data() + 1, values.size() - 1) == 0) return;
    std::string packed(values.size() + BLOSC_MAX_OVERHEAD, '\0');
    const int bytes = blosc_compress_ctx(5, BLOSC_SHUFFLE, type.bytes, values.size(), values.data(), packed.data(),
                                         packed.size(), "lz4", 0, 1);
    if (bytes <= 0) throw Error("a chunk could not be compressed");
    write_zarr_file(folder / key_of(place), std::string_view(packed).substr(0, bytes));
}

}  // namespace voxwright
