#pragma once

#include "core/io/forwarding_reader.hpp"

namespace voxwright {

/// The same voxels under another header, which must have the same type and size.
class HeaderReader final : public ForwardingReader {
public:
    HeaderReader(std::unique_ptr<Reader> reader, Header header)
        : ForwardingReader(std::move(reader)), header_(std::move(header)) {}

    [[nodiscard]] const Header& header() const override { return header_; }
    void read(std::int64_t first, std::span<std::byte> slices) override { inner().read(first, slices); }
    void read_subvolume(const Subvolume& subvolume, std::int64_t z, std::span<std::byte> slice) override {
        inner().read_subvolume(subvolume, z, slice);
    }

private:
    Header header_;
};

}  // namespace voxwright
