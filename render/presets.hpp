#pragma once

#include <string>

#include "core/io/files/files.hpp"
#include "render/look.hpp"

namespace voxwright {

struct Preset {
    /// With `range`, 0 and 1 stand for the ends of the bulk of a scan's values. With `split`, 0.5 also stands for the
    /// Otsu threshold.
    enum class Scale { values, range, split };

    std::string name;
    std::string title;
    Look look;
    Scale scale = Scale::values;

    [[nodiscard]] Look look_for(const Histogram& histogram) const;
};

const std::vector<Preset>& built_in_presets();

/// Parses a Voxwright preset, a 3D Slicer volume property, or the first preset of a ParaView file. Errors are clauses
/// for the caller to complete.
Preset parse_preset(const std::string& text, const std::string& name);

/// A built-in preset by its name, or else a file.
Preset find_preset(const std::string& name_or_path);

/// A name that ends in .vp selects 3D Slicer's format, which cannot store regions.
void write_preset(const Path& path, const Look& look);

/// The bone preset for what looks like CT in Hounsfield units. Otherwise it shows the bright part of the histogram.
Look automatic_look(const Histogram& histogram);

}  // namespace voxwright
