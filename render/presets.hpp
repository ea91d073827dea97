#pragma once

#include <string>
#include <vector>

#include "core/voxel_type.hpp"
#include "render/transfer_function.hpp"

namespace voxwright {

/// How intensities are shown.
struct Look {
    TransferFunction transfer;
    /// The values that the slices show as black and as white.
    ValueRange window;
    /// Whether the slices run from blue through black to orange instead.
    bool diverges = false;

    bool operator==(const Look&) const = default;
};

struct Preset {
    std::string name;
    std::string title;
    Look look;
};

const std::vector<Preset>& built_in_presets();

/// A built-in preset by its name, or else a preset file.
Preset find_preset(const std::string& name_or_path);

/// Bone for what looks like CT in Hounsfield units; for anything else, the bright part of the histogram.
Look automatic_look(const Histogram& histogram);

/// For signed values: centred on zero, which is clear.
Look diverging_look(const Histogram& histogram);

}  // namespace voxwright
