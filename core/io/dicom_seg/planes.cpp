#include "core/io/dicom_seg/planes.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright::seg {

namespace {

/// Positions are often rounded to a few digits. This is a share of the distance between slices.
constexpr double rounding_share = 0.1;

/// For each gap: itself if it is one of three or more equal gaps in a row, and else 0.
std::vector<double> even_gaps(std::span<const double> gaps) {
    std::vector<double> even(gaps.size());
    for (std::size_t i = 0; i + 2 < gaps.size(); ++i) {
        if (is_about(gaps[i + 1], gaps[i]) && is_about(gaps[i + 2], gaps[i]))
            std::ranges::copy(gaps.subspan(i, 3), &even[i]);
    }
    return even;
}

}  // namespace

std::vector<double> distinct_heights(std::vector<double> heights, double tolerance) {
    std::ranges::sort(heights);
    std::vector<double> planes;
    for (const double height : heights) {
        if (planes.empty() || height - planes.back() > tolerance) planes.push_back(height);
    }
    return planes;
}

std::size_t nearest_plane(std::span<const double> planes, double height) {
    const std::size_t above = std::ranges::lower_bound(planes, height) - planes.begin();
    if (above == planes.size()) return above - 1;
    return above > 0 && height - planes[above - 1] < planes[above] - height ? above - 1 : above;
}

std::vector<double> gaps_between(std::span<const double> planes) {
    std::vector<double> gaps;
    for (std::size_t i = 1; i < planes.size(); ++i) gaps.push_back(planes[i] - planes[i - 1]);
    return gaps;
}

bool is_about(double gap, double step) {
    return std::abs(gap - step) < rounding_share * step;
}

bool are_multiples(std::span<const double> gaps, double step) {
    return step > 0 && std::ranges::all_of(gaps, [&](double gap) {
               return gap > step / 2 && std::abs(std::remainder(gap, step)) < rounding_share * step;
           });
}

bool least_gap_repeats(std::span<const double> gaps) {
    if (gaps.empty()) return false;
    return std::ranges::count_if(gaps, [least = std::ranges::min(gaps)](double gap) { return is_about(gap, least); }) >
           1;
}

std::vector<Extent> extents_of(std::span<const double> planes, double usual, double reach) {
    const std::vector<double> gaps = gaps_between(planes);
    const std::vector<double> even = even_gaps(gaps);
    std::vector<double> thickness(planes.size(), usual);
    for (std::size_t i = 0; i < gaps.size(); ++i) {
        for (const std::size_t plane : {i, i + 1}) thickness[plane] = std::max(thickness[plane], even[i]);
    }
    std::vector<Extent> extents;
    for (std::size_t i = 0; i < planes.size(); ++i)
        extents.push_back({planes[i] - thickness[i] / 2, planes[i] + thickness[i] / 2});
    for (std::size_t i = 0; i < gaps.size(); ++i) {
        if (gaps[i] <= reach * std::max(thickness[i], thickness[i + 1]))
            extents[i].high = extents[i + 1].low = planes[i] + gaps[i] / 2;
    }
    return extents;
}

Vector3 slice_normal(const Grid& grid) {
    return without_negative_zero(glm::normalize(cross(grid.axes[0], grid.axes[1])));
}

double slice_distance(const Grid& grid) {
    return std::abs(dot(grid.axes[2], slice_normal(grid))) * grid.spacing[2];
}

bool lie_on_slices(std::span<const double> planes, const Vector3& normal, const Grid& grid) {
    if (std::abs(dot(normal, slice_normal(grid))) < 1 - 1e-6) return false;
    const double distance = slice_distance(grid);
    return std::ranges::all_of(planes, [&](double height) {
        return std::abs(std::remainder(height - dot(grid.origin, normal), distance)) < rounding_share * distance;
    });
}

}  // namespace voxwright::seg
