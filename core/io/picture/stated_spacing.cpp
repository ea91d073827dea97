#include "core/io/picture/stated_spacing.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/io/raw/array_reader.hpp"
#include "core/io/raw/axis_spacing.hpp"

namespace voxwright {

std::optional<double> stated_length(double amount, std::string_view unit, Warnings& warnings) {
    const std::string name = lower_case(unit);
    if (name.empty() || name == "px" || name.starts_with("pixel") || name.starts_with("voxel")) return std::nullopt;
    const auto millimetres = millimetres_in(unit);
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
    const std::array axes{StatedSpacing{x.value_or(NAN), "mm", 2}, StatedSpacing{y.value_or(NAN), "mm", 2},
                          StatedSpacing{z.value_or(NAN), "mm", is_stack ? 2 : 1}};
    header.grid.spacing = settle_spacing(axes, header.warnings).spacing;
    header.grid.physical = true;
}

}  // namespace voxwright
