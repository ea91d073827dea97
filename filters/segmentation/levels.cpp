#include "filters/segmentation/levels.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "core/histogram_modes.hpp"

namespace voxwright {

namespace {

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

/// The two most prominent, in rising order.
std::vector<HistogramMode> peaks_among(const std::vector<Bin>& bins) {
    std::vector<HistogramMode> peaks = modes_among(bins);
    std::ranges::sort(peaks, std::greater{},
                      [](const HistogramMode& mode) { return std::pair(mode.prominence, mode.place); });
    peaks.resize(std::min<std::size_t>(peaks.size(), 2));
    std::ranges::sort(peaks, {}, &HistogramMode::place);
    return peaks;
}

/// Whether one of two peaks is a small clipped end, while the other may be two materials: it has a shoulder on its far
/// side, or is very wide. The end is then a fringe or a glare.
bool hides_third_material(const std::vector<Bin>& bins, const std::vector<HistogramMode>& peaks, bool at_top) {
    const HistogramMode& main = peaks.at(at_top ? 0 : 1);
    const HistogramMode& end = peaks.at(at_top ? 1 : 0);
    const double end_place = (at_top ? bins.back() : bins.front()).place;
    if (!ends_in_spike(bins, at_top) || std::abs(end.place - end_place) > 0.15 * std::abs(end.place - main.place))
        return false;
    // Distances count from the main peak, away from the end. One material has no more voxels far beyond its peak than
    // equally far before it.
    const double way = at_top ? -1 : 1;
    const double half_width = way * ((at_top ? main.half_height.low : main.half_height.high) - main.place);
    const double tail = 1.5 * way * (main.place - (at_top ? main.half_height.high : main.half_height.low));
    const double midway = way * (end_place - main.place) / 2;
    double near_end = 0;
    double excess = 0;
    for (const Bin& bin : bins) {
        const double distance = way * (bin.place - main.place);
        if (distance < midway) {
            near_end += bin.count;
        } else if (std::abs(distance) > tail) {
            excess += std::copysign(bin.count, distance);
        }
    }
    const double total = total_of(bins);
    return (near_end < 0.25 * total && excess > 0.05 * total) ||
           (near_end < 0.02 * total && half_width > 0.2 * std::abs(end_place - main.place));
}

}  // namespace

std::vector<double> otsu_thresholds(const Histogram& histogram, VoxelType type, int classes) {
    std::vector<Bin> bins = material_bins(histogram);
    if (std::ssize(bins) < classes) bins = bins_in_use(histogram);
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
    const std::vector<Bin> bins = material_bins(histogram);
    const std::vector<Bin> rest = without_spikes(bins);
    std::vector<HistogramMode> peaks = peaks_among(rest);
    // Without noise, each material is a spike, and the rest is only the voxels on their boundaries.
    const std::size_t spikes = bins.size() - rest.size();
    const bool is_noiseless = spikes >= 2 && total_of(rest) < 0.25 * total_of(bins);
    const bool takes_spikes = spikes > 0 && (peaks.size() < 2 || is_noiseless);
    if (takes_spikes) peaks = peaks_among(bins);
    Peaks found{.includes_spike = takes_spikes && spikes == 1 && peaks.size() == 2 && rest.size() > 2};
    for (const HistogramMode& peak : peaks) {
        const Bin nearest = std::ranges::min(takes_spikes ? bins : rest, {},
                                             [&](const Bin& bin) { return std::abs(bin.place - peak.place); });
        found.values.push_back(end_of(histogram, type, nearest, found.values.empty()));
    }
    if (peaks.size() == 2 && !is_noiseless) {
        found.is_clipped_above = hides_third_material(bins, peaks, true);
        found.has_third_material = found.is_clipped_above || hides_third_material(bins, peaks, false);
    }
    return found;
}

}  // namespace voxwright
