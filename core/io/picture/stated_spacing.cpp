#include "core/io/picture/stated_spacing.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "core/io/raw/array_reader.hpp"

namespace voxwright {

namespace {

/// Adds OME's symbols, and what users type into ImageJ, which escapes letters outside ASCII as Java does.
std::optional<double> millimetres_in_picture_unit(std::string_view unit) {
    static const std::map<std::string, double> further{
        {"dm", 100},        {"pm", 1e-9},      {"Å", 1e-7},          {"\u212B", 1e-7},
        {"\\u00c5", 1e-7},  {"\\u212b", 1e-7}, {"in", 25.4},         {"inches", 25.4},
        {"thou", 0.0254},   {"ft", 304.8},     {"\\u03bcm", 1e-3},   {"metre", 1e3},
        {"centimetre", 10}, {"millimetre", 1}, {"micrometre", 1e-3}, {"nanometre", 1e-6}};
    std::string name = lower_case(unit);
    if (name.ends_with("meters") || name.ends_with("metres")) name.pop_back();
    const auto found = further.find(name);
    return found != further.end() ? found->second : millimetres_in(name);
}

}  // namespace

std::optional<double> stated_length(double amount, std::string_view unit, Warnings& warnings) {
    const std::string name = lower_case(unit);
    if (name.empty() || name == "px" || name.starts_with("pixel") || name.starts_with("voxel")) return std::nullopt;
    const auto millimetres = millimetres_in_picture_unit(unit);
    if (millimetres) {
        const double length = std::abs(amount * *millimetres);
        return length > 1e-30 && length < 1e30 ? std::optional(length) : std::nullopt;
    }
    const Warning unknown =
        fmt::format("The unit '{}' is unknown, so lengths in it were left out.", unit.substr(0, 40));
    if (std::ranges::find(warnings, unknown) == warnings.end()) warnings.push_back(unknown);
    return std::nullopt;
}

void apply_spacing(const PictureSpacing& spacing, bool is_stack, Header& header) {
    const auto& [x, y, z] = spacing;
    if (!x && !y) {
        if (z) header.warnings.emplace_back("Only the distance between slices is stated, so lengths are in voxels.");
        return;
    }
    const double pixel = x.value_or(y.value_or(1));
    header.grid.physical = true;
    header.grid.spacing = {pixel, y.value_or(pixel), z.value_or(pixel)};
    if (!x || !y)
        header.warnings.emplace_back(
            fmt::format("No spacing is stated along {}, so the pixels were taken to be square.", x ? 'y' : 'x'));
    if (!z && is_stack)
        header.warnings.emplace_back("No distance between slices is stated, so the pixel spacing was used.");
}

}  // namespace voxwright
