#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/grid.hpp"

namespace voxwright {

enum class LengthUnit { voxel, mm, um };

/// A length along each axis, as the user gave it.
struct Length {
    Vector3 amounts{};
    LengthUnit unit = LengthUnit::voxel;

    static Length uniform(double amount, LengthUnit unit = LengthUnit::voxel) {
        return {{amount, amount, amount}, unit};
    }
    /// Reads "2", "2x2x1", "1.5mm" or "40um".
    static std::optional<Length> parse(std::string_view text);

    [[nodiscard]] bool is_uniform() const { return amounts[0] == amounts[1] && amounts[1] == amounts[2]; }
    [[nodiscard]] std::string text() const;
    /// It stays fractional. Throws for a physical length on a grid with no spacing.
    [[nodiscard]] Vector3 in_voxels(const Grid& grid) const;

    bool operator==(const Length&) const = default;
};

}  // namespace voxwright
