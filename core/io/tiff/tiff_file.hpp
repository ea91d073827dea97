#pragma once

#include <memory>

#include "core/io/raw/array_reader.hpp"

struct tiff;

namespace voxwright {

/// How one page stores its pixels.
struct TiffPixels {
    std::int64_t width = 0;
    std::int64_t height = 0;
    std::int64_t samples = 1;
    int bits = 8;
    /// What its samples are unpacked to.
    StoredType type;

    bool operator==(const TiffPixels&) const = default;
};

/// An open TIFF file with a current page. Errors give only the cause, and the caller adds the file name.
class TiffFile {
public:
    /// `mode` is as for TIFFOpen.
    TiffFile(const Path& path, const char* mode);
    ~TiffFile();
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    [[nodiscard]] tiff* handle() const { return handle_; }
    /// Throws libtiff's last error message unless `succeeded`.
    void check(bool succeeded) const;

    /// The file offset of each page, excluding thumbnails. Leaves the first page current.
    std::vector<std::uint64_t> pages();
    void turn_to(std::uint64_t page);

    [[nodiscard]] TiffPixels pixels() const;
    [[nodiscard]] std::string description() const;
    /// Decodes one sample (channel) of the current page.
    [[nodiscard]] std::vector<std::byte> read_sample(std::int64_t sample) const;

private:
    Path path_;
    std::string complaint_;
    tiff* handle_ = nullptr;
};

/// Writes an ImageJ stack, which stores the spacing but neither origin nor directions.
std::unique_ptr<Writer> create_tiff(const Path& path, const Header& header);

}  // namespace voxwright
