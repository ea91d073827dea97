#include "core/io/dicom/dicom_positions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"

namespace voxwright {

namespace {

double pixel_size_of(const DicomFrame& frame) {
    return frame.spacing ? std::ranges::min(*frame.spacing) : frame.step().value_or(0.1);
}

/// The last decimal place that the positions use, from whole millimetres down, or 0.
double rounding_of(const std::vector<Vector3>& positions, int axis) {
    for (const double unit : {1.0, 0.1, 0.01, 0.001}) {
        // A rounded position may have passed through a float32 since.
        const auto is_multiple = [&](const Vector3& at) {
            return std::abs(std::remainder(at[axis], unit)) < 1e-5 + 2e-7 * std::abs(at[axis]);
        };
        if (std::ranges::all_of(positions, is_multiple)) return unit;
    }
    return 0;
}

/// How far rounding may have spread the heights.
struct HeightRounding {
    /// If whole millimetres are meant, as is assumed unless a stated step says otherwise.
    double likely = 0;
    double possible = 0;
};

/// For each height, the number of steps from the first. Missing slices leave numbers out.
std::vector<double> step_counts(const std::vector<double>& heights, double step) {
    std::vector<double> counts{0};
    for (std::size_t i = 1; i < heights.size(); ++i)
        counts.push_back(counts.back() + std::max(1.0, std::round((heights[i] - heights[i - 1]) / step)));
    return counts;
}

double usual_step_of(const std::vector<double>& heights) {
    std::vector<double> usual;
    for (std::size_t i = 1; i < heights.size(); ++i) usual.push_back(heights[i] - heights[i - 1]);
    std::ranges::sort(usual);
    const double median = usual[(usual.size() - 1) / 2];
    std::erase_if(usual, [&](double gap) { return std::abs(gap - median) > 0.4 * median; });
    return std::reduce(usual.begin(), usual.end()) / static_cast<double>(usual.size());
}

/// The range of the heights' errors, if they were meant to be these multiples of `step`.
double spread_about(const std::vector<double>& heights, const std::vector<double>& counts, double step) {
    ValueRange errors{0, 0};
    for (std::size_t i = 0; i < heights.size(); ++i) {
        const double error = heights[i] - counts[i] * step;
        errors = {std::min(errors.low, error), std::max(errors.high, error)};
    }
    return errors.width();
}

/// The stated spacing or thickness, if the heights are these multiples of it but for rounding or jitter.
std::optional<double> stated_step(const std::vector<double>& heights, const std::vector<double>& counts,
                                  HeightRounding rounding, const DicomFrame& frame) {
    const double mean = heights.back() / counts.back();
    for (const double stated : {frame.nominal_step.value_or(0), frame.thickness.value_or(0)}) {
        double tolerance = std::clamp(1.01 * rounding.likely, 0.05 * mean, 0.45 * mean);
        // Rounding makes steps uneven only if they are no multiple of its unit.
        if (rounding.possible > 0 && stated > rounding.possible &&
            std::abs(std::remainder(stated, rounding.possible)) > 0.01 * rounding.possible)
            tolerance = std::max(tolerance, 1.01 * rounding.possible);
        tolerance = std::min(tolerance, 2 * spread_about(heights, counts, mean));
        if (stated > 0 && spread_about(heights, counts, stated) <= tolerance) return stated;
    }
    return std::nullopt;
}

/// The step with the fewest digits whose multiples round to the heights.
std::optional<double> unrounded_step(const std::vector<double>& heights, const std::vector<double>& counts,
                                     double rounding) {
    // A few heights would fit some step by chance.
    if (heights.size() < 6) return std::nullopt;
    // The spread is convex in the step, so a ternary search finds its least.
    double low = (heights.back() - rounding) / counts.back();
    double high = (heights.back() + rounding) / counts.back();
    for (int i = 0; i < 40; ++i) {
        const double third = (high - low) / 3;
        if (spread_about(heights, counts, low + third) < spread_about(heights, counts, high - third)) {
            high -= third;
        } else {
            low += third;
        }
    }
    for (const double scale : {1e2, 1e3, 1e4, 1e9}) {
        const double step = std::round(low * scale) / scale;
        if (spread_about(heights, counts, step) <= std::min(1.01 * rounding, 0.45 * step)) return step;
    }
    return std::nullopt;
}

/// The step of which the heights are these multiples, but for rounding or jitter.
std::optional<double> fitting_step(const std::vector<double>& heights, const std::vector<double>& counts,
                                   HeightRounding rounding, const DicomFrame& frame) {
    // The last position is as inexact as the others, so a stated step that fits as well is the better one.
    if (const std::optional<double> stated = stated_step(heights, counts, rounding, frame)) return stated;
    const double mean = heights.back() / counts.back();
    if (spread_about(heights, counts, mean) <= std::clamp(2 * rounding.likely, 0.05 * mean, 0.3 * mean)) return mean;
    return unrounded_step(heights, counts, rounding.likely);
}

/// Moves the heights, which begin with 0, onto multiples of one step if none is far from its multiple.
void snap_to_steps(std::vector<double>& heights, HeightRounding rounding, const DicomFrame& frame) {
    std::vector<double> counts(heights.size());
    std::iota(counts.begin(), counts.end(), 0);
    std::optional<double> step = fitting_step(heights, counts, rounding, frame);
    if (!step) {
        counts = step_counts(heights, usual_step_of(heights));
        step = fitting_step(heights, counts, rounding, frame);
    }
    // Coarse rounding may leave no gap that is the usual one.
    if (const double stated = frame.step().value_or(0); !step && stated > 0.5 * usual_step_of(heights)) {
        counts = step_counts(heights, stated);
        step = stated_step(heights, counts, rounding, frame);
    }
    if (step) std::ranges::transform(counts, heights.begin(), [by = *step](double count) { return count * by; });
}

}  // namespace

SliceLevels::SliceLevels(const std::vector<DicomFrame>& frames) : of_frame(frames.size()) {
    const DicomFrame& first = frames.front();
    const Vector3 normal = first.normal();
    std::vector<std::pair<double, std::size_t>> sorted;
    sorted.reserve(frames.size());
    for (const DicomFrame& frame : frames)
        sorted.emplace_back(dot(frame.position.value_or(Vector3{}), normal), sorted.size());
    std::ranges::sort(sorted);

    double tolerance = 0.1 * std::min(pixel_size_of(first), first.step().value_or(pixel_size_of(first)));
    double widest = 0;
    for (std::size_t i = 1; i < sorted.size(); ++i) widest = std::max(widest, sorted[i].first - sorted[i - 1].first);
    // Slices may really be much closer than their pixels are wide.
    if (sorted.back().first - sorted.front().first > tolerance) tolerance = std::min(tolerance, widest / 4);
    double previous = 0;
    for (const auto& [height, index] : sorted) {
        // A level may drift from one time point to the next, as long as it stays far from the next level.
        if (heights.empty() || height - previous > tolerance ||
            height - heights.back() > std::max(tolerance, std::min(widest / 4, 10 * tolerance)))
            heights.push_back(height);
        previous = height;
        of_frame[index] = heights.size() - 1;
    }
}

SliceSpan::SliceSpan(double lowest, double highest, std::size_t count)
    : low(lowest), high(highest), step((high - low) / std::max(static_cast<double>(count) - 1, 1.0)) {}

bool SliceSpan::follows(const SliceSpan& lower) const {
    const double few_slices = std::max(10.0, 2 * std::max(step, lower.step));
    const double small_part = 0.3 * std::min(high - low, lower.high - lower.low);
    return std::min(high, lower.high) - low <= std::max(0.45 * step, std::min(few_slices, small_part));
}

bool lie_end_to_end(std::vector<SliceSpan> spans) {
    std::ranges::sort(spans, {}, &SliceSpan::low);
    const auto collide = [](const SliceSpan& lower, const SliceSpan& upper) {
        return upper.low <= lower.low || upper.high <= lower.high || !upper.follows(lower);
    };
    return std::ranges::adjacent_find(spans, collide) == spans.end();
}

std::vector<Vector3> regular_positions(const std::vector<DicomFrame>& slices) {
    std::vector<Vector3> positions;
    positions.reserve(slices.size());
    for (const DicomFrame& slice : slices) positions.push_back(slice.position.value_or(Vector3{}));
    if (positions.size() < 2) return positions;
    const Vector3 normal = slices.front().normal();
    const Vector3 first = positions.front();
    const Vector3 units{rounding_of(positions, 0), rounding_of(positions, 1), rounding_of(positions, 2)};
    // Without whole millimetres.
    const Vector3 rounding = glm::fract(units);

    std::vector<double> heights;
    std::vector<Vector3> shifts;
    for (const Vector3& position : positions) {
        heights.push_back(dot(position - first, normal));
        shifts.push_back(position - first - normal * heights.back());
    }
    const double pixel = pixel_size_of(slices.front());
    const double slack = std::clamp(glm::length(rounding), 0.1 * pixel, 0.5 * pixel);
    const bool is_upright =
        std::ranges::all_of(shifts, [&](const Vector3& shift) { return glm::length(shift) <= slack; });
    // Slices whose orientations differ a little may lie in another order along the first one's normal.
    if (std::ranges::adjacent_find(heights, std::greater_equal()) != heights.end())
        throw Error("the positions of its slices do not form a volume");
    snap_to_steps(heights, {dot(rounding, glm::abs(normal)), dot(units, glm::abs(normal))}, slices.front());
    for (std::size_t i = 0; i < positions.size(); ++i)
        positions[i] = first + normal * heights[i] + (is_upright ? Vector3{} : shifts[i]);
    return positions;
}

}  // namespace voxwright
