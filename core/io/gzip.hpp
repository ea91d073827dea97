#pragma once

#define ZLIB_CONST
#include <zlib.h>

#include <vector>

#include "core/io/files.hpp"

namespace voxwright {

/// Unpacks gzip or zlib data from where a file stands.
class GzipReader {
public:
    explicit GzipReader(std::FILE* file);
    ~GzipReader();
    GzipReader(const GzipReader&) = delete;
    GzipReader& operator=(const GzipReader&) = delete;

    void read(std::span<std::byte> target);
    void skip(std::int64_t bytes);
    /// Reads on to the checksum, which is what shows most kinds of damage.
    void verify_end();

private:
    /// Unpacks what it can into `target`, and returns how much that was.
    std::size_t unpack(std::span<std::byte> target);

    std::FILE* file_;
    std::vector<Bytef> packed_;
    z_stream stream_{};
    bool member_ended_ = false;
};

/// Packs data as gzip into a file.
class GzipWriter {
public:
    explicit GzipWriter(AtomicFile& file);
    ~GzipWriter();
    GzipWriter(const GzipWriter&) = delete;
    GzipWriter& operator=(const GzipWriter&) = delete;

    void write(std::span<const std::byte> bytes);
    void finish();

private:
    void drain(int flush);

    AtomicFile& file_;
    std::vector<std::byte> packed_;
    z_stream stream_{};
};

}  // namespace voxwright
