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
#include <zstd.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

namespace fs = std::filesystem;
constexpr std::int64_t largest_chunk = 1 << 30;
/// In the order of `StoredType::Class`.
constexpr std::string_view class_letters = "uif";

void take_type(const std::string& name, ZarrArray& array) {
    const std::size_t letter =
        name.size() == 3 ? class_letters.find(name[1] == 'b' ? 'u' : name[1]) : std::string::npos;
    if (letter == std::string::npos ||
        std::string_view(name[1] == 'f' ? "48" : "1248").find(name[2]) == std::string::npos)
        throw Error("it holds numbers of the type '{}', which is not supported", name);
    array.type = {static_cast<StoredType::Class>(letter), name[2] - '0'};
    array.is_big_endian = name[0] == '>';
}

std::vector<std::int64_t> sides_from(const Json& stored) {
    if (!std::all_of(stored.begin(), stored.end(), [](const Json& side) { return side.is_number_integer(); }))
        throw Error("the sizes of its array must be whole numbers");
    return stored;
}

double fill_from(const Json& stored) {
    if (stored.is_string()) return stored == "Infinity" ? HUGE_VAL : stored == "-Infinity" ? -HUGE_VAL : NAN;
    return stored.is_number() ? stored.get<double>() : stored == true ? 1 : 0;
}

void fill_chunk(const ZarrArray& array, std::span<std::byte> values) {
    if (array.fill == 0) return static_cast<void>(std::memset(values.data(), 0, values.size()));
    auto bits =
        static_cast<std::uint64_t>(std::llround(std::isfinite(array.fill) ? std::clamp(array.fill, -9e18, 9e18) : 0));
    if (array.type.number_class == StoredType::Class::real)
        bits = array.type.bytes == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(array.fill))
                                     : std::bit_cast<std::uint64_t>(array.fill);
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
        const std::int64_t place = i % array.type.bytes;
        values[i] = static_cast<std::byte>(bits >> 8 * (array.is_big_endian ? array.type.bytes - 1 - place : place));
    }
}

/// Decompresses into `values`, and returns whether the size matched exactly.
bool unpack(const std::string& compressor, const std::string& packed, std::span<std::byte> values) {
    if (compressor == "zstd")
        return ZSTD_decompress(values.data(), values.size(), packed.data(), packed.size()) == values.size();
    if (std::size_t bytes = 0; compressor == "blosc") {
        return blosc_cbuffer_validate(packed.data(), packed.size(), &bytes) == 0 && bytes == values.size() &&
               blosc_decompress_ctx(packed.data(), values.data(), bytes, 1) == std::ssize(values);
    }
    if (packed.size() == values.size()) std::memcpy(values.data(), packed.data(), packed.size());
    return packed.size() == values.size();
}

std::string key_of(const ZarrArray& array, const std::vector<std::int64_t>& place) {
    return fmt::format("{}", fmt::join(place, std::string(1, array.separator)));
}

}  // namespace

Json read_zarr_json(const Path& file) {
    return fs::is_regular_file(file) ? parse_json(read_text(file)) : Json::object();
}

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

ZarrArray ZarrArray::in(const Path& folder) {
    const Json stored = read_zarr_json(folder / ".zarray");
    if (stored.empty()) throw Error("its array '{}' is missing", name_of_source(folder));
    ZarrArray array{folder, sides_from(stored.at("shape")), sides_from(stored.at("chunks"))};
    take_type(stored.at("dtype"), array);
    array.is_fortran = stored.value("order", "C") == "F";
    array.compressor = stored.at("compressor").is_null() ? "" : stored.at("compressor").at("id").get<std::string>();
    array.fill = fill_from(stored.value("fill_value", Json()));
    array.separator = stored.value("dimension_separator", Json()) == "/" ? '/' : '.';
    if (std::ranges::count(std::array<std::string_view, 5>{"", "blosc", "zstd", "zlib", "gzip"}, array.compressor) == 0)
        throw Error("it is compressed with '{}', and only blosc, zstd, zlib and gzip are supported", array.compressor);
    if (!stored.value("filters", Json()).empty()) throw Error("Zarr filters are not supported");
    if (array.shape.size() < 2 || array.shape.size() > 5 || array.chunks.size() != array.shape.size())
        throw Error("its array must have from two to five axes, and a chunk size for each");
    std::int64_t bytes = array.type.bytes;
    for (const std::int64_t side : array.chunks) {
        if (side < 1 || side > largest_chunk / bytes)
            throw Error("its chunks must hold from one value to {}", describe_bytes(largest_chunk));
        bytes *= side;
    }
    return array;
}

Json ZarrArray::description() const {
    const char order = type.bytes == 1 ? '|' : is_big_endian ? '>' : '<';
    return {
        {"zarr_format", 2},
        {"shape", shape},
        {"chunks", chunks},
        {"dtype", fmt::format("{}{}{}", order, class_letters[static_cast<std::size_t>(type.number_class)], type.bytes)},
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

void ZarrArray::read_chunk(const std::vector<std::int64_t>& place, std::span<std::byte> values) const {
    const Path file = folder / key_of(*this, place);
    if (!fs::exists(file)) return fill_chunk(*this, values);
    if (fs::is_regular_file(file) && (compressor == "zlib" || compressor == "gzip"))
        return bytes_in_file(file, {.count = std::ssize(values), .is_packed = true})->read(0, values);
    if (!fs::is_regular_file(file) || !unpack(compressor, read_start(file, 2 * values.size() + 4096), values))
        throw Error("its chunk '{}' is damaged", key_of(*this, place));
}

void ZarrArray::write_chunk(const std::vector<std::int64_t>& place, std::span<const std::byte> values) const {
    if (values.front() == std::byte{} && std::memcmp(values.data(), values.data() + 1, values.size() - 1) == 0) return;
    std::string packed(values.size() + BLOSC_MAX_OVERHEAD, '\0');
    const int bytes = blosc_compress_ctx(5, BLOSC_SHUFFLE, type.bytes, values.size(), values.data(), packed.data(),
                                         packed.size(), "lz4", 0, 1);
    if (bytes <= 0) throw Error("a chunk could not be compressed");
    write_zarr_file(folder / key_of(*this, place), std::string_view(packed).substr(0, bytes));
}

}  // namespace voxwright
