#pragma once

#include "core/io/own_format.hpp"
#include "core/io/raw/array_reader.hpp"
#include "core/io/zarr/zarr_codecs.hpp"

namespace voxwright {

/// How the `sharding_indexed` codec packs several chunks, or smaller shards, into one shard.
struct ZarrSharding {
    /// The size of a shard in values along each axis of the array.
    std::vector<std::int64_t> shape;
    /// The axes in the order of the index, slowest first.
    std::vector<int> order;
    /// The codecs of the shard as a whole. With any, it cannot be read in parts.
    std::vector<ZarrCodec> codecs;
    /// Only checksums, since the index has a fixed size.
    std::vector<ZarrCodec> index_codecs;
    bool is_index_first = false;
    bool is_index_big_endian = false;
};

/// One array of Zarr version 2 or 3: a folder with a file for each chunk or shard.
struct ZarrArray {
    Path folder;
    std::vector<std::int64_t> shape;
    /// The size of what is decoded in one piece. With sharding, that is an inner chunk.
    std::vector<std::int64_t> chunks;
    StoredType type;
    bool is_big_endian = false;
    /// The axes in the order in which a chunk stores them, slowest first. Empty for the order of `shape`.
    std::vector<int> order;
    std::vector<ZarrCodec> codecs{ZarrCodec::blosc};
    /// Outermost first.
    std::vector<ZarrSharding> shardings;
    double fill = 0;
    char separator = '/';
    /// Whether the names of chunks begin with "c", as by default in version 3.
    bool has_key_prefix = false;
    /// Only in version 3, and optional there.
    std::vector<std::string> axis_names;

    /// As version 2.
    [[nodiscard]] Json description() const;
    [[nodiscard]] std::int64_t chunk_bytes() const;
    /// The name of the file of a chunk or shard, by its index along each axis.
    [[nodiscard]] std::string key_of(const std::vector<std::int64_t>& place) const;
    /// What a chunk holds that is not stored.
    void fill_chunk(std::span<std::byte> values) const;
    void write_chunk(const std::vector<std::int64_t>& place, std::span<const std::byte> values) const;
};

void write_zarr_file(const Path& file, std::string_view bytes);

/// A 3D view of the array, with x fastest. `axes` gives the array axes for x, y and z, or -1 where there is none.
/// `fixed` gives the index along each other axis. Chunks are decompressed on demand.
std::unique_ptr<ByteSource> bytes_in_zarr(ZarrArray array, const std::array<int, 3>& axes,
                                          std::vector<std::int64_t> fixed, Path scratch_folder);

}  // namespace voxwright
