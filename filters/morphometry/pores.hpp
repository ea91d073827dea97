#pragma once

#include "filters/morphometry/phase.hpp"

namespace voxwright {

/// What the 6-connected component of a voxel reaches. Outside the phase no flag is set.
struct PoreFlags {
    static constexpr std::uint32_t in_phase = 1;
    static constexpr std::uint32_t open = 2;
    /// Whether it joins the first and the last slice of the sample along an axis.
    static constexpr std::uint32_t through(int axis) { return 4U << axis; }
};

/// A uint8 volume of those flags. `sample` is the least box that holds the sample.
Slabs flag_pores(const Phase& phase, const Box& sample);

}  // namespace voxwright
