#include "tests/support/containers.hpp"

#include <cstring>

#include <fmt/format.h>
#include <sys/stat.h>
#include <zip.h>

#include "core/io/formats.hpp"

namespace voxwright::test {

namespace {

template <typename Number>
std::string bytes_of_number(Number number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

}  // namespace

void write_zip(const Path& path, const std::vector<ZipItem>& items) {
    using Packing = ZipItem::Packing;
    zip_t* zip = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, bytes, packing] : items) {
        const zip_int64_t index =
            zip_file_add(zip, name.c_str(), zip_source_buffer(zip, bytes.data(), bytes.size(), 0), 0);
        // A fixed time keeps the seeded mutations the same from run to run.
        zip_file_set_dostime(zip, index, 0, 33, 0);
        if (packing == Packing::stored) zip_set_file_compression(zip, index, ZIP_CM_STORE, 0);
        if (packing == Packing::encrypted) zip_file_set_encryption(zip, index, ZIP_EM_AES_256, "secret");
        if (packing == Packing::link)
            zip_file_set_external_attributes(zip, index, 0, ZIP_OPSYS_UNIX, (S_IFLNK | 0777U) << 16);
    }
    if (zip_close(zip) != 0) throw std::logic_error(zip_strerror(zip));
}

std::vector<ZipItem> zip_items_of(const Path& folder, const std::string& prefix) {
    std::vector<ZipItem> items;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file())
            items.push_back({prefix + entry.path().lexically_relative(folder).string(), read_text(entry.path())});
    }
    return items;
}

std::string with_crc32c(std::string bytes) {
    std::uint32_t sum = UINT32_MAX;
    for (const char byte : bytes) {
        sum ^= static_cast<unsigned char>(byte);
        for (int bit = 0; bit < 8; ++bit) sum = sum >> 1 ^ (sum % 2 == 1 ? 0x82F63B78 : 0);
    }
    return bytes.append(bytes_of_number(~sum));
}

std::string zarr_shard(const std::vector<std::string>& chunks, bool is_index_first) {
    const std::uint64_t start = is_index_first ? 16 * chunks.size() + 4 : 0;
    std::string index;
    std::string data;
    // The last chunk is stored first, since only the index tells the order.
    for (std::size_t i = chunks.size(); i-- > 0;) {
        const std::string& chunk = chunks[i];
        index.insert(0, chunk.empty() ? std::string(16, '\xFF')
                                      : bytes_of_number(start + data.size()) + bytes_of_number(chunk.size()));
        data += chunk;
    }
    return is_index_first ? with_crc32c(index) + data : data + with_crc32c(index);
}

void write_sharded_zarr(const Path& folder, bool is_index_first) {
    std::filesystem::create_directories(folder / "0/c/0/0");
    write_text(folder / "zarr.json", R"({"zarr_format": 3, "node_type": "group", "attributes": {"ome": {
        "version": "0.5", "multiscales": [{"axes": [{"name": "z", "type": "space", "unit": "micrometer"},
        {"name": "y", "type": "space", "unit": "micrometer"}, {"name": "x", "type": "space", "unit": "micrometer"}],
        "datasets": [{"path": "0", "coordinateTransformations": [{"type": "scale", "scale": [2, 0.5, 0.25]}]}]}]}}})");
    write_text(folder / "0/zarr.json",
               fmt::format(R"({{"zarr_format": 3, "node_type": "array", "shape": [2, 2, 4], "data_type": "uint8",
        "chunk_grid": {{"name": "regular", "configuration": {{"chunk_shape": [2, 2, 4]}}}}, "fill_value": 7,
        "chunk_key_encoding": {{"name": "default"}}, "codecs": [{{"name": "sharding_indexed", "configuration": {{
        "chunk_shape": [1, 1, 4], "codecs": ["bytes", "crc32c"], "index_location": "{}",
        "index_codecs": [{{"name": "bytes", "configuration": {{"endian": "little"}}}}, {{"name": "crc32c"}}]}}}}]}})",
                           is_index_first ? "start" : "end"));
    write_text(folder / "0/c/0/0/0",
               zarr_shard({with_crc32c("abcd"), with_crc32c("efgh"), with_crc32c("ijkl"), with_crc32c("mnop")},
                          is_index_first));
}

void write_nifti_with_extension(const Path& path, const Volume& volume, std::string extension) {
    write_volume(path, volume);
    std::string bytes = read_text(path);
    extension.resize(round_up(std::ssize(extension) + 8, 16) - 8);
    const auto size = static_cast<std::int32_t>(extension.size() + 8);
    bytes.replace(108, 4, bytes_of_number(static_cast<float>(352 + size)));
    bytes[348] = 1;
    write_text(path, bytes.insert(352, bytes_of_number(size) + bytes_of_number(0) + extension));
}

}  // namespace voxwright::test
