#pragma once

// The half of the way into a texture that runs where OpenCL does. It needs no OpenGL context.

#include <memory>

#include "core/compute/block.hpp"
#include "core/histogram.hpp"
#include "render/colour.hpp"
#include "render/look.hpp"

namespace voxwright {

enum class Route { host_copy, shared_context };

std::string_view name_of(Route route);

enum class TexelFormat { unorm8, unorm16, float32, uint8, uint32 };

VoxelType storage_of(TexelFormat format);

inline std::int64_t bytes_per_texel(TexelFormat format) {
    return bytes_per_voxel(storage_of(format));
}

/// Voxels without padding, in a format that every OpenGL driver filters.
struct Texels {
    TexelFormat format = TexelFormat::unorm8;
    /// Less than the volume's, if that was reduced to fit.
    Index3 size{};
    /// That of the texture. It differs only where the voxels are folded: they then run on from row to row.
    Index3 stored_size{};
    /// One of these two holds them, according to the route.
    Buffer on_device;
    std::shared_ptr<const std::vector<std::byte>> on_host;

    [[nodiscard]] bool is_empty() const { return size == Index3{}; }
    bool operator==(const Texels&) const = default;
};

/// The side of the cubes in which empty space is skipped.
std::int64_t brick_side(const Index3& size);
Index3 brick_counts(const Index3& size);

struct StagedIntensity {
    Header header;
    Texels texels;
    /// The lowest texel of each brick and its border, and after all those along z the highest.
    Texels brick_ranges;
    /// The voxel values that a shader reads as 0 and 1.
    ValueRange unit_range;
    Histogram histogram;
};

/// Lets labels take any colours. A texel then tells both a row of this list, and its entry of the palette.
struct Legend {
    /// Rising.
    std::vector<std::uint32_t> labels;
    /// Whether the palette is that of `ramp_colour`.
    bool is_ramp = false;

    static constexpr std::size_t most_rows = UINT32_MAX / (palette_size - 1);
    static std::uint32_t texel(std::size_t row, std::uint32_t entry) {
        return static_cast<std::uint32_t>(row) * (palette_size - 1) + entry;
    }
};

struct StagedLabels {
    Header header;
    Texels labels;
    /// Coverages are above one half at the voxels of some labels, and smooth enough to light. These are of the opaque
    /// labels; of all that are shown, if some are not opaque; and of those but the background that are hidden, if any
    /// is.
    Texels solid, glass, cut;
    /// Of all that are shown.
    Texels brick_ranges;
    LabelStyle style;
    std::optional<Legend> legend;

    [[nodiscard]] std::uint32_t label_of(std::uint32_t texel) const;
    /// The first and the last texel that stand for a label; both 0 if none does.
    [[nodiscard]] std::array<std::uint32_t, 2> texels_of(std::uint32_t label) const;
};

/// What the views show. Either part may be missing; where both are there, they share a grid.
struct Layers {
    std::shared_ptr<const StagedIntensity> intensity;
    std::shared_ptr<const StagedLabels> labels;

    [[nodiscard]] bool is_empty() const { return !intensity && !labels; }
    /// Of the intensities, if there are any.
    [[nodiscard]] const Header& header() const {
        if (is_empty()) throw std::logic_error("An empty scene has no header.");
        return intensity ? intensity->header : labels->header;
    }
    [[nodiscard]] const Grid& grid() const { return header().grid; }

    /// Of the texture that has the fewest texels.
    [[nodiscard]] Index3 drawn_size() const;
    [[nodiscard]] bool is_reduced() const { return !is_empty() && drawn_size() != grid().size; }
    bool operator==(const Layers&) const = default;
};

/// The default look for layers that are shown for the first time.
Look automatic_look(const Layers& layers);

struct Staging {
    Route route = Route::host_copy;
    std::int64_t largest_side = 2048;
    std::int64_t largest_bytes = (std::int64_t{1} << 31) - 1;
    /// For slice views alone. What does not fit is then folded instead of reduced, and nothing is prepared for 3D.
    bool is_for_slices = false;

    [[nodiscard]] Staging for_slices() const { return {route, largest_side, largest_bytes, true}; }
    /// The size at which a volume is drawn in 3D.
    [[nodiscard]] Index3 fitted(Index3 size, std::int64_t texel_bytes) const;

    std::shared_ptr<const StagedIntensity> intensity(Device& device, const DeviceVolume& volume) const;
    /// With no `style` given, where no voxel is 0 and labels differ, the lowest is taken for the background and hidden.
    std::shared_ptr<const StagedLabels> labels(Device& device, const DeviceVolume& volume,
                                               std::optional<LabelStyle> style,
                                               std::optional<Legend> legend = std::nullopt) const;
};

}  // namespace voxwright
