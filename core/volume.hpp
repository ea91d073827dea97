#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/dropped_particles.hpp"
#include "core/grid.hpp"
#include "core/histogram.hpp"
#include "core/sample_limits.hpp"
#include "core/voxel_type.hpp"
#include "core/warning.hpp"

namespace voxwright {

enum class Kind { intensity, mask, labels };

std::string_view name_of(Kind kind);
std::optional<Kind> kind_named(std::string_view name);

/// A region of interest that excludes the sample holder: a box, or the cylinder along z inscribed in it.
struct Region {
    /// The outer corners of the box, in the indices of the original grid.
    Vector3 low{};
    Vector3 high{};
    bool is_cylinder = false;

    bool operator==(const Region&) const = default;
};

/// The name and colour of a label.
struct LabelName {
    std::uint32_t label = 0;
    std::string name;
    /// Red, green and blue, from 0 to 1.
    std::array<float, 3> colour{};
    /// For a painted class: whether it is written as 0 in results.
    bool is_background = false;
    /// The identifier of a segment in the file that it came from.
    std::string id;
    /// A segment's tags as 3D Slicer writes them, "key:value|" for each. `TerminologyEntry` holds its DICOM codes.
    std::string tags;

    bool operator==(const LabelName&) const = default;
};

/// The grid of the whole scan, relative to a subvolume of it.
struct Numbering {
    Index3 size{};
    Placement placement;

    bool operator==(const Numbering&) const = default;
};

/// What a volume of kind intensity appears to be, judging by its values.
enum class Appearance { unknown, grey_scan, labels, two_values };

struct DicomSource;

/// All metadata of a volume. It is passed along with every result to every export.
struct Header {
    VoxelType type = VoxelType::uint8;
    Kind kind = Kind::intensity;
    Grid grid;
    /// One sentence for each decision that was made automatically for the user.
    Warnings warnings;
    /// For intensities: whether the file, the user or a step has declared the kind. Otherwise it is only assumed.
    bool states_kind = false;
    Appearance appearance = Appearance::unknown;
    /// What the values measure, such as "gradient", if it differs from the original. Each quantity gets its own look.
    std::string quantity;
    /// Of the values as they were read, such as "HU", if the file tells. It does not apply to another `quantity`.
    std::string value_unit;
    /// Whether the values are centred on zero, as for a derivative.
    bool is_signed = false;
    /// Whether the least value is meant to be shown as white, as in DICOM's MONOCHROME1.
    bool is_inverted = false;
    /// The names of the labels that have one.
    std::vector<LabelName> names;

    std::optional<Region> region;
    SampleLimits sample;
    DroppedParticles dropped;
    Placement placement;
    /// The size of the grid that `placement` refers to, if that is not this one.
    std::optional<Index3> original_size;
    /// Set once `reslice` has turned the grid, which no `Placement` can express: the original grid before that. Strokes
    /// and slice views lie on it.
    std::optional<Grid> resliced_from;
    /// Set for a subvolume. Users give voxel indices of the whole scan, so that their steps also apply to the whole
    /// scan.
    std::optional<Numbering> numbering;
    /// Set for a scan that was read from DICOM. Only a DICOM SEG uses it; no other export holds any of it.
    std::shared_ptr<const DicomSource> dicom_source;

    /// This header with the size and placement of the grid that the user's voxel indices refer to.
    [[nodiscard]] Header numbered() const;

    /// The header of a grid of `size` voxels, which `within` places in this grid.
    [[nodiscard]] Header regridded(const Index3& size, const Placement& within) const;
    /// A box of this grid's voxels as a region.
    [[nodiscard]] Region region_of(const Box& box, bool is_cylinder) const;
    /// The bounds of the sample once the region has been filled and is forgotten, as in a file.
    [[nodiscard]] std::vector<SampleBound> bounds_with_region() const;
    /// The grid before any cropping and resampling, with any corrected spacing.
    [[nodiscard]] Grid original_grid() const;

    [[nodiscard]] std::int64_t slice_bytes() const { return grid.size[0] * grid.size[1] * bytes_per_voxel(type); }
    [[nodiscard]] std::int64_t bytes() const { return slice_bytes() * grid.size[2]; }

    bool operator==(const Header&) const = default;
};

/// The `Header::quantity` of labels that stand for named classes rather than particles.
inline constexpr const char* classes_quantity = "classes";
/// That of lengths in the grid's unit, which are 0 where there is no structure.
inline constexpr const char* thickness_quantity = "thickness";

/// Whether labels are so many numbered pieces that nobody would list them by name.
inline bool are_particles(const Header& header) {
    return header.kind == Kind::labels && header.type == VoxelType::uint32 && header.names.empty() &&
           header.quantity != classes_quantity;
}

/// Views raw bytes as voxels.
template <typename T>
std::span<const T> voxels_in(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

template <typename T>
std::span<T> writable_voxels_in(std::span<std::byte> bytes) {
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

/// A volume in host memory, with x fastest.
class Volume {
public:
    /// All voxels start at zero.
    explicit Volume(Header header);

    [[nodiscard]] const Header& header() const { return header_; }
    [[nodiscard]] const Index3& size() const { return header_.grid.size; }
    void set_warnings(Warnings warnings) { header_.warnings = std::move(warnings); }
    [[nodiscard]] std::span<std::byte> bytes() { return bytes_; }
    [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }

    /// Accesses one voxel of any type. For bulk work use `bytes`.
    [[nodiscard]] double at(const Index3& voxel) const;
    void set(const Index3& voxel, double value);

private:
    Header header_;
    std::vector<std::byte> bytes_;
};

}  // namespace voxwright
