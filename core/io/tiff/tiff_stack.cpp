#include "core/io/tiff/tiff_stack.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/io/stated_details.hpp"

namespace voxwright {

std::int64_t PlaneOrder::count(ArrayLayout::Role role) const {
    PlaneOrder own = *this;
    std::erase_if(own.axes, [&](const ArrayLayout::Axis& axis) { return axis.role != role; });
    return own.planes();
}

std::int64_t PlaneOrder::planes() const {
    // The layout refuses sizes whose product would overflow.
    return ArrayLayout{.axes = axes}.bytes();
}

std::int64_t PlaneOrder::place_of(const PlaneIndex& plane) const {
    std::array rest{plane.slice, plane.channel, plane.time};
    std::int64_t place = 0;
    std::int64_t stride = 1;
    for (const auto& [size, role] : axes) {
        std::int64_t& index = rest.at(static_cast<std::size_t>(role));
        place += stride * (index % size);
        index /= size;
        stride *= size;
    }
    return place;
}

TiffStack::TiffStack(const Path& path)
    : file_(std::make_shared<TiffFile>(path, "rm")),
      pages_(file_->pages()),
      pixels_(file_->pixels()),
      description_(file_->description()),
      resolution_(file_->resolution()),
      is_planar_(file_->is_planar()),
      is_rgb_(file_->is_rgb()),
      imagej_luts_(file_->imagej_luts()) {
    const std::int64_t page_bytes = pixels_.width * pixels_.height * pixels_.samples * pixels_.type.bytes;
    file_->check(page_bytes > 0);
    if (pages_.size() == 1 && file_->is_uncompressed())
        room_ = static_cast<std::int64_t>(std::filesystem::file_size(path)) / page_bytes;
}

bool TiffStack::holds(std::int64_t pages) const {
    return pages <= std::max(this->pages(), room_);
}

Planes TiffStack::planes(const PlaneOrder& order) const {
    using Role = ArrayLayout::Role;
    const std::int64_t needed = order.planes() / pixels_.samples;
    if (!holds(needed))
        throw Error("it describes {} pictures but holds {}; it is cut off, or one of several files", needed, pages());
    Planes planes{.size = {pixels_.width, pixels_.height, order.count(Role::space)},
                  .type = pixels_.type,
                  .choices = {.channels = order.count(Role::channel), .times = order.count(Role::time)}};
    if (is_rgb_ && planes.choices.channels == pixels_.samples)
        planes.choices.channel_details = rgb_channels(pixels_.samples);
    planes.read = [file = file_, pages = pages_, pixels = pixels_, order,
                   is_contiguous = needed > pages()](const PlaneIndex& plane) {
        const auto [page, sample] = std::div(order.place_of(plane), pixels.samples);
        if (is_contiguous) return file->read_following(page, sample);
        file->turn_to(pages.at(page));
        if (file->pixels() != pixels) throw Error("its pictures differ in size or type");
        return file->read_sample(sample);
    };
    return planes;
}

PlaneOrder TiffStack::page_order() const {
    return {{{pixels_.samples, ArrayLayout::Role::channel}, {pages()}}};
}

bool is_printing_resolution(double pixel_millimetres) {
    // 2.54 dpi is one pixel in a centimetre.
    constexpr std::array usual{1.0,   2.54,  72.0,  75.0,  90.0,  96.0,  100.0, 120.0, 144.0, 150.0,  180.0,
                               192.0, 200.0, 240.0, 300.0, 350.0, 360.0, 400.0, 600.0, 720.0, 1200.0, 2400.0};
    return std::ranges::any_of(usual, [&](double dpi) { return std::abs(dpi * pixel_millimetres / 25.4 - 1) < 5e-4; });
}

void read_resolution(const TiffResolution& resolution, Planes& planes) {
    Warnings& warnings = planes.header.warnings;
    const auto width = stated_length(resolution.pixel_size[0], resolution.unit, warnings);
    const bool is_printing =
        width && (resolution.unit == "inch" || resolution.unit == "cm") && is_printing_resolution(*width);
    if (resolution.is_metric() && !is_printing) {
        planes.spacing = {width, stated_length(resolution.pixel_size[1], resolution.unit, warnings)};
    } else if (width && (resolution.unit == "cm" || !is_printing)) {
        // Dots per inch are far more often a print setting than the resolution of a scan.
        warnings.emplace_back(fmt::format(
            "The resolution of {:.5g} dpi ({:.5g} mm a pixel) was taken for a print setting, and not for the spacing.",
            25.4 / *width, *width));
    }
}

}  // namespace voxwright
