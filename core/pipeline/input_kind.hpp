#pragma once

#include "core/io/format.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

/// What a command takes the result of its recipe for.
enum class ResultUse { anything, particles, surfaces };

/// Settles what the voxels of an input are, and gives a reader whose header says so. `given` is what the user has said.
/// If the result is taken for labels and no step segments, the input is labels, or a mask, from the start; a grey scan
/// is then refused. Otherwise the header gets the `Appearance` by which steps refuse what is ambiguous.
std::shared_ptr<Reader> settle_kind(std::shared_ptr<Reader> reader, std::optional<Kind> given, const Recipe& recipe,
                                    ResultUse use, const Progress& progress = {});

/// The header with the `Appearance` of the file's values, if it is of intensities.
Header inspected_header(Reader& reader, const Progress& progress = {});

}  // namespace voxwright
