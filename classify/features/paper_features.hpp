#pragma once

#include <array>
#include <string_view>

#include "classify/features/samples.hpp"
#include "core/compute/block.hpp"

namespace voxwright {

/// The features in the order of paper_features.cl. The gradient magnitude is squared: a stump splits it equally well,
/// and a square root would round differently from device to device.
inline constexpr std::array<std::string_view, 8> feature_names{
    "x", "y", "z", "value", "gradient_x", "gradient_y", "gradient_z", "gradient_magnitude_squared"};

inline constexpr std::size_t position_features = 3;

using Features = std::array<float, feature_names.size()>;

/// The features of painted voxels, computed on the device by the code that prediction uses.
Samples gather_paper_features(Device& device, const Block& volume, const Painted& painted);

/// The program that holds the features, and the kernels that use them.
Program classifier_program(const Device& device, VoxelType input);

}  // namespace voxwright
