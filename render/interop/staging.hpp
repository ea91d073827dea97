#pragma once

// The half of the way into a texture that runs where OpenCL does. It needs no OpenGL context.

#include <memory>

#include "core/compute/block.hpp"
#include "core/histogram.hpp"
#include "render/colour.hpp"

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
    Index3 size{};
    /// One of these two holds them, according to the route.
    Buffer on_device;
    std::shared_ptr<const std::vector<std::byte>> on_host;
};

struct StagedIntensity {
    Header header;
    Texels texels;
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
    /// Above one half at the voxels of visible labels, and smooth enough to light.
    Texels coverage;
    HiddenLabels hidden;
    std::optional<Legend> legend;

    [[nodiscard]] std::uint32_t label_of(std::uint32_t texel) const;
    /// The first and the last texel that stand for a label; both 0 if none does.
    [[nodiscard]] std::array<std::uint32_t, 2> texels_of(std::uint32_t label) const;
};

/// What the views show. Either part may be missing; where both are there, they share a grid.
struct Scene {
    std::shared_ptr<const StagedIntensity> intensity;
    std::shared_ptr<const StagedLabels> labels;

    [[nodiscard]] bool is_empty() const { return !intensity && !labels; }
    /// Of the intensities, if there are any.
    [[nodiscard]] const Header& header() const {
        if (is_empty()) throw std::logic_error("An empty scene has no header.");
        return intensity ? intensity->header : labels->header;
    }
    [[nodiscard]] const Grid& grid() const { return header().grid; }

    bool operator==(const Scene&) const = default;
};

struct Staging {
    Route route = Route::host_copy;
    std::int64_t largest_side = 2048;

    /// Throws if no texture can hold a volume of this size.
    void check_fits(const Index3& size) const;

    std::shared_ptr<const StagedIntensity> intensity(Device& device, const DeviceVolume& volume) const;
    /// With no `hidden` given: where no voxel is 0 and labels differ, the lowest is taken for the background.
    std::shared_ptr<const StagedLabels> labels(Device& device, const DeviceVolume& volume,
                                               std::optional<HiddenLabels> hidden,
                                               std::optional<Legend> legend = std::nullopt) const;
};

}  // namespace voxwright
