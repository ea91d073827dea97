#include "classify/painted.hpp"

#include <algorithm>
#include <cmath>

#include "core/disjoint_sets.hpp"
#include "core/io/formats.hpp"

namespace voxwright {

namespace {

std::uint8_t as_class(double value, const std::string& subject) {
    if (value < 1 || value > 255 || value != std::floor(value)) {
        throw Error("{} hold the value {}, but classes are whole numbers from 1 to 255.", subject, value);
    }
    return static_cast<std::uint8_t>(value);
}

}  // namespace

NamedStrokes read_strokes(const std::string& path, const Grid& grid) {
    return read_strokes(*open_volume(path), grid, fmt::format("The strokes in '{}'", path));
}

NamedStrokes read_strokes(Reader& reader, const Grid& grid, const std::string& subject) {
    const Header& header = reader.header();
    check_same_grid(header.grid, grid, subject);

    Painted painted;
    for_each_slab(header, {}, [&](std::int64_t first, std::span<std::byte> slices) {
        reader.read(first, slices);
        with_type(header.type, [&]<typename T>(T) {
            const std::span<const T> voxels = voxels_in<T>(slices);
            for (std::int64_t offset = 0; offset < std::ssize(voxels); ++offset) {
                const auto value = static_cast<double>(voxels[offset]);
                if (value != 0)
                    painted.push_back({offset_of({0, 0, first}, grid.size) + offset, as_class(value, subject)});
            }
        });
    });
    return {painted, header.names};
}

Painted carried_over(const Painted& painted, const Header& result) {
    if (!result.original_size) return painted;
    Painted carried;
    for (const auto& [offset, label] : painted) {
        const Vector3 index = result.placement.from_original(centre_of(voxel_at(offset, *result.original_size)));
        if (const auto voxel = result.grid.voxel_nearest(index))
            carried.push_back({offset_of(*voxel, result.grid.size), label});
    }
    std::ranges::stable_sort(carried, {}, &PaintedVoxel::offset);
    carried.erase(std::ranges::unique(carried, {}, &PaintedVoxel::offset).begin(), carried.end());
    return carried;
}

std::vector<std::size_t> pieces_of(const Painted& painted, const Index3& size) {
    DisjointSets<std::size_t> sets(painted.size());
    // The first 13 of the 27 neighbours come earlier in storage.
    for (int neighbour = 0; neighbour < 13; ++neighbour) {
        const Vector3 back = difference({1, 1, 1}, centre_of(voxel_at(neighbour, {3, 3, 3})));
        std::size_t other = 0;
        for (std::size_t i = 0; i < painted.size(); ++i) {
            const auto voxel =
                Grid{.size = size}.voxel_nearest(difference(centre_of(voxel_at(painted[i].offset, size)), back));
            if (!voxel) continue;
            const PaintedVoxel wanted{offset_of(*voxel, size), painted[i].label};
            while (painted[other].offset < wanted.offset) ++other;
            if (painted[other] == wanted) sets.join(sets.root_of(i), sets.root_of(other));
        }
    }
    std::vector<std::size_t> pieces(painted.size());
    for (std::size_t i = 0; i < painted.size(); ++i) pieces[i] = sets.root_of(i);
    return pieces;
}

Volume as_label_volume(const Painted& painted, const Grid& grid, const std::vector<LabelName>& names) {
    Volume volume({.type = VoxelType::uint8, .kind = Kind::labels, .grid = grid, .names = names});
    for (const PaintedVoxel& voxel : painted) volume.bytes()[voxel.offset] = std::byte{voxel.label};
    return volume;
}

}  // namespace voxwright
