#pragma once

#include "core/pipeline/parameter.hpp"
#include "render/layout.hpp"

namespace voxwright {

/// What the user has chosen for exports, which a scene keeps.
struct AnimationSettings {
    static constexpr int most_frames_per_second = 240;
    static constexpr int longest_seconds = 3600;

    int width = 1920;
    int height = 1080;
    bool is_transparent = false;
    int frames_per_second = 30;
    int turn_seconds = 6;
    int dots_per_inch = 300;
    /// If it is set, figures hold all four views.
    std::optional<Arrangement> layout;

    bool operator==(const AnimationSettings&) const = default;
};

/// How the rows of a table are shown. Columns go by name, and one that the table lacks has no effect.
struct ParticleStyle {
    /// With none, each particle has its own colour.
    std::optional<std::string> colour_column;
    std::string filter_column = "equivalent_diameter";
    /// In the grid's unit. Rows outside it are hidden.
    Interval filter;

    bool operator==(const ParticleStyle&) const = default;
};

}  // namespace voxwright
