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

/// The last decimal place that the positions use. Whole millimetres are taken to be meant, not rounded.
double rounding_of(const std::vector<Vector3>& positions, int axis) {
    for (const double unit : {1.0, 0.1, 0.01, 0.001}) {
        const auto is_multiple = [&](const Vector3& at) { return std::abs(std::remainder(at[axis], unit)) < 1e-5; };
        if (std::ranges::all_of(positions, is_multiple)) return unit < 1 ? unit : 0;
    }
    return 0;
}

/// For each height, the number of usual steps from the first. Missing slices leave numbers out.
std::vector<double> step_counts(const std::vector<double>& heights) {
    std::vector<double> gaps;
    for (std::size_t i = 1; i < heights.size(); ++i) gaps.push_back(heights[i] - heights[i - 1]);
    std::vector<double> usual = gaps;
    std::ranges::sort(usual);
    const double median = usual[(usual.size() - 1) / 2];
    std::erase_if(usual, [&](double gap) { return std::abs(gap - median) > 0.4 * median; });
    const double step = std::reduce(usual.begin(), usual.end()) / static_cast<double>(usual.size());
    std::vector<double> counts{0};
    for (const double gap : gaps) counts.push_back(counts.back() + std::max(1.0, std::round(gap / step)));
    return counts;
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

/// The step of which the heights are these multiples, but for rounding or jitter.
std::optional<double> fitting_step(const std::vector<double>& heights, const std::vector<double>& counts,
                                   double rounding, const DicomFrame& frame) {
    const double mean = heights.back() / counts.back();
    const double spread = spread_about(heights, counts, mean);
    // The last position is as inexact as the others, so a stated step that fits as well is the better one.
    for (const std::optional<double>& stated : {frame.nominal_step, frame.thickness}) {
        const double tolerance = std::min(2 * spread, std::clamp(1.001 * rounding, 0.05 * mean, 0.45 * mean));
        if (stated && spread_about(heights, counts, *stated) <= tolerance) return stated;
    }
    return spread <= std::clamp(2 * rounding, 0.05 * mean, 0.3 * mean) ? std::optional(mean) : std::nullopt;
}

/// Moves the heights, which begin with 0, onto multiples of one step if none is far from its multiple.
void snap_to_steps(std::vector<double>& heights, double rounding, const DicomFrame& frame) {
    std::vector<double> even(heights.size());
    std::iota(even.begin(), even.end(), 0);
    for (const std::vector<double>& counts : {even, step_counts(heights)}) {
        const std::optional<double> step = fitting_step(heights, counts, rounding, frame);
        if (!step) continue;
        std::ranges::transform(counts, heights.begin(), [by = *step](double count) { return count * by; });
        return;
    }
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
    for (const auto& [height, index] : sorted) {
        if (heights.empty() || height - heights.back() > tolerance) heights.push_back(height);
        of_frame[index] = heights.size() - 1;
    }
}

std::vector<Vector3> regular_positions(const std::vector<DicomFrame>& slices) {
    std::vector<Vector3> positions;
    positions.reserve(slices.size());
    for (const DicomFrame& slice : slices) positions.push_back(slice.position.value_or(Vector3{}));
    if (positions.size() < 2) return positions;
    const Vector3 normal = slices.front().normal();
    const Vector3 first = positions.front();
    const Vector3 rounding{rounding_of(positions, 0), rounding_of(positions, 1), rounding_of(positions, 2)};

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
    snap_to_steps(heights, dot(rounding, glm::abs(normal)), slices.front());
    for (std::size_t i = 0; i < positions.size(); ++i)
        positions[i] = first + normal * heights[i] + (is_upright ? Vector3{} : shifts[i]);
    return positions;
}

}  // namespace voxwright
