#include "core/io/dicom_seg/frame_layout.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <dcmtk/dcmdata/dcdeftag.h>

#include "core/error.hpp"
#include "core/io/dicom_seg/attributes.hpp"
#include "core/io/dicom_seg/planes.hpp"

namespace voxwright::seg {

namespace {

/// Empty frames are left out, so a small file may well span this many slices.
constexpr double most_empty_slices = 1 << 14;

Error scattered_frames() {
    return Error("its frames lie too far apart to be put on one grid");
}

bool are_alike(const Grid& a, const Grid& b) {
    return a.oriented == b.oriented && glm::distance(a.axes[0], b.axes[0]) < 5e-3 &&
           glm::distance(a.axes[1], b.axes[1]) < 5e-3 && glm::compMax(glm::abs(a.spacing / b.spacing - 1.0)) < 1e-3;
}

/// The distance between slices, if the file or the scan gives one that fits the planes, and else 0.
double known_step(const FrameGroups& groups, std::span<const double> planes, const Vector3& normal,
                  const std::optional<Grid>& scan) {
    DcmItem* measures = groups.find(0, DCM_PixelMeasuresSequence);
    const std::vector<double> gaps = gaps_between(planes);
    const double stated = std::abs(number_of(measures, DCM_SpacingBetweenSlices).value_or(0));
    if (are_multiples(gaps, stated)) return stated;
    // The thickness of slices need not be their distance, so evenly spaced frames count for more.
    const double thickness = std::abs(number_of(measures, DCM_SliceThickness).value_or(0));
    const bool repeats = least_gap_repeats(gaps);
    if (scan && scan->oriented && lie_on_slices(planes, normal, *scan)) {
        const double distance = slice_distance(*scan);
        if (is_about(thickness, distance) || (thickness < distance && !repeats)) return distance;
    }
    return !repeats && are_multiples(gaps, thickness) ? thickness : 0;
}

/// The slices that are nearest to each plane, of `count` that begin at the height `start`.
std::vector<Slices> nearest_slices(std::span<const double> planes, double usual, double start, double step,
                                   std::int64_t count) {
    const auto slice_from = [&](double height) { return std::llround(std::ceil((height - start) / step - 1e-3)); };
    std::vector<Slices> slices;
    for (const Extent& extent : extents_of(planes, usual)) {
        const std::int64_t first = slice_from(extent.low);
        slices.push_back(Slices{first, slice_from(extent.high) - first}.within({0, count}));
    }
    return slices;
}

std::string uneven_frames_warning(double step) {
    return fmt::format("The frames are unevenly spaced; they were regridded {:.4g} mm apart, by the nearest frame.",
                       step);
}

/// Uneven planes go straight onto the slices of a scan that is parallel to them, since regridding twice would move
/// their edges. Returns nothing in any other case.
std::vector<Slices> stack_on_scan(std::span<const double> planes, const Grid& scan, FrameLayout& layout) {
    Grid& grid = layout.grid;
    const Vector3 normal = grid.axes[2];
    const std::vector<double> gaps = gaps_between(planes);
    const double step = slice_distance(scan);
    if (gaps.empty() || are_multiples(gaps, std::ranges::min(gaps)) || !scan.oriented ||
        std::abs(dot(slice_normal(scan), normal)) < 1 - 1e-6 ||
        (planes.back() - planes.front()) / step > most_empty_slices)
        return {};
    const double scan_start = dot(scan.origin, normal);
    const double start = scan_start + std::round((planes.front() - scan_start) / step) * step;
    grid.origin += normal * (start - planes.front());
    grid.spacing[2] = step;
    grid.size[2] = std::max(std::llround((planes.back() - start) / step), 0LL) + 1;
    layout.warnings.emplace_back(uneven_frames_warning(step));
    return nearest_slices(planes, std::ranges::min(gaps), start, step, grid.size[2]);
}

/// Sets the grid's depth and its distance between slices, and returns the slices of each plane.
std::vector<Slices> stack_planes(std::span<const double> planes, double known, FrameLayout& layout) {
    const std::vector<double> gaps = gaps_between(planes);
    const double least = gaps.empty() ? 1 : std::ranges::min(gaps);
    const double usual = known > 0 ? known : least;
    const double span = planes.back() - planes.front();
    const bool is_even = are_multiples(gaps, usual);
    if (span / usual > most_empty_slices + 2 * static_cast<double>(planes.size())) throw scattered_frames();

    // Gaps are rounded one by one, so that the error of a rounded spacing does not add up.
    std::vector<Slices> slices{{0, 1}};
    for (const double gap : gaps) slices.push_back({slices.back().first + std::llround(gap / usual), 1});
    const std::int64_t last = is_even ? slices.back().first : std::llround(span / usual);
    const double step = last > 0 ? span / static_cast<double>(last) : usual;
    layout.grid.size[2] = last + 1;
    layout.grid.spacing[2] = std::abs(step - known) < 1e-6 * known ? known : step;
    if (known > 0) return slices;

    slices = nearest_slices(planes, usual, planes.front(), step, last + 1);
    if (!is_even || std::ranges::any_of(slices, [](const Slices& own) { return own.count != 1; }))
        layout.warnings.emplace_back(uneven_frames_warning(step));
    return slices;
}

/// Frames shift within their planes, either steadily because of gantry tilt, or because they are tiles. `offsets` are
/// in pixels, and along the normal in mm, from the lowest frame.
void place_in_plane(const std::vector<Vector3>& offsets, const Index3& frames, FrameLayout& layout) {
    Grid& grid = layout.grid;
    const Vector3 top = std::ranges::max(offsets, {}, [](const Vector3& offset) { return offset.z; });
    const bool is_on_line = std::ranges::all_of(offsets, [&](const Vector3& offset) {
        return glm::length(offset - (grid.size[2] > 1 ? top * (offset.z / top.z) : Vector3(0, 0, offset.z))) < 0.25;
    });
    if (is_on_line) {
        const Vector3 drift = grid.axes[0] * grid.spacing[0] * top.x + grid.axes[1] * grid.spacing[1] * top.y;
        const double degrees = std::atan2(glm::length(drift), top.z) * 180 / std::numbers::pi;
        if (grid.size[2] == 1 || degrees < 0.1 || std::hypot(top.x, top.y) < 0.05) return;
        const Vector3 along = drift + grid.axes[2] * top.z;
        grid.spacing[2] *= glm::length(along) / top.z;
        grid.axes[2] = without_negative_zero(glm::normalize(along));
        return;
    }
    Vector3 low{};
    Vector3 high{};
    for (const Vector3& offset : offsets) {
        low = glm::min(low, glm::round(offset));
        high = glm::max(high, glm::round(offset));
    }
    const Vector3 size = high - low + centre_of(frames);
    const double voxels = size.x * size.y * static_cast<double>(grid.size[2]);
    if (!(std::max(size.x, size.y) <= UINT16_MAX) ||
        voxels > std::max(0x1p26, 64.0 * static_cast<double>(voxel_count(frames))))
        throw scattered_frames();
    grid.origin = grid.position_of({low.x, low.y, 0});
    grid.size = {std::llround(size.x), std::llround(size.y), grid.size[2]};
    for (std::size_t i = 0; i < offsets.size(); ++i) {
        layout.places[i].column = std::llround(std::round(offsets[i].x) - low.x);
        layout.places[i].row = std::llround(std::round(offsets[i].y) - low.y);
    }
}

}  // namespace

Grid grid_of_frame(const FrameGroups& groups, std::size_t frame) {
    Grid grid;
    const auto spacing = numbers_of(groups.find(frame, DCM_PixelMeasuresSequence), DCM_PixelSpacing);
    if (spacing.size() == 2 && spacing[0] > 1e-9 && spacing[1] > 1e-9) {
        grid.spacing = {spacing[1], spacing[0], 1};
        grid.physical = true;
    }
    const auto position = numbers_of(groups.find(frame, DCM_PlanePositionSequence), DCM_ImagePositionPatient);
    const auto cosines = numbers_of(groups.find(frame, DCM_PlaneOrientationSequence), DCM_ImageOrientationPatient);
    if (position.size() != 3 || cosines.size() != 6) return grid;
    const Vector3 along_row{cosines[0], cosines[1], cosines[2]};
    const Vector3 along_column{cosines[3], cosines[4], cosines[5]};
    if (glm::length(cross(along_row, along_column)) < 0.5) throw Error("the orientation of its frames is damaged");
    grid.origin = {position[0], position[1], position[2]};
    grid.axes[0] = without_negative_zero(glm::normalize(along_row));
    grid.axes[1] = without_negative_zero(glm::normalize(along_column));
    grid.axes[2] = slice_normal(grid);
    grid.oriented = true;
    return grid;
}

FrameLayout lay_out_frames(const FrameGroups& groups, const Index3& frames, const std::optional<Grid>& scan) {
    FrameLayout layout{grid_of_frame(groups, 0), std::vector<FrameLayout::Place>(frames[2], {.slices = {0, 1}})};
    Grid& grid = layout.grid;
    grid.size = {frames[0], frames[1], 1};
    std::vector<Vector3> offsets;
    for (std::int64_t frame = 0; frame < frames[2]; ++frame) {
        const Grid own = grid_of_frame(groups, frame);
        if (!are_alike(own, grid)) throw Error("its frames differ in orientation or pixel spacing, or lack a position");
        offsets.push_back(own.origin);
    }
    if (!grid.oriented) return layout;
    if (!grid.physical) throw Error("its frames state no pixel spacing");

    const Vector3 normal = grid.axes[2];
    grid.origin = std::ranges::min(offsets, {}, [&](const Vector3& position) { return dot(position, normal); });
    std::vector<double> heights;
    for (Vector3& offset : offsets) {
        heights.push_back(dot(offset, normal));
        offset = grid.index_of(offset);
    }
    const std::vector<double> planes = distinct_heights(heights, 0.05 * std::min(glm::compMin(grid.spacing), 0.5));
    const double known = known_step(groups, planes, normal, scan);
    std::vector<Slices> slices = known == 0 && scan ? stack_on_scan(planes, *scan, layout) : std::vector<Slices>{};
    if (slices.empty()) slices = stack_planes(planes, known, layout);
    for (std::size_t i = 0; i < heights.size(); ++i)
        layout.places[i].slices = slices[nearest_plane(planes, heights[i])];
    place_in_plane(offsets, frames, layout);
    if (!grid.spans_space()) throw Error("the positions of its frames do not form a volume");
    return layout;
}

}  // namespace voxwright::seg
