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

/// An open TIFF file, which stands on one of its pages. Errors are clauses.
class TiffFile {
public:
    /// `mode` is libtiff's.
    TiffFile(const Path& path, const char* mode);
    ~TiffFile();
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    [[nodiscard]] tiff* handle() const { return handle_; }
    /// Throws with libtiff's last complaint, unless `succeeded`.
    void check(bool succeeded) const;

    /// Where each page lies, without thumbnails. It ends on the first.
    std::vector<std::uint64_t> pages();
    void turn_to(std::uint64_t page);

    [[nodiscard]] TiffPixels pixels() const;
    [[nodiscard]] std::string description() const;
    /// The page's values of one sample, unpacked.
    [[nodiscard]] std::vector<std::byte> read_sample(std::int64_t sample) const;

private:
    Path path_;
    std::string complaint_;
    tiff* handle_ = nullptr;
};

/// An ImageJ stack. It holds the spacing, but neither origin nor directions.
std::unique_ptr<Writer> create_tiff(const Path& path, const Header& header);

}  // namespace voxwright
