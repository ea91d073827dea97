#include "core/io/tiff/tiff_stack.hpp"

#include <algorithm>
#include <cmath>

#include <tiffio.h>

#include "core/error.hpp"
#include "core/io/stated_kind.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

using Role = ArrayLayout::Role;

/// The text between `start` and the next `end`.
std::string_view text_after(std::string_view text, const std::string& start, char end) {
    const std::size_t place = text.find(start);
    if (place == std::string_view::npos) return {};
    text.remove_prefix(place + start.size());
    return text.substr(0, text.find(end));
}

double number_in(std::string_view text, double otherwise) {
    return parse_number(text).value_or(otherwise);
}

std::int64_t count_in(std::string_view text) {
    return std::llround(std::clamp<double>(number_in(text, 1), 1, 1 << 20));
}

void set_spacing(TiffStack& stack, int axis, double amount, std::string_view unit) {
    const auto millimetres = millimetres_in(unit);
    if (!millimetres && axis == 0 && !unit.empty() && !unit.starts_with("pixel"))
        stack.warnings.push_back(
            fmt::format("The unit '{}' is unknown, so lengths are in voxels.", unit.substr(0, 40)));
    if (!millimetres || !std::isnormal(amount * *millimetres)) return;
    stack.grid.spacing[axis] = std::abs(amount * *millimetres);
    stack.grid.physical = true;
}

double pixel_size(const TiffFile& file, int axis) {
    float resolution = 1;
    TIFFGetField(file.handle(), axis == 0 ? TIFFTAG_XRESOLUTION : TIFFTAG_YRESOLUTION, &resolution);
    return 1 / static_cast<double>(resolution);
}

bool counts_per_centimetre(const TiffFile& file) {
    std::uint16_t unit = 0;
    return TIFFGetField(file.handle(), TIFFTAG_RESOLUTIONUNIT, &unit) != 0 && unit == RESUNIT_CENTIMETER;
}

/// Returns whether the file specifies the slice spacing. So do the next two functions.
bool read_imagej(TiffStack& stack, const TiffFile& file, std::string_view text, std::int64_t pages) {
    const auto value = [&](const char* key) { return text_after(text, fmt::format("\n{}=", key), '\n'); };
    const std::int64_t channels = count_in(value("channels"));
    const std::int64_t times = count_in(value("frames"));
    const std::int64_t images = value("images").empty() ? pages : count_in(value("images"));
    stack.axes = {
        {channels, Role::channel},
        {value("slices").empty() ? std::max<std::int64_t>(images / channels / times, 1) : count_in(value("slices"))},
        {times, Role::time}};
    stack.kind = kind_named(value(kind_key));
    const std::string_view unit = value("unit");
    for (const int axis : {0, 1})
        set_spacing(stack, axis, pixel_size(file, axis), counts_per_centimetre(file) && unit == "um" ? "cm" : unit);
    // ImageJ leaves out a spacing of 1.
    set_spacing(stack, 2, number_in(value("spacing"), 1), value("zunit").empty() ? unit : value("zunit"));
    return true;
}

bool read_ome(TiffStack& stack, std::string_view text, std::int64_t samples) {
    const std::size_t start = text.rfind('<', text.find("DimensionOrder=\""));
    const std::string_view tag = text.substr(start, text.find('>', start) - start);
    const auto value = [&](const std::string& key) { return text_after(tag, key + "=\"", '"'); };
    if (!std::ranges::is_permutation(value("DimensionOrder"), std::string_view("XYZCT")))
        throw Error("its OME description is damaged");
    stack.axes.clear();
    for (const char letter : value("DimensionOrder")) {
        const std::int64_t size = count_in(value(fmt::format("Size{}", letter)));
        if (letter == 'Z' || letter == 'T') stack.axes.push_back({size, letter == 'Z' ? Role::space : Role::time});
        if (letter == 'C') stack.axes.push_back({std::max<std::int64_t>(size / samples, 1), Role::channel});
    }
    for (int axis = 0; axis < 3; ++axis) {
        const std::string key = fmt::format("PhysicalSize{}", "XYZ"[axis]);
        set_spacing(stack, axis, number_in(value(key), 0), value(key + "Unit").empty() ? "um" : value(key + "Unit"));
    }
    if (text.find("DimensionOrder=\"", start + tag.size()) != std::string_view::npos)
        stack.warnings.emplace_back("The file holds several images; the first was taken.");
    return !value("PhysicalSizeZ").empty();
}

bool read_plain(TiffStack& stack, const TiffFile& file) {
    // Dots per inch are far more often a print setting than the resolution of a scan.
    for (int axis = 0; axis < 2 && counts_per_centimetre(file); ++axis)
        set_spacing(stack, axis, pixel_size(file, axis), "cm");
    return false;
}

}  // namespace

TiffStack::TiffStack(const TiffFile& file, std::int64_t pages) : axes{{pages}} {
    const std::string text = file.description();
    bool has_depth = false;
    if (text.starts_with("ImageJ=")) {
        has_depth = read_imagej(*this, file, text, pages);
    } else if (text.find("<OME") < text.find("DimensionOrder=\"") &&
               text.find("DimensionOrder=\"") != std::string::npos) {
        has_depth = read_ome(*this, text, file.pixels().samples);
    } else {
        has_depth = read_plain(*this, file);
    }
    if (!grid.physical || has_depth) return;
    grid.spacing[2] = grid.spacing[0];
    if (count(Role::space) > 1)
        warnings.emplace_back("The file states no distance between slices, so the pixel spacing was used.");
}

Header TiffStack::header() const {
    Header stated{.grid = grid, .warnings = warnings};
    state_kind(stated, kind);
    return stated;
}

std::int64_t TiffStack::count(Role role) const {
    const auto found = std::ranges::find(axes, role, &ArrayLayout::Axis::role);
    return found != axes.end() ? found->size : 1;
}

std::int64_t TiffStack::planes() const {
    return count(Role::space) * count(Role::channel) * count(Role::time);
}

std::int64_t TiffStack::plane_of(std::int64_t slice, std::int64_t channel, std::int64_t time) const {
    std::int64_t plane = 0;
    std::int64_t stride = 1;
    for (const auto& [size, role] : axes) {
        plane += stride * std::array{slice, channel, time}.at(static_cast<std::size_t>(role));
        stride *= size;
    }
    return plane;
}

}  // namespace voxwright
