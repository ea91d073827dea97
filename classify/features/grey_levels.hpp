#pragma once

#include "classify/features/samples.hpp"
#include "core/histogram.hpp"

namespace voxwright {

/// A histogram of magnitudes on a logarithmic axis, where scaling the intensities becomes a shift.
struct LogHistogram {
    static constexpr int bins_per_octave = 32;
    static constexpr int most_bins = 12 * bins_per_octave;

    /// Bin i begins at 2^((first + i) / bins_per_octave).
    int first = 0;
    std::vector<float> shares;

    bool operator==(const LogHistogram&) const = default;
};

/// The histograms that a model was trained on: first that of the whole scan, then one for each class.
using GreyLevels = std::vector<LogHistogram>;

/// `value` is the feature that holds the voxel value.
GreyLevels grey_levels_of(const Histogram& scan, const Samples& samples, std::size_t value = 0);

/// Intensity normalisation: the factor that matches a scan to the training histograms. The scan is modelled as a
/// mixture of the known materials in any proportions, so the factor does not depend on their volume fractions. It is
/// exactly 1 unless another factor fits clearly better.
double gain_to_match(const GreyLevels& levels, const Histogram& scan);

}  // namespace voxwright
