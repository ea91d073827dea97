#pragma once

#include "render/interop/staging.hpp"

namespace voxwright {

/// Launches the kernels that turn one block into texels.
class Packer {
public:
    /// A block that is too large is downsampled first: by the mean, or for labels by the centre voxel of each cell.
    Packer(Device& device, const Staging& staging, const Block& block, TexelFormat format, bool holds_labels);

    /// `bias` is added to each voxel, so that signed values fit an unsigned format.
    Texels pack(std::int32_t bias);
    /// The value range of each brick, as a shader reads it: 0 and 1 at the ends of `unit`.
    Texels brick_ranges(const ValueRange& unit) { return ranges_of(block_, unit); }

    struct Coverage {
        Texels texels;
        Texels brick_ranges;
    };
    /// The coverage of the labels that are set in `chosen` and, if `with_rest`, of all labels beyond the palette.
    Coverage coverage(const HiddenLabels& chosen, bool with_rest, bool with_ranges);

private:
    Texels ranges_of(const Block& block, const ValueRange& unit);
    /// The buffer of the result is uninitialised.
    Texels allocate(TexelFormat format, const Index3& size);
    Texels deliver(Texels texels);

    Device& device_;
    Staging staging_;
    Block block_;
    TexelFormat format_;
    std::int64_t lanes_;
    Program program_{{"texture/texels.cl"}};
};

}  // namespace voxwright
