#include "core/histogram_modes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/hounsfield.hpp"
#include "core/stopwatch.hpp"

namespace voxwright {

namespace {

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

    [[nodiscard]] double place_of(std::ptrdiff_t point) const { return start + static_cast<double>(point) * step; }

    [[nodiscard]] double half_height_from(int point, int way) const {
        int i = point;
        while (i + way >= 0 && i + way < points && heights[i] > heights[point] / 2) i += way;
        return place_of(i);
    }
};

/// The distance from an end to the next value in use, as a share of the width of the rest.
double gap_at(std::span<const Bin> bins, bool at_top) {
    const std::span<const Bin> rest = at_top ? bins.first(bins.size() - 1) : bins.subspan(1);
    const double gap = at_top ? bins.back().place - rest.back().place : rest.front().place - bins.front().place;
    return gap / std::max(rest.back().place - rest.front().place, 1.0);
}

/// Smoothing turns the edge of padding into a long, low ramp. This gives what lies beyond it, if there is one:
/// materials that are farther from the spike than from each other, with only little before them.
std::optional<std::span<const Bin>> beyond_ramp(std::span<const Bin> bins, bool at_top) {
    const double spike = (at_top ? bins.back() : bins.front()).place;
    const auto farther_than = [&](double distance) {
        const auto cut = std::ranges::lower_bound(bins, at_top ? spike - distance : spike + distance, {}, &Bin::place);
        return at_top ? std::span(bins.begin(), cut) : std::span(cut, bins.end());
    };
    const auto distance_of = [&](const HistogramMode& mode) { return std::abs(mode.place - spike); };
    // The foot of the ramp belongs to the spike.
    const std::span<const Bin> rest = farther_than(0.1 * (bins.back().place - bins.front().place));
    if (rest.size() <= 8) return std::nullopt;
    std::vector<HistogramMode> modes = modes_among(rest);
    std::erase_if(modes, [ripple = 0.03 * total_of(rest)](const HistogramMode& mode) { return mode.count < ripple; });
    if (modes.size() < 2) return std::nullopt;
    const auto [nearest, farthest] = std::ranges::minmax(modes, {}, distance_of);
    const double near = distance_of(nearest);
    const double contrast = distance_of(farthest) - near;
    const double flank = std::abs(nearest.place - (at_top ? nearest.half_height.high : nearest.half_height.low));
    const double cut = near - std::max(0.25 * contrast, 3 * flank);
    const std::span<const Bin> remainder = farther_than(cut);
    const double kept = total_of(remainder);
    std::ranges::sort(modes, std::greater{}, &HistogramMode::count);
    // The long tail of a material outweighs what was clipped of it, while padding outweighs its edge.
    const double most_on_ramp = std::min(0.2 * total_of(rest), total_of(bins) - total_of(rest));
    const bool is_ramp = near >= contrast && cut >= near / 2 && total_of(rest) - kept <= most_on_ramp;
    return is_ramp && modes[1].count >= 0.1 * kept ? std::optional(remainder) : std::nullopt;
}

/// The modes of any weight in what remains without a spike. A clipped end on the other side is no second material,
/// unless the spike is clipped too and is the smaller.
std::vector<HistogramMode> materials_beside(std::span<const Bin> rest, bool at_top, double clipped_spike) {
    const bool drops_other_end = ends_in_spike(rest, !at_top) && gap_at(rest, !at_top) < 0.1 &&
                                 clipped_spike >= (at_top ? rest.front() : rest.back()).count;
    if (drops_other_end) rest = at_top ? rest.subspan(1) : rest.first(rest.size() - 1);
    std::vector<HistogramMode> modes = modes_among(rest);
    std::erase_if(modes, [least = 0.01 * total_of(rest)](const HistogramMode& mode) { return mode.count < least; });
    return modes;
}

/// What remains if the spike at one end is no material; nothing if it is one.
std::optional<std::span<const Bin>> without_end(std::span<const Bin> bins, bool at_top) {
    const Bin& spike = at_top ? bins.back() : bins.front();
    const std::span<const Bin> rest = at_top ? bins.first(bins.size() - 1) : bins.subspan(1);
    // Without noise every material is a lone value, and only one that lies farther off than all others is padding.
    if (rest.size() <= 8 && gap_at(bins, at_top) < 1) return std::nullopt;

    const bool is_clipped = gap_at(bins, at_top) < 0.1;
    if (is_clipped) {
        // So little that was clipped sways nothing.
        if (spike.count < 2e-3 * total_of(bins)) return std::nullopt;
        if (const auto remainder = beyond_ramp(bins, at_top)) return remainder;
    }

    std::vector<HistogramMode> modes = materials_beside(rest, at_top, is_clipped ? spike.count : total_of(bins));
    if (modes.size() < 2) return std::nullopt;

    // A peak right beside the spike is the rest of what was clipped. If that is little, it is a fringe or a glare.
    const HistogramMode& nearest = at_top ? modes.back() : modes.front();
    std::span<const Bin> remainder = rest;
    if (std::abs(nearest.place - spike.place) <= 0.15 * (modes.back().place - modes.front().place)) {
        if (modes.size() < 3 || nearest.count + spike.count > 0.25 * total_of(bins)) return std::nullopt;
        const auto valley =
            std::ranges::lower_bound(rest, at_top ? nearest.basin.low : nearest.basin.high, {}, &Bin::place);
        remainder = at_top ? std::span(rest.begin(), valley) : std::span(valley, rest.end());
        modes.erase(at_top ? modes.end() - 1 : modes.begin());
    }

    // A few inclusions do not outweigh pores that were clipped. Padding lies far off, however much there is of it.
    std::ranges::sort(modes, std::greater{}, &HistogramMode::count);
    const double dropped = total_of(bins) - total_of(remainder);
    const bool is_outweighed = modes[1].count >= std::min(0.4 * dropped, 0.1 * total_of(remainder));
    return is_outweighed || gap_at(bins, at_top) >= 0.5 ? std::optional(remainder) : std::nullopt;
}

}  // namespace

std::vector<Bin> bins_in_use(const Histogram& histogram) {
    std::vector<Bin> bins;
    for (std::size_t i = 0; i < histogram.counts.size(); ++i) {
        if (histogram.counts[i] > 0) bins.push_back({static_cast<double>(i), 1.0 * histogram.counts[i]});
    }
    return bins;
}

double total_of(std::span<const Bin> bins) {
    return std::accumulate(bins.begin(), bins.end(), 0.0, [](double sum, const Bin& bin) { return sum + bin.count; });
}

bool ends_in_spike(std::span<const Bin> bins, bool at_top) {
    if (bins.size() < 3) return false;
    const double end = (at_top ? bins.back() : bins.front()).count;
    const double beside = bins[at_top ? bins.size() - 2 : 1].count;
    return end >= 2 * beside + 20 || (end >= 1e-3 * total_of(bins) && gap_at(bins, at_top) >= 1);
}

std::vector<HistogramMode> modes_among(std::span<const Bin> bins) {
    std::vector<HistogramMode> modes;
    if (bins.size() <= 2) {
        for (const Bin& bin : bins)
            modes.push_back({bin.place, bin.count, {bin.place, bin.place}, bin.count, {bin.place, bin.place}});
        return modes;
    }
    const Density density(bins, total_of(bins));
    const auto heights = density.heights.begin();
    const double tallest = std::ranges::max(density.heights);
    for (int point = 0, last = 0; point < Density::points; ++point) {
        const double height = heights[point];
        const double prominence = density.prominence(point);
        // A height is a weighted count, whose noise is about its root.
        const bool stands_out = prominence > 5 * std::sqrt(height) && prominence > 0.05 * height + 2e-4 * tallest;
        if (!stands_out && prominence != tallest) continue;
        double valley = bins.front().place;
        if (!modes.empty())
            modes.back().basin.high = valley =
                density.place_of(std::min_element(heights + last, heights + point) - heights);
        modes.push_back({.place = density.place_of(point),
                         .prominence = prominence,
                         .basin = {valley, bins.back().place + 1},
                         .half_height = {density.half_height_from(point, -1), density.half_height_from(point, 1)}});
        last = point;
    }
    auto mode = modes.begin();
    for (const Bin& bin : bins) {
        while (bin.place >= mode->basin.high) ++mode;
        mode->count += bin.count;
    }
    return modes;
}

std::vector<Bin> material_bins(const Histogram& histogram) {
    const std::vector<Bin> all = bins_in_use(histogram);
    std::span<const Bin> bins = all;
    const auto is_air = [&](const Bin& bin) {
        const double value = histogram.edge(static_cast<std::size_t>(bin.place));
        return value > -1100 && value < -950 && looks_like_hounsfield(histogram);
    };
    // Padding may hide a clipped end, so each end is tried twice, and the smaller spike first.
    for (int round = 0; round < 2 && bins.size() >= 3; ++round) {
        const bool top_first = bins.back().count < bins.front().count;
        for (const bool at_top : {top_first, !top_first}) {
            if (ends_in_spike(bins, at_top) && !is_air(at_top ? bins.back() : bins.front()))
                bins = without_end(bins, at_top).value_or(bins);
        }
    }
    return {bins.begin(), bins.end()};
}

ValueRange material_range(const Histogram& histogram, bool has_declared_padding) {
    ValueRange range{-HUGE_VAL, HUGE_VAL};
    const std::vector<Bin> all = bins_in_use(histogram);
    if (all.empty()) return range;
    const std::vector<Bin> materials = material_bins(histogram);
    const double low = histogram.edge(static_cast<std::size_t>(materials.front().place));
    const double high = histogram.edge(static_cast<std::size_t>(materials.back().place) + 1);
    if (has_declared_padding) {
        // It is not in the histogram, and may lie on either side. A few stray voxels must not let its ramp in.
        const ValueRange bulk = histogram.bulk(1e-5);
        return {std::max(low, bulk.low), std::min(high, bulk.high)};
    }
    if (materials.front().place != all.front().place) range.low = low;
    if (materials.back().place != all.back().place) range.high = high;
    return range;
}

}  // namespace voxwright
