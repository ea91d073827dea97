#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// What the values of a file tell of its kind.
struct Inspection {
    Appearance appearance = Appearance::unknown;
    /// Whether it holds no value but 0 and 1, or 0 and 255.
    bool is_binary = false;
};

/// Tells labels, which fill flat regions, from grey values, which change from voxel to voxel. A grey scan shows in its
/// first slices, and of a large file evenly spread slices are read. Only `is_thorough` makes `is_binary` certain.
Inspection inspect_values(Reader& reader, bool is_thorough, const Progress& progress = {});

/// The label that a value stands for. Floats that were resampled or rescaled lie only near whole numbers.
std::optional<std::uint32_t> label_near(double value);

}  // namespace voxwright
