#pragma once

#include "core/io/format.hpp"
#include "core/pipeline/source.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

/// Settles what the voxels of the original are, and gives a source whose header says so. `given` is what the user has
/// said. If a step takes its input for labels and none before it segments, the original is labels, or a mask, from the
/// start; a grey scan is then refused. Otherwise the header gets the `Appearance` by which steps refuse what is
/// ambiguous.
SourceRef settle_kind(const Inputs& inputs, std::optional<Kind> given, const Recipe& recipe,
                      const Progress& progress = {});

/// The header with the `Appearance` of the file's values, if it is of intensities.
Header inspected_header(Reader& reader, const Progress& progress = {});

}  // namespace voxwright
