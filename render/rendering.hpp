#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/grid.hpp"
#include "core/label_colour.hpp"

namespace voxwright {

/// `automatic` stands for slicing or for ray casting, whichever `Shot::of` chooses.
enum class Mode { automatic, slicing, raycast, mip, iso };
inline constexpr std::array<std::string_view, 5> mode_names{"auto", "slicing", "raycast", "mip", "iso"};

/// A light that moves with the camera, and stays on the camera's side of the volume.
struct Light {
    static constexpr double widest_degrees = 80;

    /// In degrees, rightward and upward from the camera.
    double azimuth = -33;
    double elevation = 33;
    double ambient = 0.16;
    double gloss = 0.16;

    bool operator==(const Light&) const = default;
};

/// A plane in patient space. The half-space that its unit normal points into is removed.
struct ClipPlane {
    Vector3 point{};
    Vector3 normal{0, -1, 0};

    bool operator==(const ClipPlane&) const = default;
};

struct Clipping {
    static constexpr std::size_t most_planes = 6;

    /// The crop box, in fractions of the grid's sides.
    Vector3 low{};
    Vector3 high{1, 1, 1};
    std::vector<ClipPlane> planes;

    bool operator==(const Clipping&) const = default;
};

/// How the 3D view is drawn.
struct Rendering {
    Mode mode = Mode::automatic;
    /// For slicing.
    bool has_shadows = false;
    /// For ray casting and iso-surfaces.
    bool has_occlusion = false;
    Light light;
    Colour background{0.045F, 0.05F, 0.062F};
    Clipping clipping;
    /// Multiplies the number of samples along a ray.
    double sampling = 1;
    /// Empty-space skipping never changes the picture, so only benchmarks switch it off.
    bool skips_empty_space = true;

    [[nodiscard]] bool allows_shadows() const { return mode == Mode::automatic || mode == Mode::slicing; }
    [[nodiscard]] bool allows_occlusion() const {
        return mode == Mode::raycast || mode == Mode::iso || (mode == Mode::automatic && !has_shadows);
    }
    [[nodiscard]] bool occludes() const { return has_occlusion && allows_occlusion(); }
    /// The number of passes needed for a smooth picture.
    [[nodiscard]] int usual_passes() const { return occludes() ? 16 : 4; }
    bool operator==(const Rendering&) const = default;
};

/// What is written over a view.
struct Annotations {
    bool has_marker = false;
    bool has_scale_bar = false;
    bool has_colour_bar = false;
    /// The names and colours of the classes.
    bool has_legend = false;
    std::string text;

    bool operator==(const Annotations&) const = default;
};

}  // namespace voxwright
