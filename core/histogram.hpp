#pragma once

#include <cstdint>
#include <vector>

namespace voxwright {

struct ValueRange {
    double low = 0;
    double high = 1;

    [[nodiscard]] double width() const { return high - low; }
    [[nodiscard]] double at(double fraction) const { return low + fraction * width(); }
    [[nodiscard]] double fraction_of(double value) const { return (value - low) / width(); }

    bool operator==(const ValueRange&) const = default;
};

/// Rounds `value` to about a thousandth of `range`, for values picked with the mouse.
double rounded_within(double value, const ValueRange& range);

/// Counts of finite voxels in equal bins. Values beyond the range count in the first or the last bin.
struct Histogram {
    ValueRange range;
    std::vector<double> counts;

    /// The value at which a bin begins.
    [[nodiscard]] double edge(std::size_t bin) const;
    /// The value range that remains when the fraction `tail` of the voxels is excluded at each end.
    [[nodiscard]] ValueRange bulk(double tail) const;
    /// The Otsu threshold between dark and bright voxels.
    [[nodiscard]] double split() const;
};

}  // namespace voxwright
