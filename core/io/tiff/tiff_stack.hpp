#pragma once

#include "core/io/picture/planes.hpp"
#include "core/io/tiff/tiff_file.hpp"

namespace voxwright {

/// The order of planes, as their axes with the fastest first. Several axes with the same role count as one.
struct PlaneOrder {
    std::vector<ArrayLayout::Axis> axes;

    [[nodiscard]] std::int64_t count(ArrayLayout::Role role) const;
    [[nodiscard]] std::int64_t planes() const;
    /// The place of a plane in this order.
    [[nodiscard]] std::int64_t place_of(const PlaneIndex& plane) const;
};

/// The pages of one TIFF file.
class TiffStack {
public:
    explicit TiffStack(const Path& path);

    /// These are of the first page.
    [[nodiscard]] const TiffPixels& pixels() const { return pixels_; }
    [[nodiscard]] const std::string& description() const { return description_; }
    [[nodiscard]] const TiffResolution& resolution() const { return resolution_; }
    [[nodiscard]] bool is_planar() const { return is_planar_; }
    [[nodiscard]] const std::vector<std::string>& imagej_luts() const { return imagej_luts_; }
    [[nodiscard]] std::int64_t pages() const { return std::ssize(pages_); }

    /// Whether there are so many pages. ImageJ and tifffile may write a large stack as a single page, followed by
    /// the other planes uncompressed.
    [[nodiscard]] bool holds(std::int64_t pages) const;
    /// `order` counts the samples of all pages, with those of a page next to each other.
    [[nodiscard]] Planes planes(const PlaneOrder& order) const;
    /// Every page is a slice, and its samples are the channels.
    [[nodiscard]] PlaneOrder page_order() const;

private:
    std::shared_ptr<TiffFile> file_;
    std::vector<std::uint64_t> pages_;
    TiffPixels pixels_;
    std::string description_;
    TiffResolution resolution_;
    bool is_planar_;
    bool is_rgb_;
    std::vector<std::string> imagej_luts_;
    /// The most pages that fit into the file, if they may follow the first without tags.
    std::int64_t room_ = 0;
};

/// Whether the resolution is one that programs state by default or for printing, such as 72 or 300 dpi.
bool is_printing_resolution(double pixel_millimetres);

/// Takes the pixel size from the resolution tags alone.
void read_resolution(const TiffResolution& resolution, Planes& planes);

}  // namespace voxwright
