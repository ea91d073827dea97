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

struct TiffResolution {
    /// Along x and y; 0 where the page states none.
    std::array<double, 2> pixel_size{};
    /// "inch", "cm", "mm", "um" or empty.
    std::string_view unit;

    [[nodiscard]] bool is_metric() const { return unit.ends_with('m'); }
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

    /// The file offset of each page from the current one on. Leaves the first of them current.
    std::vector<std::uint64_t> pages(bool with_thumbnails = false);
    void turn_to(std::uint64_t page);

    [[nodiscard]] TiffPixels pixels() const;
    [[nodiscard]] std::string description() const;
    [[nodiscard]] TiffResolution resolution() const;
    /// Whether each sample has a plane of its own.
    [[nodiscard]] bool is_planar() const;
    /// Whether its first three samples are read as red, green and blue.
    [[nodiscard]] bool is_rgb() const;
    /// The lookup tables of ImageJ's channels, each as 256 reds, greens and blues. Empty if they are missing or
    /// damaged.
    [[nodiscard]] std::vector<std::string> imagej_luts() const;
    /// Whether the page is a plain array in the file.
    [[nodiscard]] bool is_uncompressed() const;
    /// Decodes one sample (channel) of the current page.
    [[nodiscard]] std::vector<std::byte> read_sample(std::int64_t sample) const;
    /// The same for pages that follow the current, uncompressed one without tags of their own. It is page 0.
    [[nodiscard]] std::vector<std::byte> read_following(std::int64_t page, std::int64_t sample) const;

private:
    Path path_;
    std::string complaint_;
    tiff* handle_ = nullptr;
};

}  // namespace voxwright
