#include "render/interop/staging.hpp"

#include <algorithm>

#include "core/compute/gaussian_taps.hpp"
#include "core/compute/reduce.hpp"
#include "core/compute/separable.hpp"

namespace voxwright {

namespace {

/// Launches the kernels of texels.cl for one block.
class Packer {
public:
    Packer(Device& device, Route route, const Block& block, TexelFormat format)
        : device_(device),
          route_(route),
          block_(block),
          format_(format),
          lanes_(std::min(lanes_for(device, block.type), lanes_for(device, storage_of(format)))),
          vectors_(block.padded_voxels() / lanes_) {
        program_.define("INPUT", block.type).define("OUTPUT", storage_of(format)).define("LANES", lanes_);
    }

    /// `bias` is added to each voxel, which makes signed ones fit an unsigned format.
    Texels pack(std::int32_t bias) {
        const Buffer packed = allocate(format_);
        device_.launch_each(program_, "pack_texels", vectors_, {block_.buffer, block_.shape(), vectors_, bias, packed});
        return deliver(packed, format_);
    }

    Texels coverage(const HiddenLabels& hidden) {
        std::vector<std::uint8_t> shown(palette_size + 1, 255);
        for (int label = 0; label < palette_size; ++label) {
            if (label == 0 || hidden[label]) shown[label] = 0;
        }
        const Block sharp = allocate_block(device_, VoxelType::uint8, block_.box);
        device_.launch_each(program_, "mark_shown", vectors_,
                            {block_.buffer, vectors_, device_.upload(shown), sharp.buffer});
        const Block smooth = allocate_block(device_, VoxelType::uint8, block_.box);
        SeparableFilter::weighted_sum(gaussian_taps({1.1, 1.1, 1.1})).apply(device_, sharp, smooth);
        const Buffer packed = allocate(TexelFormat::unorm8);
        device_.launch_each(program_, "pack_coverage", vectors_,
                            {sharp.buffer, smooth.buffer, block_.shape(), vectors_, packed});
        return deliver(packed, TexelFormat::unorm8);
    }

private:
    [[nodiscard]] std::int64_t bytes(TexelFormat format) const {
        return voxel_count(block_.size()) * bytes_per_texel(format);
    }

    Buffer allocate(TexelFormat format) { return device_.allocate(bytes(format)); }

    Texels deliver(const Buffer& packed, TexelFormat format) {
        Texels texels{.format = format, .size = block_.size()};
        if (route_ == Route::shared_context) {
            // Another queue takes them from here.
            device_.finish();
            texels.on_device = packed;
        } else {
            texels.on_host =
                std::make_shared<std::vector<std::byte>>(device_.download<std::byte>(packed, bytes(format)));
        }
        return texels;
    }

    Device& device_;
    Route route_;
    const Block& block_;
    TexelFormat format_;
    std::int64_t lanes_;
    std::int64_t vectors_;
    Program program_{{"texels.cl"}};
};

HiddenLabels background_of(Device& device, const Block& labels) {
    HiddenLabels hidden;
    const ValueRange range = finite_range(device, labels);
    if (range.low >= 1 && range.low < palette_size && range.width() > 0)
        hidden.set(static_cast<std::size_t>(range.low));
    return hidden;
}

}  // namespace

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

void Staging::check_fits(const Index3& size) const {
    if (std::ranges::max(size) > largest_side) {
        throw Error("A volume of {} voxels cannot be drawn, since the graphics driver allows {} along an axis.",
                    describe(size), largest_side);
    }
}

std::shared_ptr<const StagedIntensity> Staging::intensity(Device& device, const DeviceVolume& volume) const {
    check_fits(volume.block.size());
    const VoxelType type = volume.header.type;
    const std::int64_t width = bytes_per_voxel(type);
    const TexelFormat format = width == 1   ? TexelFormat::unorm8
                               : width == 2 ? TexelFormat::unorm16
                                            : TexelFormat::float32;
    const ValueRange unit_range = width == 4 ? ValueRange{0, 1} : ValueRange{lowest_value(type), highest_value(type)};
    return std::make_shared<StagedIntensity>(StagedIntensity{
        .header = volume.header,
        .texels = Packer(device, route, volume.block, format).pack(static_cast<std::int32_t>(-unit_range.low)),
        .unit_range = unit_range,
        .histogram = display_histogram(device, volume)});
}

std::shared_ptr<const StagedLabels> Staging::labels(Device& device, const DeviceVolume& volume,
                                                    std::optional<HiddenLabels> hidden,
                                                    std::optional<Legend> legend) const {
    check_fits(volume.block.size());
    if (!hidden) hidden = volume.header.kind == Kind::mask ? HiddenLabels() : background_of(device, volume.block);
    Packer packer(device, route, volume.block,
                  bytes_per_voxel(volume.header.type) == 1 ? TexelFormat::uint8 : TexelFormat::uint32);
    return std::make_shared<StagedLabels>(
        StagedLabels{volume.header, packer.pack(0), packer.coverage(*hidden), *hidden, std::move(legend)});
}

}  // namespace voxwright
