#pragma once

#include <string>
#include <vector>

#include "core/volume.hpp"
#include "tests/support/environment.hpp"

namespace voxwright::test {

struct ZipItem {
    std::string name;
    std::string bytes;
    enum class Packing { deflated, stored, encrypted, link } packing = Packing::deflated;
};

void write_zip(const Path& path, const std::vector<ZipItem>& items);
/// The files under a folder, with `prefix` before their relative paths.
std::vector<ZipItem> zip_items_of(const Path& folder, const std::string& prefix = "");

/// The bytes, followed by their CRC-32C.
std::string with_crc32c(std::string bytes);
/// A Zarr shard with a checksum on its index. An empty chunk is not stored.
std::string zarr_shard(const std::vector<std::string>& chunks, bool is_index_first = false);
/// OME-Zarr 0.5 of 4 × 2 × 2 bytes, in one shard "0/c/0/0/0" whose four chunks are the rows "abcd" to "mnop".
void write_sharded_zarr(const Path& folder, bool is_index_first = false);

/// A single-file NIfTI-1 with one header extension.
void write_nifti_with_extension(const Path& path, const Volume& volume, std::string extension);

}  // namespace voxwright::test
