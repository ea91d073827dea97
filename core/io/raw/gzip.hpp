#pragma once

#include <memory>
#include <vector>

#include <isa-l/igzip_lib.h>

#include "core/io/format.hpp"

namespace voxwright {

/// Unpacks gzip or zlib data from where a file stands.
class GzipReader {
public:
    explicit GzipReader(std::FILE* file);

    void read(std::span<std::byte> target);
    void skip(std::int64_t bytes);
    /// Reads on to the checksum, which is what shows most kinds of damage.
    void verify_end();

private:
    /// Unpacks what it can into `target`, and returns how much that was.
    std::size_t unpack(std::span<std::byte> target);
    void refill();

    std::FILE* file_;
    std::vector<std::uint8_t> packed_;
    std::unique_ptr<inflate_state> stream_;
    bool member_ended_ = true;
};

/// Writes bytes as they are, and after `start_packing` as gzip.
class ByteWriter final : public Writer {
public:
    explicit ByteWriter(const Path& path) : file_(path) {}

    [[nodiscard]] AtomicFile& file() { return file_; }
    void start_packing();
    void write(std::span<const std::byte> bytes) override;
    void finish() override;

private:
    void pack(std::span<const std::byte> bytes, bool is_last);

    AtomicFile file_;
    std::unique_ptr<isal_zstream> stream_;
    std::vector<std::uint8_t> workspace_;
    std::vector<std::uint8_t> packed_;
};

}  // namespace voxwright
