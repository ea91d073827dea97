#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// Computes the CRC-32 of the voxels as they are read. They must be read in order.
class ChecksumReader : public Reader {
public:
    explicit ChecksumReader(Reader& reader) : reader_(reader) {}

    [[nodiscard]] const Header& header() const override { return reader_.header(); }
    [[nodiscard]] std::vector<Path> files() const override { return reader_.files(); }
    void check_unchanged() const override { reader_.check_unchanged(); }
    [[nodiscard]] std::uint32_t former_background() const override { return reader_.former_background(); }
    void read(std::int64_t first, std::span<std::byte> slices) override;
    [[nodiscard]] std::uint32_t checksum() const { return checksum_; }

private:
    Reader& reader_;
    std::uint32_t checksum_ = 0;
};

}  // namespace voxwright
