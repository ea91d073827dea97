#pragma once

#include <vector>

#include "core/histogram.hpp"
#include "core/voxel_type.hpp"

namespace voxwright {

// Levels that are read off the `material_bins` of a histogram of voxels of `type`.

/// Otsu's thresholds, which make the variance within the classes least. Each is the highest value of its class. There
/// are fewer where the histogram has fewer values than classes.
std::vector<double> otsu_thresholds(const Histogram& histogram, VoxelType type, int classes);

struct Peaks {
    /// None, one, or the two most prominent in rising order.
    std::vector<double> values;
    /// Whether one of two is a single value that might be padding, taken for want of another.
    bool includes_spike = false;
    /// Whether one of two is a clipped end, the upper or the lower, and there may be another material without a peak.
    bool has_third_material = false;
    bool is_clipped_above = false;
};

/// Noise, gaps between the values in use, and spikes of padding make no peaks.
Peaks find_peaks(const Histogram& histogram, VoxelType type);

}  // namespace voxwright
