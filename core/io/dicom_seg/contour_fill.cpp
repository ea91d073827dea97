#include "core/io/dicom_seg/contour_fill.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace voxwright::seg {

namespace {

using Point = glm::dvec2;

/// The whole numbers from `first` up to, but not including, `end`.
struct Interval {
    std::int64_t first = 0;
    std::int64_t end = 0;
};

/// Those of 0 to `count` − 1 that are at least `low` and less than `high`.
Interval whole_between(double low, double high, std::int64_t count) {
    // Rounding must not decide a tie one way here and the other way there.
    const auto from = [&](double value) {
        return static_cast<std::int64_t>(std::ceil(std::clamp(value - 1e-6, -0.5, static_cast<double>(count))));
    };
    return {from(low), from(high)};
}

/// Scan conversion of one plane's contours, in each section of the grid that it touches. The sections lie across the
/// axis that is nearest to the normal, so this serves contours at any angle to the slices.
class PlaneFiller {
public:
    PlaneFiller(const Vector3& normal, const Extent& extent, const Grid& grid, std::vector<Run>& runs,
                RunBudget& budget)
        : grid_(grid),
          direction_(grid.index_of(grid.origin + normal)),
          rise_(normal * grid.steps()),
          extent_{extent.low - dot(grid.origin, normal), extent.high - dot(grid.origin, normal)},
          runs_(runs),
          budget_(budget) {
        const Vector3 shares = glm::abs(direction_ * grid.spacing);
        for (const int axis : {1, 0}) {
            if (shares[axis] > shares[across_]) across_ = axis;
        }
        along_ = across_ == 0 ? 1 : 0;
        down_ = across_ == 2 ? 1 : 2;
    }

    void fill(std::span<const Contour* const> contours) {
        std::vector<Contour> in_indices;
        double low = std::numeric_limits<double>::max();
        double high = -low;
        for (const Contour* contour : contours) {
            Contour& own = in_indices.emplace_back();
            for (const Vector3& position : *contour) {
                const Vector3& index = own.emplace_back(grid_.index_of(position));
                for (const double height : {extent_.low, extent_.high}) {
                    const double reached = index[across_] + (height - dot(rise_, index)) * direction_[across_];
                    low = std::min(low, reached);
                    high = std::max(high, reached);
                }
            }
        }
        const Interval sections = whole_between(low - 0.01, high + 0.01, grid_.size[across_]);
        for (section_ = sections.first; section_ < sections.end; ++section_) fill_section(in_indices);
    }

private:
    /// Moves a point along the normal into the section.
    [[nodiscard]] Point projected(const Vector3& index) const {
        const Vector3 moved =
            index + direction_ * ((static_cast<double>(section_) - index[across_]) / direction_[across_]);
        return {moved[along_], moved[down_]};
    }

    void fill_section(const std::vector<Contour>& contours) {
        crossings_.clear();
        for (const Contour& contour : contours) {
            Point from = projected(contour.back());
            for (const Vector3& index : contour) {
                const Point to = projected(index);
                add_edge(from, to);
                from = to;
            }
        }
        std::ranges::sort(crossings_);
        for (std::size_t i = 0; i + 1 < crossings_.size(); i += 2)
            add_row(crossings_[i].first,
                    whole_between(crossings_[i].second, crossings_[i + 1].second, grid_.size[along_]));
    }

    void add_edge(Point from, Point to) {
        // The two edges of a keyhole's channel must give the same crossings, so that they cancel.
        if (from.y > to.y) std::swap(from, to);
        const Interval rows = whole_between(from.y, to.y, grid_.size[down_]);
        constexpr std::size_t most_crossings = 1 << 24;
        if (crossings_.size() > most_crossings) throw Error("its contours are too intricate");
        for (std::int64_t row = rows.first; row < rows.end; ++row) {
            const double share = std::clamp((static_cast<double>(row) - from.y) / (to.y - from.y), 0.0, 1.0);
            crossings_.emplace_back(row, from.x + share * (to.x - from.x));
        }
        const auto is_centre = [](const Point& point) {
            return glm::compMax(glm::abs(point - glm::round(point))) < 0.02;
        };
        if (is_centre(from) && is_centre(to)) add_centres_on(glm::round(from), glm::round(to));
    }

    void add_centres_on(const Point& from, const Point& to) {
        const Interval rows = whole_between(from.y, to.y + 1, grid_.size[down_]);
        for (std::int64_t row = rows.first; row < rows.end; ++row) {
            if (from.y == to.y) {
                add_row(row, whole_between(std::min(from.x, to.x), std::max(from.x, to.x) + 1, grid_.size[along_]));
            } else {
                const double x = from.x + (static_cast<double>(row) - from.y) * (to.x - from.x) / (to.y - from.y);
                add_row(row, whole_between(x, x + 1e-4, grid_.size[along_]));
            }
        }
    }

    /// Adds the part of a row that lies within the extent.
    void add_row(std::int64_t row, Interval columns) {
        Index3 voxel{};
        voxel[across_] = section_;
        voxel[down_] = row;
        // The shift settles a voxel that is halfway between two planes.
        const double start = dot(rise_, centre_of(voxel)) + 1e-4 * grid_.spacing[across_];
        const double rise = rise_[along_];
        if (std::abs(rise) > 1e-9 * grid_.spacing[along_]) {
            const auto [low, high] = std::minmax({(extent_.low - start) / rise, (extent_.high - start) / rise});
            const Interval within = whole_between(low, high, grid_.size[along_]);
            columns = {std::max(columns.first, within.first), std::min(columns.end, within.end)};
        } else if (start < extent_.low || start >= extent_.high) {
            return;
        }
        const std::int64_t length = along_ == 0 ? columns.end - columns.first : 1;
        for (voxel[along_] = columns.first; voxel[along_] < columns.end; voxel[along_] += length) {
            const std::int64_t offset = voxel[1] * grid_.size[0] + voxel[0];
            budget_.spend(1);
            runs_.push_back({static_cast<std::uint32_t>(voxel[2]), static_cast<std::uint32_t>(offset),
                             static_cast<std::uint32_t>(offset + length)});
        }
    }

    const Grid& grid_;
    /// The normal in indices.
    Vector3 direction_;
    /// The height that a step along each axis adds. The extent is counted from the first voxel too.
    Vector3 rise_;
    Extent extent_;
    std::vector<Run>& runs_;
    RunBudget& budget_;
    int across_ = 2;
    int along_ = 0;
    int down_ = 1;
    std::int64_t section_ = 0;
    std::vector<std::pair<std::int64_t, double>> crossings_;
};

}  // namespace

void fill_contours(std::span<const Contour* const> contours, const Vector3& normal, const Extent& extent,
                   const Grid& grid, std::vector<Run>& runs, RunBudget& budget) {
    PlaneFiller(normal, extent, grid, runs, budget).fill(contours);
}

}  // namespace voxwright::seg
