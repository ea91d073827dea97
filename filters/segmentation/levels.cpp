#include "filters/segmentation/levels.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

#include "core/stopwatch.hpp"

namespace voxwright {

namespace {

/// A bin that is not empty.
struct Bin {
    double place = 0;
    double count = 0;
};

std::vector<Bin> bins_in_use(const Histogram& histogram) {
    std::vector<Bin> bins;
    for (std::size_t i = 0; i < histogram.counts.size(); ++i) {
        if (histogram.counts[i] > 0) bins.push_back({static_cast<double>(i), 1.0 * histogram.counts[i]});
    }
    return bins;
}

double total_of(const std::vector<Bin>& bins) {
    return std::accumulate(bins.begin(), bins.end(), 0.0, [](double sum, const Bin& bin) { return sum + bin.count; });
}

/// The highest value of a bin, or its lowest. In float it lies a little beyond, so that rounding leaves none out.
double end_of(const Histogram& histogram, VoxelType type, const Bin& bin, bool is_upper) {
    const double edge = histogram.edge(static_cast<std::size_t>(bin.place) + (is_upper ? 1 : 0));
    if (type != VoxelType::float32) return std::round(edge + (is_upper ? -0.5 : 0.5)) + 0.0;
    const double step = std::pow(10, std::floor(std::log10(histogram.edge(1) - histogram.edge(0))) - 2);
    const double steps = is_upper ? std::ceil(edge / step) : std::floor(edge / step);
    return step < 1 ? steps / std::round(1 / step) : steps * step;
}

/// The best partitions of the first bins into ever more classes.
class Partitions {
public:
    explicit Partitions(const std::vector<Bin>& bins) : counts_{0}, moments_{0}, scores_{0} {
        for (const Bin& bin : bins) {
            counts_.push_back(counts_.back() + bin.count);
            moments_.push_back(moments_.back() + bin.count * bin.place);
            scores_.push_back(score(0, counts_.size() - 1));
        }
    }

    /// Adds a class. For each number of bins, it gives where the last class then begins.
    std::vector<std::size_t> add_class() {
        ++classes_;
        const std::vector<long double> before = scores_;
        std::vector<std::size_t> starts(scores_.size());
        // That place never falls as bins are added, so solving the middle narrows the search on either side.
        struct Task {
            std::size_t first, end, least, most;
        };
        for (std::vector<Task> tasks{{classes_, scores_.size(), classes_ - 1, scores_.size()}}; !tasks.empty();) {
            const Task task = tasks.back();
            tasks.pop_back();
            if (task.first >= task.end) continue;
            const std::size_t middle = (task.first + task.end) / 2;
            scores_[middle] = -1;
            for (std::size_t start = task.least; start <= std::min(task.most, middle - 1); ++start) {
                const long double candidate = before[start] + score(start, middle);
                if (candidate > scores_[middle]) starts[middle] = start;
                scores_[middle] = std::max(scores_[middle], candidate);
            }
            tasks.push_back({task.first, middle, task.least, starts[middle]});
            tasks.push_back({middle + 1, task.end, starts[middle], task.most});
        }
        return starts;
    }

private:
    [[nodiscard]] long double score(std::size_t first, std::size_t end) const {
        const long double moment = moments_[end] - moments_[first];
        return moment * moment / (counts_[end] - counts_[first]);
    }

    std::vector<long double> counts_, moments_, scores_;
    std::size_t classes_ = 1;
};

/// The bins that do not tower over both their neighbours.
std::vector<Bin> without_spikes(const std::vector<Bin>& bins) {
    const double least = 1e-3 * total_of(bins);
    std::vector<Bin> rest;
    for (std::size_t i = 0; i < bins.size(); ++i) {
        const double beside = std::max(i > 0 ? bins[i - 1].count : 0, i + 1 < bins.size() ? bins[i + 1].count : 0);
        if (bins[i].count < least || bins[i].count < 4 * beside + 20) rest.push_back(bins[i]);
    }
    return rest;
}

/// The bins, smoothed, on even points across all but the outliers.
struct Density {
    static constexpr int points = 640;
    static constexpr int margin = 64;
    double start = 0;
    double step = 1;
    double sigma = 1;  // in points
    std::vector<double> heights = std::vector<double>(points);

    explicit Density(std::span<const Bin> bins, double total) {
        const auto outliers = [&](auto outermost) {
            std::size_t count = 0;
            double passed = outermost->count;
            while (passed < 2e-4 * total) passed += outermost[static_cast<std::ptrdiff_t>(++count)].count;
            return count;
        };
        bins = bins.subspan(outliers(bins.begin()));
        bins = bins.first(bins.size() - outliers(bins.rbegin()));
        step = std::max(bins.back().place - bins.front().place, 1.0) / (points - 2 * margin - 1);
        start = bins.front().place - margin * step;
        std::vector<double> gaps{1};
        for (std::size_t i = 1; i < bins.size(); ++i) gaps.push_back(bins[i].place - bins[i - 1].place);
        sigma = std::clamp(median(gaps) / step, 6.0, 32.0);

        std::vector<double> sharp(points);
        for (const Bin& bin : bins) sharp[std::lround((bin.place - start) / step)] += bin.count;
        for (int distance = -4 * static_cast<int>(sigma); distance <= 4 * sigma; ++distance) {
            const double weight = std::exp(-distance * distance / (2 * sigma * sigma));
            for (int i = std::max(-distance, 0); i < std::min(points - distance, points); ++i) {
                heights[i] += weight * sharp[i + distance];
            }
        }
    }

    /// How far one must descend from a point to reach a higher one.
    [[nodiscard]] double prominence(int point) const {
        double saddle = 0;
        for (const int way : {-1, 1}) {
            double lowest = heights[point];
            int i = point + way;
            for (; i >= 0 && i < points && (way < 0 ? heights[i] < heights[point] : heights[i] <= heights[point]);
                 i += way) {
                lowest = std::min(lowest, heights[i]);
            }
            if (i >= 0 && i < points) saddle = std::max(saddle, lowest);
        }
        return heights[point] - saddle;
    }
};

/// The bins nearest to the two most prominent peaks, in rising order.
std::vector<Bin> peaks_among(const std::vector<Bin>& bins) {
    if (bins.size() <= 2) return bins;
    const Density density(bins, total_of(bins));
    const double tallest = std::ranges::max(density.heights);
    std::vector<std::pair<double, int>> found;
    for (int point = 0; point < Density::points; ++point) {
        const double height = density.heights[point];
        const double prominence = density.prominence(point);
        // A height is a weighted count, whose noise is about its root.
        const bool stands_out = prominence > 5 * std::sqrt(height) && prominence > 0.05 * height + 2e-4 * tallest;
        if (stands_out || prominence == tallest) found.emplace_back(prominence, point);
    }
    std::ranges::sort(found, std::greater{});
    std::vector<Bin> peaks;
    for (const auto& [prominence, point] : std::span(found).first(std::min<std::size_t>(found.size(), 2))) {
        const double place = density.start + point * density.step;
        peaks.push_back(
            *std::ranges::min_element(bins, {}, [&](const Bin& bin) { return std::abs(bin.place - place); }));
    }
    std::ranges::sort(peaks, {}, &Bin::place);
    return peaks;
}

}  // namespace

std::vector<double> otsu_thresholds(const Histogram& histogram, VoxelType type, int classes) {
    const std::vector<Bin> bins = bins_in_use(histogram);
    Partitions partitions(bins);
    std::vector<std::vector<std::size_t>> starts;
    while (std::ssize(starts) + 1 < std::min<std::int64_t>(classes, std::ssize(bins)))
        starts.push_back(partitions.add_class());
    std::vector<double> thresholds(starts.size());
    for (std::size_t end = bins.size(); !starts.empty(); starts.pop_back()) {
        end = starts.back()[end];
        thresholds[starts.size() - 1] = end_of(histogram, type, bins[end - 1], true);
    }
    return thresholds;
}

Peaks find_peaks(const Histogram& histogram, VoxelType type) {
    const std::vector<Bin> bins = bins_in_use(histogram);
    const std::vector<Bin> rest = without_spikes(bins);
    std::vector<Bin> peaks = peaks_among(rest);
    // Without noise, each material is a spike, and the rest is only the voxels on their boundaries.
    const std::size_t spikes = bins.size() - rest.size();
    const bool is_noiseless = spikes >= 2 && total_of(rest) < 0.25 * total_of(bins);
    const bool takes_spikes = spikes > 0 && (peaks.size() < 2 || is_noiseless);
    if (takes_spikes) peaks = peaks_among(bins);
    Peaks found{.includes_spike = takes_spikes && spikes == 1 && peaks.size() == 2 && rest.size() > 2};
    for (const Bin& peak : peaks) found.values.push_back(end_of(histogram, type, peak, found.values.empty()));
    return found;
}

}  // namespace voxwright
