#pragma once

#include "classify/features/samples.hpp"
#include "core/histogram.hpp"

namespace voxwright {

/// A histogram of magnitudes on a logarithmic axis, along which scaling a scan is a shift.
struct LogHistogram {
    static constexpr int bins_per_octave = 32;
    static constexpr int most_bins = 12 * bins_per_octave;

    /// Bin i begins at 2^((first + i) / bins_per_octave).
    int first = 0;
    std::vector<float> shares;

    bool operator==(const LogHistogram&) const = default;
};

/// The grey levels that a model was trained at: those of the whole scan, and then those of each class.
using GreyLevels = std::vector<LogHistogram>;

/// The first feature of the samples is their value.
GreyLevels grey_levels_of(const Histogram& scan, const Samples& samples);

/// The factor that brings a scan to the levels. The scan is explained as a mixture of the known materials in any
/// proportions, so the factor does not depend on how much of it they fill. It is exactly 1 unless another fits clearly
/// better.
double gain_to_match(const GreyLevels& levels, const Histogram& scan);

}  // namespace voxwright
