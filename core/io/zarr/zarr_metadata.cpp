#include "core/io/zarr/zarr_metadata.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <map>
#include <numeric>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

namespace fs = std::filesystem;
using Class = StoredType::Class;
constexpr std::int64_t largest_zarr_chunk = 1 << 30;
constexpr std::int64_t most_chunks_in_shard = 1 << 22;
constexpr std::size_t most_zarr_codecs = 8;

/// Returns an empty object if the file does not exist.
Json read_zarr_json(const Path& file) {
    return fs::is_regular_file(file) ? parse_json(read_text(file)) : Json::object();
}

bool is_zarr_2(const Path& folder) {
    std::error_code ignored;
    return fs::exists(folder / ".zgroup", ignored) || fs::exists(folder / ".zarray", ignored);
}

/// Takes NumPy's code, such as "u2".
std::optional<StoredType> zarr_type_coded(std::string_view code) {
    static const std::map<char, Class> classes{{'b', Class::unsigned_integer},
                                               {'u', Class::unsigned_integer},
                                               {'i', Class::signed_integer},
                                               {'f', Class::real}};
    if (code.size() != 2 || !classes.contains(code[0]) ||
        std::string_view(code[0] == 'f' ? "48" : "1248").find(code[1]) == std::string::npos)
        return std::nullopt;
    return StoredType{classes.at(code[0]), code[1] - '0'};
}

StoredType zarr_type_named(const Json& stored, int version) {
    static const std::map<std::string, std::string> codes{
        {"bool", "b1"},  {"uint8", "u1"}, {"uint16", "u2"}, {"uint32", "u4"},  {"uint64", "u8"}, {"int8", "i1"},
        {"int16", "i2"}, {"int32", "i4"}, {"int64", "i8"},  {"float32", "f4"}, {"float64", "f8"}};
    const std::string name = stored.is_object() ? stored.at("name") : stored;
    const std::string code = version == 3 && codes.contains(name) ? codes.at(name) : "";
    const auto type = zarr_type_coded(version == 2 && !name.empty() ? name.substr(1) : code);
    if (!type) throw Error("it holds numbers of the type '{}', which is not supported", name.substr(0, 40));
    return *type;
}

std::vector<std::int64_t> zarr_sides(const Json& stored) {
    if (!std::all_of(stored.begin(), stored.end(), [](const Json& side) { return side.is_number_integer(); }))
        throw Error("the sizes of its array must be whole numbers");
    return stored;
}

double zarr_fill_value(const Json& stored, const StoredType& type) {
    if (!stored.is_string()) return stored.is_number() ? stored.get<double>() : stored == true ? 1 : 0;
    const std::string text = stored;
    if (text == "NaN") return NAN;
    if (text == "Infinity" || text == "-Infinity") return text.front() == '-' ? -HUGE_VAL : HUGE_VAL;
    // Version 3 may give the bits of a float.
    std::uint64_t bits = 0;
    const char* end = text.data() + text.size();
    if (!text.starts_with("0x") || type.number_class != Class::real ||
        std::from_chars(text.data() + 2, end, bits, 16).ptr != end)
        throw Error("its fill value '{}' is not a number", text.substr(0, 40));
    return type.bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

void check_zarr_axes(const ZarrArray& array) {
    if (array.shape.size() < 2 || array.shape.size() > 5 || array.chunks.size() != array.shape.size())
        throw Error("its array must have from two to five axes, and a chunk size for each");
}

void check_zarr_piece(const std::vector<std::int64_t>& sides, const StoredType& type, std::string_view noun) {
    std::int64_t bytes = type.bytes;
    for (const std::int64_t side : sides) {
        if (side < 1 || side > largest_zarr_chunk / bytes)
            throw Error("its {} must hold from one value to {}", noun, describe_bytes(largest_zarr_chunk));
        bytes *= side;
    }
}

std::vector<int> zarr_axes_in_order(std::size_t count) {
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    return order;
}

ZarrArray zarr_2_array(const Path& folder, const Json& stored) {
    ZarrArray array{folder, zarr_sides(stored.at("shape")), zarr_sides(stored.at("chunks")),
                    zarr_type_named(stored.at("dtype"), 2), stored.at("dtype").get<std::string>().starts_with('>')};
    check_zarr_axes(array);
    array.order = zarr_axes_in_order(array.shape.size());
    if (stored.value("order", "C") == "F") std::ranges::reverse(array.order);
    array.codecs.clear();
    if (const Json& compressor = stored.at("compressor"); !compressor.is_null())
        array.codecs.push_back(zarr_codec_named(compressor.at("id").get<std::string>()));
    array.separator = stored.value("dimension_separator", Json()) == "/" ? '/' : '.';
    if (!stored.value("filters", Json()).empty()) throw Error("Zarr filters are not supported");
    return array;
}

/// A codec, chunk grid or key encoding, which may be given by its name alone.
struct ZarrExtension {
    std::string name;
    Json settings;

    explicit ZarrExtension(const Json& stored)
        : name(stored.is_string() ? stored : stored.at("name")),
          settings(stored.is_string() ? Json::object() : stored.value("configuration", Json::object())) {}

    /// Drafts of the specification named the bytes codec "endian".
    [[nodiscard]] bool is_bytes() const { return name == "bytes" || name == "endian"; }
    [[nodiscard]] bool is_big_endian() const { return settings.value("endian", Json()) == "big"; }
};

void transpose_zarr_axes(const Json& listed, std::vector<int>& order) {
    const std::vector<std::int64_t> permutation = zarr_sides(listed);
    if (!std::ranges::is_permutation(permutation, zarr_axes_in_order(order.size())))
        throw Error("its transpose codec must list each axis once");
    const std::vector<int> before = order;
    for (std::size_t i = 0; i < order.size(); ++i) order[i] = before[permutation[i]];
}

/// Applies a list of codecs to the array, and returns the one that turns values into bytes.
ZarrExtension take_zarr_codecs(const Json& listed, ZarrArray& array) {
    if (!listed.is_array() || listed.size() > most_zarr_codecs)
        throw Error("its codecs must be a list of at most {}", most_zarr_codecs);
    std::optional<ZarrExtension> serialiser;
    array.codecs.clear();
    for (const Json& stored : listed) {
        const ZarrExtension codec(stored);
        if (serialiser) {
            array.codecs.push_back(zarr_codec_named(codec.name));
        } else if (codec.name == "transpose") {
            transpose_zarr_axes(codec.settings.at("order"), array.order);
        } else if (codec.is_bytes() || codec.name == "sharding_indexed") {
            serialiser = codec;
        } else {
            throw Error("its codec '{}' is not supported in that place", codec.name.substr(0, 40));
        }
    }
    if (!serialiser) throw Error("its codecs lack 'bytes'");
    return *serialiser;
}

/// Makes what were the array's chunks its shards.
void add_zarr_sharding(const Json& settings, ZarrArray& array) {
    ZarrSharding sharding{.shape = array.chunks, .order = array.order, .codecs = array.codecs};
    if (!sharding.codecs.empty()) check_zarr_piece(sharding.shape, array.type, "shards, which are encoded whole,");
    sharding.is_index_first = settings.value("index_location", "end") == "start";
    for (const Json& stored : settings.at("index_codecs")) {
        const ZarrExtension codec(stored);
        if (codec.is_bytes()) {
            sharding.is_index_big_endian = codec.is_big_endian();
        } else if (codec.name == "crc32c") {
            sharding.index_codecs.push_back(ZarrCodec::crc32c);
        } else {
            throw Error("the index of its shards is encoded with '{}', which is not supported",
                        codec.name.substr(0, 40));
        }
    }
    // The inner shape is that of the shard as the codecs before have transposed it.
    const std::vector<std::int64_t> inner = zarr_sides(settings.at("chunk_shape"));
    if (inner.size() != array.order.size()) throw Error("its shards must have a chunk size for each axis");
    std::int64_t count = 1;
    for (std::size_t i = 0; i < inner.size(); ++i) {
        std::int64_t& side = array.chunks[array.order[i]];
        if (inner[i] < 1 || side < 1 || side % inner[i] != 0 || side / inner[i] > most_chunks_in_shard / count)
            throw Error("its shards must consist of whole chunks, and of at most {}", most_chunks_in_shard);
        count *= side / inner[i];
        side = inner[i];
    }
    array.shardings.push_back(std::move(sharding));
}

void take_zarr_key_encoding(const ZarrExtension& keys, ZarrArray& array) {
    array.has_key_prefix = keys.name == "default";
    const std::string separator = keys.settings.value("separator", array.has_key_prefix ? "/" : ".");
    if ((!array.has_key_prefix && keys.name != "v2") || (separator != "/" && separator != "."))
        throw Error("its chunk key encoding is not supported");
    array.separator = separator.front();
}

ZarrArray zarr_3_array(const Path& folder, const Json& stored) {
    const ZarrExtension grid(stored.at("chunk_grid"));
    if (grid.name != "regular") throw Error("its chunk grid '{}' is not supported", grid.name.substr(0, 40));
    if (!stored.value("storage_transformers", Json()).empty())
        throw Error("Zarr storage transformers are not supported");
    ZarrArray array{folder, zarr_sides(stored.at("shape")), zarr_sides(grid.settings.at("chunk_shape")),
                    zarr_type_named(stored.at("data_type"), 3)};
    check_zarr_axes(array);
    take_zarr_key_encoding(ZarrExtension(stored.at("chunk_key_encoding")), array);
    array.order = zarr_axes_in_order(array.shape.size());
    ZarrExtension serialiser = take_zarr_codecs(stored.at("codecs"), array);
    while (!serialiser.is_bytes()) {
        add_zarr_sharding(serialiser.settings, array);
        serialiser = take_zarr_codecs(serialiser.settings.at("codecs"), array);
    }
    array.is_big_endian = serialiser.is_big_endian();
    for (const Json& name : stored.value("dimension_names", Json()))
        array.axis_names.push_back(name.is_string() ? name.get<std::string>() : "");
    return array;
}

Json zarr_3_description(const Path& folder) {
    Json stored = read_zarr_json(folder / "zarr.json");
    if (!stored.empty() && stored.at("zarr_format") != 3) throw Error("only Zarr versions 2 and 3 are supported");
    return stored;
}

}  // namespace

bool is_zarr_node(const Path& folder) {
    std::error_code ignored;
    return is_zarr_2(folder) || fs::exists(folder / "zarr.json", ignored);
}

bool is_zarr_array(const Path& folder) {
    return is_zarr_2(folder) ? fs::exists(folder / ".zarray")
                             : zarr_3_description(folder).value("node_type", "") == "array";
}

Json zarr_attributes(const Path& folder) {
    Json attributes = is_zarr_2(folder) ? read_zarr_json(folder / ".zattrs")
                                        : zarr_3_description(folder).value("attributes", Json::object());
    if (const Json ome = attributes.value("ome", Json()); ome.is_object()) attributes.update(ome);
    return attributes;
}

ZarrArray read_zarr_array(const Path& folder) {
    if (!is_zarr_array(folder)) throw Error("its array '{}' is missing", name_of_source(folder));
    const bool is_old = is_zarr_2(folder);
    const Json stored = is_old ? read_zarr_json(folder / ".zarray") : zarr_3_description(folder);
    ZarrArray array = is_old ? zarr_2_array(folder, stored) : zarr_3_array(folder, stored);
    array.fill = zarr_fill_value(stored.value("fill_value", Json()), array.type);
    check_zarr_piece(array.chunks, array.type, "chunks");
    return array;
}

}  // namespace voxwright
