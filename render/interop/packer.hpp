#pragma once

#include "render/interop/staging.hpp"

namespace voxwright {

/// Launches the kernels that turn one block into texels.
class Packer {
public:
    /// A block that is too large is reduced first: to means, or if it holds labels, to the voxel in each middle.
    Packer(Device& device, const Staging& staging, const Block& block, TexelFormat format, bool holds_labels);

    /// `bias` is added to each voxel, which makes signed ones fit an unsigned format.
    Texels pack(std::int32_t bias);
    /// Of the voxels as a shader reads them, which is 0 and 1 at the ends of `unit`.
    Texels brick_ranges(const ValueRange& unit) { return ranges_of(block_, unit); }

    struct Coverage {
        Texels texels;
        Texels brick_ranges;
    };
    /// Of the labels that are set in `chosen`, and if asked of all that lie past the palette's end.
    Coverage coverage(const HiddenLabels& chosen, bool with_rest, bool with_ranges);

private:
    Texels ranges_of(const Block& block, const ValueRange& unit);
    /// Its buffer is yet to be filled.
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
