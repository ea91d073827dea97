#pragma once

#include <span>

#include "core/histogram.hpp"

namespace voxwright {

/// A bin of a histogram that is not empty.
struct Bin {
    double place = 0;
    double count = 0;
};

std::vector<Bin> bins_in_use(const Histogram& histogram);
double total_of(std::span<const Bin> bins);

/// A peak of the smoothed histogram. Places are those of bins.
struct HistogramMode {
    double place = 0;
    double prominence = 0;
    /// The valleys on either side, and the voxels between them.
    ValueRange basin;
    double count = 0;
    /// Where it has fallen to half its height.
    ValueRange half_height;
};

/// The peaks that stand out from noise and from gaps between the values in use, in rising order.
std::vector<HistogramMode> modes_among(std::span<const Bin> bins);

/// The bins without scanner padding and clipped ends: a spike at either end of the range goes if two materials remain
/// without it. Otherwise it is itself a material, as air is that was clipped to 0.
std::vector<Bin> material_bins(const Histogram& histogram);

/// The values of those bins. The range is open on a side where no padding lies.
ValueRange material_range(const Histogram& histogram, bool has_declared_padding);

/// Whether the first or the last bin towers over its neighbour.
bool ends_in_spike(std::span<const Bin> bins, bool at_top);

}  // namespace voxwright
