#include "filters/painting/painted.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/formats.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

std::uint8_t as_class(double value, const std::string& subject) {
    if (value < 1 || value > 255 || value != std::floor(value)) {
        throw Error("{} hold the value {}, but classes are whole numbers from 1 to 255.", subject, value);
    }
    return static_cast<std::uint8_t>(value);
}

/// Whether the strokes have another extent than the scan, with each of their voxels on its lattice. Their axes may be
/// in another order or direction.
bool is_cropped_from(const Header& strokes, const Grid& scan) {
    const Grid& own = strokes.grid;
    // 3D Slicer puts a scan that states no patient space into one as it is, and so do our own segmentations.
    if (!own.oriented || (!scan.oriented && (strokes.names.empty() || own.size == scan.size))) return false;
    const auto index_of = [&](const Vector3& voxel) { return scan.index_of(own.position_of(voxel)); };
    const Vector3 first = glm::round(index_of({}));
    glm::dmat3 steps{1.0};
    for (int axis = 0; axis < 3; ++axis) {
        steps[axis] = glm::round(index_of(steps[axis]) - index_of({}));
        if (glm::length(steps[axis]) != 1) return false;
    }
    // The whole grid in another place belongs to another scan.
    if (glm::determinant(steps) == 0 || (own.size == scan.size && steps == glm::dmat3{1.0})) return false;
    for (int corner = 0; corner < 8; ++corner) {
        const Vector3 voxel = centre_of(voxel_at(corner, {2, 2, 2})) * (centre_of(own.size) - 1.0);
        if (glm::distance(index_of(voxel), first + steps * voxel) > 0.1) return false;
    }
    return true;
}

/// The voxels of `grid` that painted voxels of `own` fall in, by patient space.
std::vector<PaintedVoxel> falling_in(const Painted& painted, const Grid& own, const Grid& grid) {
    std::vector<PaintedVoxel> inside;
    for (const PaintedVoxel one : painted) {
        if (const auto voxel =
                grid.voxel_nearest(grid.index_of(own.position_of(centre_of(voxel_at(one.offset, own.size))))))
            inside.push_back({offset_of(*voxel, grid.size), one.label});
    }
    return inside;
}

Painted placed_in(const Painted& painted, const Grid& own, const Grid& scan, const std::string& subject) {
    std::vector<PaintedVoxel> inside = falling_in(painted, own, scan);
    if (inside.size() < painted.size()) {
        throw Error("{} belong to another scan: {} of their {} painted voxels lie outside this one.", subject,
                    painted.size() - inside.size(), painted.size());
    }
    Painted placed;
    placed.add_unordered(std::move(inside));
    return placed;
}

}  // namespace

void Painted::add_run(std::int64_t offset, std::int32_t length, std::uint8_t label) {
    const bool continues = !runs_.empty() && runs_.back().label == label &&
                           runs_.back().offset + runs_.back().length == offset &&
                           runs_.back().length <= INT32_MAX - length;
    if (!continues) runs_.push_back({offset, 0, label});
    runs_.back().length += length;
    size_ += length;
}

void Painted::add_unordered(std::vector<PaintedVoxel> voxels) {
    std::ranges::stable_sort(voxels, {}, &PaintedVoxel::offset);
    voxels.erase(std::ranges::unique(voxels, {}, &PaintedVoxel::offset).begin(), voxels.end());
    for (const PaintedVoxel& voxel : voxels) push_back(voxel);
}

std::vector<PaintedVoxel> Painted::voxels() const {
    std::vector<PaintedVoxel> all;
    all.reserve(size_);
    for (const PaintedVoxel voxel : *this) all.push_back(voxel);
    return all;
}

Painted Painted::between(std::int64_t first, std::int64_t end, std::int64_t base) const {
    Painted part;
    auto run = std::ranges::upper_bound(runs_, first, {}, [](const Run& own) { return own.offset + own.length; });
    for (; run != runs_.end() && run->offset < end; ++run) {
        const std::int64_t start = std::max(run->offset, first);
        part.add_run(start - base, static_cast<std::int32_t>(std::min(run->offset + run->length, end) - start),
                     run->label);
    }
    return part;
}

std::uint32_t background_among(const std::vector<LabelName>& names) {
    auto named = std::ranges::find(names, true, &LabelName::is_background);
    if (named == names.end())
        named = std::ranges::find(names, "background", [](const LabelName& one) { return lower_case(one.name); });
    return named != names.end() ? named->label : 0;
}

NamedStrokes read_strokes(Reader& reader, const Grid& grid, const std::string& name) {
    const std::string subject = name.empty() ? "The strokes" : fmt::format("The strokes in '{}'", name);
    const Header& header = reader.header();
    const bool is_cropped = is_cropped_from(header, grid);
    if (!is_cropped) check_same_grid(header.grid, grid, subject);

    Painted painted;
    for_each_slab(header, {}, [&](std::int64_t first, std::span<std::byte> slices) {
        reader.read(first, slices);
        with_type(header.type, [&]<typename T>(T) {
            const std::span<const T> voxels = voxels_in<T>(slices);
            for (std::int64_t offset = 0; offset < std::ssize(voxels); ++offset) {
                const auto value = static_cast<double>(voxels[offset]);
                if (value != 0)
                    painted.push_back({offset_of({0, 0, first}, header.grid.size) + offset, as_class(value, subject)});
            }
        });
    });
    return {is_cropped ? placed_in(painted, header.grid, grid, subject) : std::move(painted), header.names};
}

Painted carried_over(const Painted& painted, const Header& result) {
    Painted carried;
    if (result.resliced_from) {
        carried.add_unordered(falling_in(painted, *result.resliced_from, result.grid));
        return carried;
    }
    if (!result.original_size) return painted;
    // Slices stay in order, so only one at a time needs sorting.
    std::vector<PaintedVoxel> slice;
    std::int64_t z = 0;
    for (const auto [offset, label] : painted) {
        const Vector3 index = result.placement.from_original(centre_of(voxel_at(offset, *result.original_size)));
        const auto voxel = result.grid.voxel_nearest(index);
        if (!voxel) continue;
        if (std::exchange(z, (*voxel)[2]) != (*voxel)[2]) carried.add_unordered(std::exchange(slice, {}));
        slice.push_back({offset_of(*voxel, result.grid.size), label});
    }
    carried.add_unordered(std::move(slice));
    return carried;
}

Volume as_label_volume(const Painted& painted, const Grid& grid, const std::vector<LabelName>& names) {
    Volume volume({.type = VoxelType::uint8, .kind = Kind::labels, .grid = grid, .names = names});
    for (const PaintedVoxel& voxel : painted) volume.bytes()[voxel.offset] = std::byte{voxel.label};
    return volume;
}

}  // namespace voxwright
