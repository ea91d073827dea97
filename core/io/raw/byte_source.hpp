#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/io/files/files.hpp"

namespace voxwright {

/// The decompressed bytes of a file's values. Errors give only the cause, and the caller adds the file name.
class ByteSource {
public:
    virtual ~ByteSource() = default;
    virtual void read(std::int64_t offset, std::span<std::byte> bytes) = 0;
};

struct StoredBytes {
    /// The offset of the data in the file, or -1 if it is uncompressed and ends at the end of the file.
    std::int64_t start = 0;
    /// The number of bytes after decompression.
    std::int64_t count = 0;
    bool is_packed = false;
    /// The number of decompressed bytes to skip first.
    std::int64_t skipped = 0;
};

/// Throws at once if the file is too short for the data.
std::unique_ptr<ByteSource> bytes_in_file(File file, const StoredBytes& stored);
std::unique_ptr<ByteSource> bytes_in_file(const Path& path, const StoredBytes& stored);

std::unique_ptr<ByteSource> bytes_in_memory(std::vector<std::byte> bytes);

/// Concatenates parts of equal size, each of which is opened on demand.
std::unique_ptr<ByteSource> bytes_in_parts(std::int64_t bytes_per_part,
                                           std::function<std::unique_ptr<ByteSource>(std::int64_t part)> open_part);

/// Throws if a name in a header leads out of the header's folder, unless that is allowed.
void check_data_name(std::string_view name, bool allows_outside);

/// Throws if a file cannot plausibly decompress to `bytes`, or if they would not fit in half the memory.
void check_unpacked_size(double bytes, const Path& file);

}  // namespace voxwright
