#include "classify/features/grey_levels.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "core/stopwatch.hpp"

namespace voxwright {

namespace {

using Curve = std::vector<double>;

/// Standard deviations for smoothing, in bins. The wide one hides differences in noise between scans, and the narrow
/// one refines the factor.
constexpr double wide_smoothing = 4.5;
constexpr double narrow_smoothing = 1.5;
constexpr int curve_margin = 24;

double place_of_magnitude(double magnitude) {
    return std::log2(magnitude) * LogHistogram::bins_per_octave;
}

LogHistogram from_counts(const std::map<int, double>& counts) {
    if (counts.empty()) return {};
    const int last = counts.rbegin()->first;
    LogHistogram histogram{std::max(counts.begin()->first, last + 1 - LogHistogram::most_bins)};
    histogram.shares.resize(last + 1 - histogram.first);
    double total = 0;
    for (const auto& [bin, count] : counts) total += count;
    for (const auto& [bin, count] : counts) {
        if (bin >= histogram.first) histogram.shares[bin - histogram.first] = static_cast<float>(count / total);
    }
    return histogram;
}

/// Zero is left out, because scaling does not change it.
LogHistogram on_log_axis(const Histogram& histogram) {
    std::vector<std::size_t> used;
    std::vector<double> gaps{1};
    for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
        if (histogram.counts[bin] == 0) continue;
        if (!used.empty()) gaps.push_back(static_cast<double>(bin - used.back()));
        used.push_back(bin);
    }
    // Integer values that were scaled leave gaps in the histogram, so each value is spread over its gap.
    const double spread = (median(gaps) - 1) / 2 * (histogram.edge(1) - histogram.edge(0));
    std::map<int, double> counts;
    for (const std::size_t bin : used) {
        const ValueRange values{histogram.edge(bin) - spread, histogram.edge(bin + 1) + spread};
        if (values.low * values.high <= 0) continue;
        const auto [low, high] =
            std::minmax({place_of_magnitude(std::abs(values.low)), place_of_magnitude(std::abs(values.high))});
        for (auto target = static_cast<int>(std::floor(low)); target < high; ++target)
            counts[target] +=
                histogram.counts[bin] * (std::min(target + 1.0, high) - std::max(1.0 * target, low)) / (high - low);
    }
    return from_counts(counts);
}

void normalise(Curve& curve) {
    const double total = std::accumulate(curve.begin(), curve.end(), 1e-300);
    for (double& height : curve) height /= total;
}

/// The smoothed histogram, on the axis of `frame` with a margin at both ends.
Curve curve_of(const LogHistogram& histogram, const LogHistogram& frame, double sigma) {
    Curve curve(frame.shares.size() + 2 * curve_margin);
    for (int bin = 0; bin < std::ssize(histogram.shares); ++bin) {
        const int middle = histogram.first + bin - frame.first + curve_margin;
        for (int i = std::max(middle - curve_margin, 0); i <= middle + curve_margin && i < std::ssize(curve); ++i)
            curve[i] += histogram.shares[bin] * std::exp(-0.5 * std::pow((i - middle) / sigma, 2));
    }
    normalise(curve);
    return curve;
}

/// Fits a mixture of the known materials to a scan's histogram, at any shift along the logarithmic axis.
class MixtureFit {
public:
    MixtureFit(const GreyLevels& levels, const LogHistogram& scan, double sigma)
        : offset_(scan.first - levels.front().first), scan_(curve_of(scan, scan, sigma)) {
        // The materials are the painted classes, and the peaks of the whole scan's histogram, split at its valleys.
        const Curve whole = curve_of(levels.front(), levels.front(), sigma);
        const Curve outline = curve_of(levels.front(), levels.front(), wide_smoothing);
        for (std::size_t i = 0; i < whole.size(); ++i) {
            const bool is_valley =
                i > 0 && i + 1 < whole.size() && outline[i] < outline[i - 1] && outline[i] <= outline[i + 1];
            if (i == 0 || is_valley) materials_.emplace_back(whole.size());
            materials_.back()[i] = whole[i];
        }
        for (Curve& material : materials_) normalise(material);
        for (const LogHistogram& own : std::span(levels).subspan(1))
            materials_.push_back(curve_of(own, levels.front(), sigma));
    }

    /// The Kullback-Leibler divergence from the best mixture when the scan is shifted up by `shift` bins. It compares
    /// the square roots of both curves, so that a material counts even if there is little of it.
    [[nodiscard]] double misfit(int shift) const {
        const Curve mixture = best_mixture(shift + offset_);
        const auto sum_of_roots = [](const Curve& curve) {
            return std::accumulate(curve.begin(), curve.end(), 1e-300,
                                   [](double sum, double height) { return sum + std::sqrt(height); });
        };
        const double scan_total = sum_of_roots(scan_);
        const double mixture_total = sum_of_roots(mixture);
        constexpr double unexplained = 1e-5;
        double divergence = 0;
        for (int i = 0; i < std::ssize(scan_); ++i) {
            const int place = i + shift + offset_;
            const double seen = std::sqrt(scan_[i]) / scan_total;
            const double expected = place >= 0 && place < std::ssize(mixture) ? std::sqrt(mixture[place]) : 0;
            divergence += seen * std::log((seen + unexplained) / (expected / mixture_total + unexplained));
        }
        return divergence;
    }

private:
    /// Finds the proportions by expectation maximisation.
    [[nodiscard]] Curve best_mixture(int shift) const {
        Curve weights(materials_.size(), 1);
        Curve mixture(materials_.front().size());
        const int end = static_cast<int>(std::min(std::ssize(mixture), std::ssize(scan_) + shift));
        for (int turn = 0; turn < 20; ++turn) {
            std::ranges::fill(mixture, 0);
            for (std::size_t k = 0; k < materials_.size(); ++k) {
                for (std::size_t i = 0; i < mixture.size(); ++i) mixture[i] += weights[k] * materials_[k][i];
            }
            for (std::size_t k = 0; k < materials_.size(); ++k) {
                double factor = 0;
                for (int i = std::max(shift, 0); i < end; ++i)
                    factor += materials_[k][i] * scan_[i - shift] / (mixture[i] + 1e-9);
                weights[k] *= factor;
            }
        }
        return mixture;
    }

    int offset_;
    Curve scan_;
    std::vector<Curve> materials_;
};

int least_of(int first, int last, int step, const std::function<double(int)>& cost) {
    std::pair best(cost(first), first);
    for (int place = first + step; place <= last; place += step) best = std::min(best, {cost(place), place});
    return best.second;
}

}  // namespace

GreyLevels grey_levels_of(const Histogram& scan, const Samples& samples, std::size_t value) {
    std::map<std::uint8_t, std::map<int, double>> by_class;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const double magnitude = std::abs(samples.of(i)[value]);
        if (std::isnormal(magnitude))
            ++by_class[samples.labels[i]][static_cast<int>(std::floor(place_of_magnitude(magnitude)))];
    }
    GreyLevels levels{on_log_axis(scan)};
    for (const auto& [label, counts] : by_class) levels.push_back(from_counts(counts));
    return levels;
}

double gain_to_match(const GreyLevels& levels, const Histogram& scan) {
    const LogHistogram own = on_log_axis(scan);
    if (levels.empty() || levels.front().shares.empty() || own.shares.empty()) return 1;

    // A scan of a single material could match any of them, so a factor is penalised by its distance from 1.
    const MixtureFit rough(levels, own, wide_smoothing);
    const auto rough_cost = [&](int shift) {
        return rough.misfit(shift) + 0.1 * std::min(std::abs(shift) / 46.0, 1.0);
    };
    const int aligned = levels.front().first - own.first;
    int shift = least_of(aligned - static_cast<int>(own.shares.size()),
                         aligned + static_cast<int>(levels.front().shares.size()), 2, rough_cost);

    const MixtureFit fine(levels, own, narrow_smoothing);
    // If the scan has to be scaled at all, materials of low contrast may have been confused with each other.
    constexpr int nearby = 4;
    const int halo = std::abs(shift) <= nearby ? nearby : 3 * nearby;
    shift = least_of(shift - halo, shift + halo, 1, [&](int place) { return fine.misfit(place); });
    const double least = fine.misfit(shift);
    if (shift == 0 || (std::abs(shift) <= 3 * nearby && fine.misfit(0) < 2 * least + 0.01)) return 1;

    const double before = fine.misfit(shift - 1);
    const double after = fine.misfit(shift + 1);
    const double vertex = std::clamp((before - after) / (2 * std::max(before + after - 2 * least, 1e-12)), -0.5, 0.5);
    return std::exp2((shift + vertex) / LogHistogram::bins_per_octave);
}

}  // namespace voxwright
