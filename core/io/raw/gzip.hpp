#pragma once

#include <memory>
#include <vector>

#include <isa-l/igzip_lib.h>

#include "core/io/format.hpp"

namespace voxwright {

/// Decompresses gzip or zlib data from a file's current position.
class GzipReader {
public:
    /// All that is needed to go on from one place in the data.
    struct Checkpoint {
        inflate_state stream{};
        std::int64_t file_offset = 0;
        bool member_ended = false;
    };

    explicit GzipReader(std::FILE* file);
    GzipReader(std::FILE* file, const Checkpoint& checkpoint);

    [[nodiscard]] Checkpoint checkpoint() const;

    void read(std::span<std::byte> target);
    void skip(std::int64_t bytes);
    /// Reads to the end of the stream and verifies the checksum, which detects most kinds of corruption.
    void verify_end();

private:
    /// Decompresses as much as possible into `target`, and returns the number of bytes.
    std::size_t unpack(std::span<std::byte> target);
    void refill();

    std::FILE* file_;
    std::vector<std::uint8_t> packed_;
    std::unique_ptr<inflate_state> stream_;
    bool member_ended_ = true;
};

/// Writes bytes uncompressed, and as gzip after `start_packing`.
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
