#include "filters/morphology/chords.hpp"

#include <bit>
#include <cmath>

namespace voxwright {

namespace {

struct Chord {
    Index3 start;
    double height;
};

using ChordsByLength = std::map<std::int64_t, std::vector<Chord>, std::greater<>>;

/// Dilation looks at X[i − j] + Y[j], and erosion at X[i + j] − Y[j]. The chords hold the offsets and what to add.
ChordsByLength cut_into_chords(const Volume& heights, Operator operation) {
    const Index3& size = heights.size();
    const auto added_at = [&](std::int64_t x, std::int64_t y, std::int64_t z) {
        if (operation != Operator::dilate) return -heights.at({x, y, z});
        return heights.at({size[0] - 1 - x, size[1] - 1 - y, size[2] - 1 - z});
    };
    ChordsByLength chords{{1, {}}};
    for (std::int64_t row = 0; row < size[1] * size[2]; ++row) {
        const std::int64_t y = row % size[1];
        const std::int64_t z = row / size[1];
        for (std::int64_t x = 0, end = 1; x < size[0]; x = end++) {
            const double height = added_at(x, y, z);
            if (std::isnan(height)) continue;
            while (end < size[0] && added_at(end, y, z) == height) ++end;
            chords[end - x].push_back({{x, y, z}, height});
        }
    }
    return chords;
}

}  // namespace

Stencil chord_stencil(const Volume& heights, Operator operation, VoxelType type) {
    const ChordsByLength chords = cut_into_chords(heights, operation);
    const Index3& size = heights.size();
    Stencil stencil{.halo = {size[0] / 2, size[1] / 2, size[2] / 2},
                    .between = type,
                    .border = operation != Operator::erode ? Stencil::Border::lowest : Stencil::Border::highest,
                    .rows = 4,
                    .table = {narrow(std::ssize(chords)), 0, 0, 0}};
    for (const auto& [length, of_length] : chords) {
        stencil.table.insert(stencil.table.end(), {narrow(length), narrow(std::ssize(of_length)), 0, 0});
        for (const auto& [start, height] : of_length) {
            const std::int32_t stored = type == VoxelType::float32
                                            ? std::bit_cast<std::int32_t>(static_cast<float>(height))
                                            : static_cast<std::int32_t>(height);
            stencil.table.insert(stencil.table.end(), {narrow(start[0]), narrow(start[1]), narrow(start[2]), stored});
            stencil.takes_heights |= height != 0;
            ++stencil.cost;
        }
    }
    if (stencil.takes_heights && type != VoxelType::float32) {
        stencil.between = bytes_per_voxel(type) < 4 ? VoxelType::int32 : VoxelType::int64;
    }
    stencil.program = {{"morphology/chords.cl"}};
    stencil.program.define("MAXIMUM", operation != Operator::erode ? 1 : 0)
        .define("HAS_HEIGHTS", stencil.takes_heights ? 1 : 0);
    stencil.program.define("VOXEL", type);
    return stencil;
}

std::vector<OffsetChord> chords_of(const Stencil& stencil) {
    std::vector<OffsetChord> chords;
    const Index3& halo = stencil.halo;
    for (auto entry = stencil.table.begin() + 4; entry != stencil.table.end();) {
        const std::int32_t length = entry[0];
        const auto end = entry + 4 * (1 + entry[1]);
        for (entry += 4; entry != end; entry += 4)
            chords.push_back({{entry[0] - halo[0], entry[1] - halo[1], entry[2] - halo[2]}, length});
    }
    return chords;
}

}  // namespace voxwright
