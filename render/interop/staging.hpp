#pragma once

// Prepares volumes for upload to textures. This part runs on the OpenCL thread, and needs no OpenGL context.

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
    /// Smaller than the volume if that was downsampled to fit.
    Index3 size{};
    /// The texture's size. It differs from `size` only if the voxels are folded, that is, wrapped from row to row.
    Index3 stored_size{};
    /// One of these two holds the texels, depending on the route.
    Buffer on_device;
    std::shared_ptr<const std::vector<std::byte>> on_host;

    [[nodiscard]] bool is_empty() const { return size == Index3{}; }
    bool operator==(const Texels&) const = default;
};

/// The side of a brick, the cubic cell that is used for empty-space skipping.
std::int64_t brick_side(const Index3& size);
Index3 brick_counts(const Index3& size);

struct StagedIntensity {
    Header header;
    Texels texels;
    /// The minimum of each brick and its border, followed along z by all the maxima.
    Texels brick_ranges;
    /// The voxel values that a shader reads as 0 and 1.
    ValueRange unit_range;
    Histogram histogram;
};

/// Lets labels have arbitrary colours. Each texel then encodes both a row of this list and a palette entry.
struct Legend {
    /// In ascending order.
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
    /// Coverages: smoothed indicator volumes that are above one half at the voxels of a set of labels, and smooth
    /// enough for shading. `solid` covers the opaque labels. `glass` covers all visible labels, if some are
    /// translucent. `cut` covers the hidden labels other than the background, if there are any.
    Texels solid, glass, cut;
    /// The brick ranges of the coverage of all visible labels.
    Texels brick_ranges;
    LabelStyle style;
    std::optional<Legend> legend;

    [[nodiscard]] std::uint32_t label_of(std::uint32_t texel) const;
    /// The first and last texel value that encode a label; both 0 if there is none.
    [[nodiscard]] std::array<std::uint32_t, 2> texels_of(std::uint32_t label) const;
};

/// What the views show. Either layer may be missing. If both are present, they share a grid.
struct Layers {
    std::shared_ptr<const StagedIntensity> intensity;
    std::shared_ptr<const StagedLabels> labels;

    [[nodiscard]] bool is_empty() const { return !intensity && !labels; }
    /// The header of the intensities if there are any, and otherwise of the labels.
    [[nodiscard]] const Header& header() const {
        if (is_empty()) throw std::logic_error("There are no layers, so there is no header.");
        return intensity ? intensity->header : labels->header;
    }
    [[nodiscard]] const Grid& grid() const { return header().grid; }

    /// The size of the texture with the fewest texels.
    [[nodiscard]] Index3 drawn_size() const;
    [[nodiscard]] bool is_reduced() const { return !is_empty() && drawn_size() != grid().size; }
    bool operator==(const Layers&) const = default;
};

/// A further volume in the same views, on a grid of its own. It holds intensities or labels.
struct FusedLayer {
    /// Beside the main layers.
    static constexpr std::size_t most = 7;

    std::string name;
    Layers layers;
    /// Where its voxels lie now. It differs from its header's grid once the layer has been moved.
    Grid grid;
    LayerStyle style;

    /// The one colour of all its labels, unless they keep their own, as they do under the grey colour map.
    [[nodiscard]] std::optional<Colour> tint() const {
        const ColourMap map = style.look.colour_map;
        if (!layers.labels || map == ColourMap::grey) return std::nullopt;
        return mapped_colour(map, is_single_colour(map) ? 1 : 0.55);
    }

    bool operator==(const FusedLayer&) const = default;
};

/// The default look for layers that are shown for the first time.
Look automatic_look(const Layers& layers);

struct Staging {
    Route route = Route::host_copy;
    std::int64_t largest_side = 2048;
    std::int64_t largest_bytes = (std::int64_t{1} << 31) - 1;
    /// For slice views only. A volume that does not fit is then folded instead of downsampled, and nothing is prepared
    /// for 3D.
    bool is_for_slices = false;

    [[nodiscard]] Staging for_slices() const { return {route, largest_side, largest_bytes, true}; }
    /// The size at which a volume is drawn in 3D.
    [[nodiscard]] Index3 fitted(Index3 size, std::int64_t texel_bytes) const;

    std::shared_ptr<const StagedIntensity> intensity(Device& device, const DeviceVolume& volume) const;
    std::shared_ptr<const StagedLabels> labels(Device& device, const DeviceVolume& volume, LabelStyle style = {},
                                               std::optional<Legend> legend = std::nullopt) const;
};

}  // namespace voxwright
