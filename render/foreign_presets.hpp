#pragma once

#include "render/presets.hpp"

namespace voxwright {

/// Reads 3D Slicer's .vp and .vp.json, and ParaView's JSON. Returns nothing for other text. Errors are clauses for the
/// caller to complete.
std::optional<Preset> parse_foreign_preset(const std::string& text, const std::string& name);

/// The nine lines of a .vp file.
std::string slicer_text(const TransferFunction& transfer);

}  // namespace voxwright
