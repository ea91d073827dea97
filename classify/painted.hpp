#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/volume.hpp"

namespace voxwright {

class Reader;

struct PaintedVoxel {
    std::int64_t offset = 0;
    std::uint8_t label = 0;

    bool operator==(const PaintedVoxel&) const = default;
};

/// The voxels that carry a class, in storage order. The order of painting is not part of it.
using Painted = std::vector<PaintedVoxel>;

struct NamedStrokes {
    Painted painted;
    /// Of those classes that have one.
    std::vector<LabelName> names;
};

/// Reads strokes from a label volume, where 0 is unpainted. It must lie on `grid`.
NamedStrokes read_strokes(const std::string& path, const Grid& grid);
/// `subject` begins the sentence of an error, in the plural.
NamedStrokes read_strokes(Reader& reader, const Grid& grid, const std::string& subject);

/// Moves strokes from the original grid to that of a result, which may be cropped or resampled.
Painted carried_over(const Painted& painted, const Header& result);

/// For each voxel, a number that it shares with those of its class that it is joined to, also by a corner.
std::vector<std::size_t> pieces_of(const Painted& painted, const Index3& size);

Volume as_label_volume(const Painted& painted, const Grid& grid, const std::vector<LabelName>& names = {});

}  // namespace voxwright
