#include "core/io/dicom_seg/contour_stacks.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace voxwright::seg {

namespace {

/// Parallel contours.
struct ContourStack {
    Vector3 normal{};
    /// For the index of each ROI.
    std::map<std::size_t, std::vector<const Contour*>> contours;
};

/// Newell's normal, whose length is twice the area.
Vector3 area_normal(const Contour& contour) {
    Vector3 sum{};
    for (std::size_t i = 2; i < contour.size(); ++i) sum += cross(contour[i - 1] - contour[0], contour[i] - contour[0]);
    return sum;
}

Extent heights_of(const Contour& contour, const Vector3& normal) {
    const auto [low, high] = std::ranges::minmax(contour, {}, [&](const Vector3& point) { return dot(point, normal); });
    return {dot(low, normal), dot(high, normal)};
}

double height_of(const Contour& contour, const Vector3& normal) {
    const Extent heights = heights_of(contour, normal);
    return (heights.low + heights.high) / 2;
}

/// Heights that differ by less belong to one plane.
double plane_tolerance(const Grid& grid) {
    return 0.1 * std::min(slice_distance(grid), 1.0);
}

std::vector<ContourStack> stacks_of_contours(const std::vector<Roi>& rois, const Grid& grid) {
    struct Entry {
        std::size_t roi;
        const Contour* contour;
        Vector3 normal;
    };
    std::vector<Entry> entries;
    for (std::size_t roi = 0; roi < rois.size(); ++roi) {
        for (const Contour& contour : rois[roi].contours) entries.push_back({roi, &contour, area_normal(contour)});
    }
    // Large contours come first, because they tell their direction best.
    std::ranges::stable_sort(entries, std::greater(), [](const Entry& entry) { return glm::length(entry.normal); });

    constexpr std::size_t most_stacks = 256;
    std::vector<ContourStack> stacks;
    for (const Entry& entry : entries) {
        const auto is_flat = [&](const Vector3& normal) {
            const Extent heights = heights_of(*entry.contour, normal);
            return heights.high - heights.low < 3 * plane_tolerance(grid);
        };
        auto stack = std::ranges::find_if(stacks, is_flat, &ContourStack::normal);
        if (stack == stacks.end()) {
            const bool has_area = glm::length(entry.normal) > 1e-9;
            const Vector3 normal =
                is_flat(slice_normal(grid)) || !has_area ? slice_normal(grid) : glm::normalize(entry.normal);
            if (!has_area && !is_flat(normal)) continue;
            if (!is_flat(normal)) throw Error("a contour of '{}' does not lie in a plane", rois[entry.roi].name.name);
            if (stacks.size() == most_stacks) throw Error("its contours lie in more than {} directions", most_stacks);
            stack = stacks.insert(stacks.end(), {normal});
        }
        stack->contours[entry.roi].push_back(entry.contour);
    }
    return stacks;
}

/// A structure set does not state how thick its planes are, so that follows from the scan and from their distances.
class PlaneThickness {
public:
    PlaneThickness(const ContourStack& stack, std::int64_t image_count, const Grid& grid)
        : voxel_height_(glm::compMax(glm::abs(stack.normal * grid.steps()))) {
        std::vector<double> heights;
        for (const auto& [roi, contours] : stack.contours) {
            for (const Contour* contour : contours) heights.push_back(height_of(*contour, stack.normal));
        }
        planes_ = distinct_heights(heights, plane_tolerance(grid));
        const std::vector<double> gaps = gaps_between(planes_);
        is_on_slices_ = lie_on_slices(planes_, stack.normal, grid);
        is_drawn_on_scan_ = is_on_slices_ && image_count == grid.size[2];

        // A gap that occurs once may be that between two small structures, unless it is as small as scanners make them.
        constexpr double thickest_slice = 5.5;
        const double least = gaps.empty() ? voxel_height_ : std::ranges::min(gaps);
        const double usual =
            least_gap_repeats(gaps) || (!is_on_slices_ && least < thickest_slice) ? least : voxel_height_;
        // Where the scan lacked an image and regridding has bridged that, the contours lack a plane too.
        const auto doubled = std::ranges::count_if(gaps, [&](double gap) { return is_about(gap / 2, usual); });
        extents_ = extents_of(planes_, usual, image_count > 0 && image_count + doubled == grid.size[2] ? 2.2 : 1.5);
    }

    [[nodiscard]] double plane_at(double height) const { return planes_[nearest_plane(planes_, height)]; }
    [[nodiscard]] bool is_on_slices() const { return is_on_slices_; }
    [[nodiscard]] double voxel_height() const { return voxel_height_; }

    /// For the planes of one ROI, which need not be those of the others.
    [[nodiscard]] std::vector<Extent> extents_for(const std::vector<double>& own) const {
        std::vector<Extent> extents = extents_of(own, 0);
        const bool is_thin = own.back() - own.front() < voxel_height_;
        for (std::size_t i = 0; i < own.size(); ++i) {
            const Extent voxel{own[i] - voxel_height_ / 2, own[i] + voxel_height_ / 2};
            Extent& extent = extents[i];
            extent = is_drawn_on_scan_ ? voxel : hull(extent, extents_[nearest_plane(planes_, own[i])]);
            // It must not vanish between two slices.
            if (is_thin) extent = hull(extent, voxel);
            if (i > 0) extent.low = std::max(extent.low, (own[i - 1] + own[i]) / 2);
            if (i + 1 < own.size()) extent.high = std::min(extent.high, (own[i] + own[i + 1]) / 2);
        }
        return extents;
    }

private:
    static Extent hull(const Extent& a, const Extent& b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

    double voxel_height_;
    std::vector<double> planes_;
    std::vector<Extent> extents_;
    bool is_on_slices_ = false;
    bool is_drawn_on_scan_ = false;
};

/// Returns whether each plane filled just the slice that it lies on.
bool fill_roi(const std::vector<const Contour*>& contours, const Vector3& normal, const PlaneThickness& thickness,
              const Grid& grid, std::vector<Run>& runs, RunBudget& budget, const Progress& progress) {
    std::map<double, std::vector<const Contour*>> by_plane;
    for (const Contour* contour : contours)
        by_plane[thickness.plane_at(height_of(*contour, normal))].push_back(contour);
    std::vector<double> planes;
    planes.reserve(by_plane.size());
    for (const auto& [height, in_plane] : by_plane) planes.push_back(height);
    const std::vector<Extent> extents = thickness.extents_for(planes);
    bool is_exact = thickness.is_on_slices();
    std::size_t joined = 0;
    for (std::size_t i = 0; i < planes.size(); ++i) {
        progress.check();
        fill_contours(by_plane[planes[i]], normal, extents[i], grid, runs, budget);
        is_exact &= extents[i].high - extents[i].low < 1.2 * thickness.voxel_height();
        // Planes across the rows give a run for each voxel, so the runs are joined as they grow.
        if (const std::size_t before = runs.size(); before > 2 * joined + (1 << 20)) {
            normalise(runs);
            joined = runs.size();
            budget.spend(-static_cast<std::int64_t>(before - joined));
        }
    }
    return is_exact;
}

}  // namespace

std::vector<Segment> fill_rois(const std::vector<Roi>& rois, std::int64_t image_count, const Grid& grid,
                               Warnings& warnings, const Progress& progress) {
    check_slice_size(grid);
    std::vector<Segment> segments(rois.size());
    std::ranges::transform(rois, segments.begin(), [](const Roi& roi) { return Segment{roi.name}; });
    RunBudget budget;
    bool is_exact = true;
    for (const ContourStack& stack : stacks_of_contours(rois, grid)) {
        const PlaneThickness thickness(stack, image_count, grid);
        for (const auto& [roi, contours] : stack.contours)
            is_exact &= fill_roi(contours, stack.normal, thickness, grid, segments[roi].runs, budget, progress);
    }
    if (!is_exact)
        warnings.emplace_back(
            "The contours do not match the scan's slices, so each voxel took the nearest plane of contours.");
    return segments;
}

}  // namespace voxwright::seg
