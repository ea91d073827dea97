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
    /// Empty for none.
    std::string compressor = "blosc";
    double fill = 0;
    char separator = '/';

    static ZarrArray in(const Path& folder);
    [[nodiscard]] Json description() const;
    [[nodiscard]] std::int64_t chunk_bytes() const;

    /// Takes the chunk's number along each axis. One that has no file is all fill.
    void read_chunk(const std::vector<std::int64_t>& place, std::span<std::byte> values) const;
    void write_chunk(const std::vector<std::int64_t>& place, std::span<const std::byte> values) const;
};

/// A file of a Zarr folder, such as ".zattrs"; an empty object if it is not there.
Json read_zarr_json(const Path& file);
void write_zarr_file(const Path& file, std::string_view bytes);

/// The values along three of the axes, with x fastest. `axes` gives those of x, y and z, or -1 where there is none.
/// `fixed` gives the index along each other axis. Chunks are unpacked only when they are needed.
std::unique_ptr<ByteSource> bytes_in_zarr(ZarrArray array, const std::array<int, 3>& axes,
                                          std::vector<std::int64_t> fixed, Path scratch_folder);

}  // namespace voxwright
