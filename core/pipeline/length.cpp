#include "core/pipeline/length.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright {

std::optional<Length> Length::parse(std::string_view text) {
    using Suffix = std::pair<std::string_view, LengthUnit>;
    Length length;
    for (const auto& [suffix, unit] : {Suffix{"mm", LengthUnit::mm}, {"um", LengthUnit::um}, {"µm", LengthUnit::um}}) {
        if (!text.ends_with(suffix)) continue;
        length.unit = unit;
        text.remove_suffix(suffix.size());
        break;
    }
    const auto parts = split(text, 'x');
    if (parts.size() != 1 && parts.size() != 3) return std::nullopt;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto amount = parse_number(parts[axis % parts.size()]);
        if (!amount) return std::nullopt;
        length.amounts[axis] = *amount;
    }
    return length;
}

std::string Length::text() const {
    constexpr std::array suffixes{"", "mm", "um"};
    const auto parts = as_array(amounts);
    return fmt::format("{}{}", fmt::join(parts.begin(), parts.begin() + (is_uniform() ? 1 : 3), "x"),
                       suffixes.at(static_cast<std::size_t>(unit)));
}

Vector3 Length::in_voxels(const Grid& grid) const {
    if (unit == LengthUnit::voxel) return amounts;
    if (!grid.physical) throw Error("the volume has no spacing, so {} must be given in voxels", text());
    Vector3 voxels{};
    for (int axis = 0; axis < 3; ++axis) {
        voxels[axis] = amounts[axis] / (unit == LengthUnit::um ? 1000 : 1) / grid.spacing[axis];
    }
    return voxels;
}

}  // namespace voxwright
