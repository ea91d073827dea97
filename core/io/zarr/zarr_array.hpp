#pragma once

#include "core/io/own_format.hpp"
#include "core/io/raw/array_reader.hpp"

namespace voxwright {

/// One array of Zarr version 2: a folder with a file for each chunk.
struct ZarrArray {
    Path folder;
    /// These two have the slowest axis first.
    std::vector<std::int64_t> shape;
    std::vector<std::int64_t> chunks;
    StoredType type;
    bool is_big_endian = false;
    bool is_fortran = false;
    /// Empty for no compression.
    std::string compressor = "blosc";
    double fill = 0;
    char separator = '/';

    static ZarrArray in(const Path& folder);
    [[nodiscard]] Json description() const;
    [[nodiscard]] std::int64_t chunk_bytes() const;

    /// `place` is the chunk's index along each axis. A chunk without a file holds the fill value.
    void read_chunk(const std::vector<std::int64_t>& place, std::span<std::byte> values) const;
    void write_chunk(const std::vector<std::int64_t>& place, std::span<const std::byte> values) const;
};

/// Reads a JSON file of a Zarr folder, such as ".zattrs". Returns an empty object if it does not exist.
Json read_zarr_json(const Path& file);
void write_zarr_file(const Path& file, std::string_view bytes);

/// A 3D view of the array, with x fastest. `axes` gives the array axes for x, y and z, or -1 where there is none.
/// `fixed` gives the index along each other axis. Chunks are decompressed on demand.
std::unique_ptr<ByteSource> bytes_in_zarr(ZarrArray array, const std::array<int, 3>& axes,
                                          std::vector<std::int64_t> fixed, Path scratch_folder);

}  // namespace voxwright
