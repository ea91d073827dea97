#pragma once

#include "core/compute/separable.hpp"

namespace voxwright {

/// For each axis of a grid, how its index changes along the patient's three axes.
std::array<std::array<float, 3>, 3> index_rates(const Grid& grid);

/// A filter's result within a box of `around`, as float32.
Block smoothed_within(Device& device, const SeparableFilter& filter, const Block& around, const Box& box);

/// The structure tensor in patient axes, which tells how strong a texture is and which way it runs.
class StructureTensor {
public:
    static constexpr std::int64_t components = 6;

    /// `scale` is the standard deviation of its Gaussian, in the grid's unit.
    StructureTensor(double scale, const Grid& grid);

    [[nodiscard]] Index3 halo() const;
    /// Writes each component as a float32 block of `box`, one after the other from the byte `first` of `target` on.
    /// Values are multiplied by `gain`.
    void fill(Device& device, const Block& input, float gain, const Box& box, const Buffer& target,
              std::int64_t first) const;
    /// The components at each of `count` places, which are int4 in the block's indices.
    [[nodiscard]] Buffer at_places(Device& device, const Block& input, float gain, const Buffer& places,
                                   std::int64_t count) const;

private:
    [[nodiscard]] Buffer upload_setting(Device& device, float gain) const;

    std::array<std::array<float, 3>, 3> rates_;
    std::array<std::vector<float>, 3> taps_;
    SeparableFilter filter_;
};

}  // namespace voxwright
