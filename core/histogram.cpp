#include "core/histogram.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace voxwright {

double rounded_within(double value, const ValueRange& range) {
    const double digits = std::ceil(2 - std::log10(range.width()));
    const double scale = std::pow(10, std::max(digits, 0.0));
    return std::round(value * scale) / scale + 0.0;
}

double Histogram::edge(std::size_t bin) const {
    return range.at(static_cast<double>(bin) / static_cast<double>(counts.size()));
}

ValueRange Histogram::bulk(double tail) const {
    const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
    if (total == 0) return range;
    std::size_t first = 0;
    for (double passed = counts[first]; passed <= tail * total;) passed += counts[++first];
    std::size_t last = counts.size() - 1;
    for (double passed = counts[last]; passed <= tail * total;) passed += counts[--last];
    return {edge(first), edge(last + 1)};
}

double Histogram::split() const {
    double total = 0;
    double total_moment = 0;
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
        total += counts[bin];
        total_moment += static_cast<double>(bin) * counts[bin];
    }

    // All empty bins between two peaks have the same score, so the middle of the best range is used.
    ValueRange best = range;
    double best_score = 0;
    double dark = 0;
    double dark_moment = 0;
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
        dark += counts[bin];
        dark_moment += static_cast<double>(bin) * counts[bin];
        if (dark == 0 || dark == total) continue;
        const double gap = (total_moment - dark_moment) / (total - dark) - dark_moment / dark;
        const double score = dark * (total - dark) * gap * gap;
        if (score > best_score) best.low = edge(bin + 1);
        if (score >= best_score) {
            best.high = edge(bin + 1);
            best_score = score;
        }
    }
    return best.at(0.5);
}

}  // namespace voxwright
