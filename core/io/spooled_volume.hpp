#pragma once

#include <vector>

#include "core/io/format.hpp"
#include "core/scratch_file.hpp"

namespace voxwright {

/// A volume that waits in a temporary file, with each slice compressed. It can be read once all slices are written.
class SpooledVolume final : public Reader, public Writer {
public:
    SpooledVolume(Header header, const Path& scratch_folder) : header_(std::move(header)), file_(scratch_folder) {}

    [[nodiscard]] const Header& header() const override { return header_; }
    void read(std::int64_t first, std::span<std::byte> slices) override;
    void write(std::span<const std::byte> slices) override;
    void finish() override {}

private:
    Header header_;
    ScratchFile file_;
    /// Where each slice begins in the file, and where the last one ends.
    std::vector<std::int64_t> offsets_{0};
};

}  // namespace voxwright
