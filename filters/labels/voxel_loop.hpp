#pragma once

#include "core/compute/slabs.hpp"

namespace voxwright {

/// Starts the kernels of a file that iterate as voxel_loop.cl describes.
class VoxelLoop {
public:
    /// The types are the file's INPUT and OTHER.
    VoxelLoop(Device& device, const std::string& file, VoxelType input, VoxelType other = VoxelType::uint8);

    /// `size` is that of the shape that the kernel iterates over.
    void launch(const std::string& kernel, const Index3& size, KernelArguments arguments) const;

private:
    Device& device_;
    std::int64_t stretch_;
    Program program_;
};

/// Some labels, or all but some. It never holds the background.
struct LabelSet {
    std::vector<std::uint32_t> listed;
    bool is_complement = false;

    static LabelSet all() { return {.is_complement = true}; }
    static LabelSet only(std::uint32_t label) { return {{label}}; }
    /// Those that a parameter lists, or all if it is null.
    static LabelSet of(const std::vector<double>* numbers);

    [[nodiscard]] bool contains(std::uint32_t label) const;
    [[nodiscard]] Buffer upload(Device& device) const;
};

/// Where a box begins within a block, as an int4.
std::array<std::int32_t, 4> start_within(const Block& block, const Box& box);

/// A block as a volume of its own, whose first voxel has the index 0.
Slabs as_volume(Device& device, const Block& block, const Vector3& spacing = {1, 1, 1});

}  // namespace voxwright
