#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/grid.hpp"
#include "core/histogram.hpp"
#include "core/voxel_type.hpp"

namespace voxwright {

enum class Kind { intensity, mask, labels };

std::string_view name_of(Kind kind);
std::optional<Kind> kind_named(std::string_view name);

/// The sample without its holder: a box, or the cylinder along z within it.
struct Region {
    /// Its outer corners, in the original's indices.
    Vector3 low{};
    Vector3 high{};
    bool is_cylinder = false;
};

/// What a label stands for.
struct LabelName {
    std::uint32_t label = 0;
    std::string name;
    /// Red, green and blue, from 0 to 1.
    std::array<float, 3> colour{};
    /// Among classes that are painted: whether this one yields 0 in results.
    bool is_background = false;

    bool operator==(const LabelName&) const = default;
};

/// The grid of a whole scan, as it lies around an excerpt.
struct Numbering {
    Index3 size{};
    Placement placement;
};

/// What the values of a volume suggest, where its kind is intensity.
enum class Appearance { unknown, grey_scan, labels };

/// What narrows the sample, beside a `Region`.
struct SampleLimits {
    /// The values that the scanner has padded with, as they were read.
    std::optional<ValueRange> padding;
    /// Whether a `mask` step has removed voxels, and whether its edge counts as a border.
    bool is_masked = false;
    bool has_masked_border = false;
};

/// All that is known of a volume apart from its voxels. It travels with every result to every export.
struct Header {
    VoxelType type = VoxelType::uint8;
    Kind kind = Kind::intensity;
    Grid grid;
    /// Sentences, one for each choice made for the user.
    std::vector<std::string> warnings;
    /// For intensities: whether the file, the user or a step has said that they are. Otherwise it is only assumed.
    bool states_kind = false;
    Appearance appearance = Appearance::unknown;
    /// What the values measure, if not what the original's did, such as "gradient". Each gets its own look.
    std::string quantity;
    /// Whether zero is the middle of the values, as for a derivative.
    bool is_signed = false;
    /// Of those labels that have one.
    std::vector<LabelName> names;

    std::optional<Region> region;
    SampleLimits sample;
    /// The share of the region that was foreground, if particles have been dropped since.
    std::optional<double> fraction_before_dropping;
    Placement placement;
    /// The size of the grid that `placement` refers to, if that is not this one.
    std::optional<Index3> original_size;
    /// In an excerpt, users still count voxels as in the whole scan, so that their steps hold for that too.
    std::optional<Numbering> numbering;

    /// With the size and placement of the grid whose voxels users count.
    [[nodiscard]] Header numbered() const;

    /// The header of a grid of `size` voxels that lies in this one as `within` tells.
    [[nodiscard]] Header regridded(const Index3& size, const Placement& within) const;
    /// A box of this grid's voxels as a region.
    [[nodiscard]] Region region_of(const Box& box, bool is_cylinder) const;
    /// The grid before any cropping and resampling, with any corrected spacing.
    [[nodiscard]] Grid original_grid() const;

    [[nodiscard]] std::int64_t slice_bytes() const { return grid.size[0] * grid.size[1] * bytes_per_voxel(type); }
    [[nodiscard]] std::int64_t bytes() const { return slice_bytes() * grid.size[2]; }
};

/// The `Header::quantity` of labels that stand for named classes, and not for particles.
inline constexpr const char* classes_quantity = "classes";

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
    [[nodiscard]] std::span<std::byte> bytes() { return bytes_; }
    [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }

    /// Any voxel type, one voxel at a time. For bulk work use `bytes`.
    [[nodiscard]] double at(const Index3& voxel) const;
    void set(const Index3& voxel, double value);

private:
    Header header_;
    std::vector<std::byte> bytes_;
};

}  // namespace voxwright
