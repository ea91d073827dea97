#include "render/interop/staging.hpp"

#include <algorithm>

#include "core/compute/reduce.hpp"
#include "render/interop/packer.hpp"
#include "render/presets.hpp"

namespace voxwright {

VoxelType storage_of(TexelFormat format) {
    constexpr std::array types{VoxelType::uint8, VoxelType::uint16, VoxelType::float32, VoxelType::uint8,
                               VoxelType::uint32};
    return types.at(static_cast<std::size_t>(format));
}

std::string_view name_of(Route route) {
    return route == Route::shared_context ? "shared context" : "host copy";
}

std::uint32_t StagedLabels::label_of(std::uint32_t texel) const {
    return legend && texel != 0 ? legend->labels.at((texel - 1) / (palette_size - 1)) : texel;
}

std::array<std::uint32_t, 2> StagedLabels::texels_of(std::uint32_t label) const {
    if (!legend) return {label, label};
    const auto found = std::ranges::lower_bound(legend->labels, label);
    if (found == legend->labels.end() || *found != label) return {};
    const std::size_t row = found - legend->labels.begin();
    return {Legend::texel(row, 1), Legend::texel(row, palette_size - 1)};
}

std::int64_t brick_side(const Index3& size) {
    std::int64_t side = 4;
    while (voxel_count(size) / (side * side * side) > 1 << 19) side *= 2;
    return side;
}

Index3 brick_counts(const Index3& size) {
    const std::int64_t side = brick_side(size);
    return {divide_up(size[0], side), divide_up(size[1], side), divide_up(size[2], side)};
}

Index3 Layers::drawn_size() const {
    if (!intensity || !labels) return intensity ? intensity->texels.size : labels->labels.size;
    return std::ranges::min(intensity->texels.size, labels->labels.size, {}, voxel_count);
}

Look automatic_look(const Layers& layers) {
    if (!layers.intensity) return {};
    const Histogram& histogram = layers.intensity->histogram;
    if (layers.header().quantity == thickness_quantity) return thickness_look(histogram, layers.grid());
    if (layers.header().is_signed) return diverging_look(histogram);
    if (!layers.header().is_inverted) return automatic_look(histogram);
    const auto [bulk, split] = Landmarks(histogram);
    // An emission scan is inverted only to look like film: most of it is empty, at the least value.
    if (histogram.bulk(0.45).high < bulk.at(0.05)) return automatic_look(histogram);
    // Otherwise matter has the low values and air the high ones, so the opacity falls across the split.
    const double ramp = 0.3 * std::min(split - bulk.low, bulk.high - split);
    return {.transfer = {{{bulk.low, {1, 1, 1}, 0.9},
                          {split - ramp, {0.85F, 0.85F, 0.85F}, 0.5},
                          {split + ramp, {0.65F, 0.65F, 0.65F}, 0}}},
            .window = bulk,
            .iso = split};
}

Index3 Staging::fitted(Index3 size, std::int64_t texel_bytes) const {
    for (std::int64_t& side : size) side = divide_up(side, divide_up(side, largest_side));
    while (voxel_count(size) * texel_bytes > largest_bytes) {
        std::int64_t& longest = *std::ranges::max_element(size);
        longest = divide_up(longest, 2);
    }
    return size;
}

std::shared_ptr<const StagedIntensity> Staging::intensity(Device& device, const DeviceVolume& volume) const {
    const VoxelType type = volume.header.type;
    const std::int64_t width = bytes_per_voxel(type);
    const TexelFormat format = width == 1   ? TexelFormat::unorm8
                               : width == 2 ? TexelFormat::unorm16
                                            : TexelFormat::float32;
    const ValueRange unit_range = width == 4 ? ValueRange{0, 1} : ValueRange{lowest_value(type), highest_value(type)};
    Packer packer(device, *this, volume.block, format, false);
    return std::make_shared<StagedIntensity>(
        StagedIntensity{.header = volume.header,
                        .texels = packer.pack(static_cast<std::int32_t>(-unit_range.low)),
                        .brick_ranges = is_for_slices ? Texels{} : packer.brick_ranges(unit_range),
                        .unit_range = unit_range,
                        .histogram = display_histogram(device, volume)});
}

std::shared_ptr<const StagedLabels> Staging::labels(Device& device, const DeviceVolume& volume, LabelStyle style,
                                                    std::optional<Legend> legend) const {
    Packer packer(device, *this, volume.block,
                  bytes_per_voxel(volume.header.type) == 1 ? TexelFormat::uint8 : TexelFormat::uint32, true);
    StagedLabels staged{
        .header = volume.header, .labels = packer.pack(0), .style = std::move(style), .legend = std::move(legend)};
    if (is_for_slices) return std::make_shared<StagedLabels>(std::move(staged));

    const HiddenLabels shown = ~staged.style.hidden;
    HiddenLabels opaque = shown;
    for (const auto& [label, opacity] : staged.style.opacities) opaque.reset(label);
    const Packer::Coverage all = packer.coverage(shown, true, true);
    staged.brick_ranges = all.brick_ranges;
    staged.solid = opaque == shown ? all.texels : packer.coverage(opaque, true, false).texels;
    if (opaque != shown) staged.glass = all.texels;
    HiddenLabels cut = staged.style.hidden;
    cut.reset(0);
    if (cut.any()) staged.cut = packer.coverage(cut, false, false).texels;
    return std::make_shared<StagedLabels>(std::move(staged));
}

}  // namespace voxwright
