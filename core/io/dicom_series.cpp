#include "core/io/dicom_series.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include "core/error.hpp"

namespace voxwright {

namespace {

using Stack = std::vector<DicomFrame>;

bool stack_together(const DicomFrame& a, const DicomFrame& b) {
    if (a.series != b.series || a.pixels.columns != b.pixels.columns || a.pixels.rows != b.pixels.rows) return false;
    if (a.spacing && b.spacing && std::abs((*a.spacing)[0] / (*b.spacing)[0] - 1) > 1e-3) return false;
    if (!a.orientation || !b.orientation) return !a.orientation && !b.orientation;
    constexpr double parallel = 1 - 1e-5;
    return dot((*a.orientation)[0], (*b.orientation)[0]) > parallel &&
           dot((*a.orientation)[1], (*b.orientation)[1]) > parallel;
}

Stack largest_stack(const std::vector<DicomFrame>& frames, std::vector<std::string>& warnings) {
    std::vector<Stack> stacks;
    for (const DicomFrame& frame : frames) {
        auto stack = std::ranges::find_if(stacks, [&](const Stack& one) { return stack_together(one.front(), frame); });
        if (stack == stacks.end()) stack = stacks.emplace(stacks.end());
        stack->push_back(frame);
    }
    const Stack& largest = *std::ranges::max_element(stacks, {}, &Stack::size);
    if (stacks.size() > 1) {
        warnings.push_back(fmt::format(
            "There are {} series or orientations; the largest was taken, series {} with {} of the {} images.",
            stacks.size(), largest.front().series_number, largest.size(), frames.size()));
    }
    return largest;
}

Vector3 position_of(const DicomFrame& frame) {
    return frame.position.value_or(Vector3{});
}

/// Sorts along the normal, and keeps the first image at each position.
void order_by_position(DicomSeries& series) {
    const Vector3 normal = series.grid.axes[2];
    const auto height = [&](const DicomFrame& frame) { return std::llround(dot(position_of(frame), normal) * 1e5); };
    std::ranges::stable_sort(series.frames, {}, height);
    const auto repeats = std::ranges::unique(series.frames, {}, height);
    if (repeats.empty()) return;
    series.warnings.push_back(fmt::format(
        "{} images repeat the position of another, as time points do; the first at each position was taken.",
        repeats.size()));
    series.frames.erase(repeats.begin(), repeats.end());
}

void measure_steps(DicomSeries& series) {
    const Stack& frames = series.frames;
    Grid& grid = series.grid;
    const Vector3 normal = grid.axes[2];
    const Vector3 span = difference(position_of(frames.back()), position_of(frames.front()));
    grid.spacing[2] = length_of(span) / static_cast<double>(frames.size() - 1);

    const Vector3 direction = scaled(span, 1 / length_of(span));
    const double tilt = std::acos(std::min(1.0, dot(direction, normal))) * 180 / std::numbers::pi;
    if (tilt > 0.1) {
        grid.axes[2] = direction;
        series.warnings.push_back(
            fmt::format("The slices are tilted by {:.1f}°; they are kept as stored, on a sheared grid.", tilt));
    }

    std::vector<double> gaps;
    for (std::size_t i = 1; i < frames.size(); ++i) {
        gaps.push_back(length_of(difference(position_of(frames[i]), position_of(frames[i - 1]))));
    }
    if (const auto [least, most] = std::ranges::minmax(gaps); most - least > 0.05 * grid.spacing[2]) {
        series.warnings.push_back(
            fmt::format("The gaps between slices range from {:.4g} to {:.4g} mm, so slices may be missing; they are "
                        "placed evenly, {:.4g} mm apart, and distances across them are not true.",
                        least, most, grid.spacing[2]));
    }
}

}  // namespace

DicomSeries assemble_series(const std::vector<DicomFrame>& frames) {
    DicomSeries series;
    series.frames = largest_stack(frames, series.warnings);
    std::ranges::stable_sort(series.frames, {},
                             [](const DicomFrame& frame) { return std::tuple(frame.instance_number, frame.index); });

    const DicomFrame first = series.frames.front();
    Grid& grid = series.grid;
    if (first.spacing) {
        grid.physical = true;
        grid.spacing = {(*first.spacing)[0], (*first.spacing)[1], first.thickness.value_or(1)};
    }
    if (first.orientation) {
        const auto& [along_row, along_column] = *first.orientation;
        const Vector3 normal = cross(along_row, along_column);
        grid.axes = {along_row, along_column, scaled(normal, 1 / length_of(normal))};
        grid.oriented = true;
    }

    // The frames of an old multi-frame file all carry the position of the first.
    const auto is_placed = [&](const DicomFrame& frame) {
        return frame.position && (frame.index != 1 || frame.file != first.file || frame.position != first.position);
    };
    if (grid.oriented && std::ranges::all_of(series.frames, is_placed)) {
        order_by_position(series);
        if (series.frames.size() > 1) measure_steps(series);
    } else if (series.frames.size() > 1) {
        series.warnings.emplace_back(
            "The images state no positions, so they were stacked in the order of their numbers.");
    }
    grid.origin = position_of(series.frames.front());
    grid.size = {first.pixels.columns, first.pixels.rows, std::ssize(series.frames)};
    if (!grid.spans_space()) throw Error("the positions of its slices do not form a volume");
    return series;
}

}  // namespace voxwright
