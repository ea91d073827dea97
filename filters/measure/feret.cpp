#include "filters/measure/feret.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace voxwright {

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

double squared_distance(const Vector3& a, const Vector3& b) {
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]);
}

/// Some voxels' centres, and their box.
struct Part {
    std::span<Vector3> centres;
    Vector3 low{infinity, infinity, infinity};
    Vector3 high{-infinity, -infinity, -infinity};
    std::size_t halves = 0;
};

Part part_of(std::span<Vector3> centres) {
    Part part{centres};
    for (const Vector3& centre : centres) {
        for (int i = 0; i < 3; ++i) {
            part.low[i] = std::min(part.low[i], centre[i]);
            part.high[i] = std::max(part.high[i], centre[i]);
        }
    }
    return part;
}

/// The maximum Feret diameter by branch and bound: it splits the voxels as a k-d tree does, and prunes each pair
/// of parts whose bounding boxes cannot hold a longer distance.
class FeretSearch {
public:
    explicit FeretSearch(const Grid& grid) {
        const auto [x, y, z] = std::array{grid.steps()[0], grid.steps()[1], grid.steps()[2]};
        for (int i = 0; i < 8; ++i) {
            const auto along = [&](const Vector3& step, int bit) { return step * ((i >> bit & 1) != 0 ? 1.0 : -1.0); };
            diagonals_.at(i) = along(x, 0) - along(y, 1) - along(z, 2);
            longest_diagonal_ = std::max(longest_diagonal_, glm::length(diagonals_.at(i)));
        }
    }

    /// Reorders the voxels' centres. `middle` may be any point, but one in their middle is quickest.
    double longest(std::span<Vector3> centres, const Vector3& middle) {
        best_ = 0;
        least_square_ = 0;
        // A good guess rules out all centres that are too near to the middle.
        const auto farthest_from = [&](const Vector3& from) {
            return std::ranges::max(centres, {}, [&](const Vector3& centre) { return squared_distance(centre, from); });
        };
        const Vector3 outermost = farthest_from(middle);
        const Vector3 opposite = farthest_from(outermost);
        compare({&outermost, 1}, {&opposite, 1});
        const double least =
            std::max(std::sqrt(least_square_) - std::sqrt(squared_distance(outermost, middle)), 0.0) * (1 - 1e-9);
        const auto inner = std::ranges::partition(
            centres, [&](const Vector3& centre) { return squared_distance(centre, middle) >= least * least; });
        centres = centres.first(centres.size() - inner.size());

        parts_.assign(1, part_of(centres));
        for (pairs_.assign(1, {0, 0}); !pairs_.empty();) {
            auto [larger, other] = pairs_.back();
            pairs_.pop_back();
            if (halo(larger, other) < least_square_) continue;
            if (parts_[larger].centres.size() < parts_[other].centres.size()) std::swap(larger, other);
            if (parts_[larger].centres.size() <= 12) {
                compare(parts_[larger].centres, parts_[other].centres);
                continue;
            }
            std::size_t first = halves_of(larger);
            std::size_t second = first + 1;
            if (larger == other) {
                pairs_.insert(pairs_.end(), {{first, first}, {second, second}, {first, second}});
                continue;
            }
            if (halo(first, other) > halo(second, other)) std::swap(first, second);
            pairs_.insert(pairs_.end(), {{first, other}, {second, other}});
        }
        return std::sqrt(best_);
    }

private:
    std::size_t halves_of(std::size_t index) {
        const Part part = parts_[index];
        if (part.halves != 0) return part.halves;
        const auto extent = as_array(part.high - part.low);
        const auto axis = std::ranges::max_element(extent) - extent.begin();
        const std::size_t half = part.centres.size() / 2;
        std::ranges::nth_element(part.centres, part.centres.begin() + static_cast<std::ptrdiff_t>(half), {},
                                 [&](const Vector3& centre) { return centre[axis]; });
        parts_.insert(parts_.end(), {part_of(part.centres.first(half)), part_of(part.centres.subspan(half))});
        return parts_[index].halves = parts_.size() - 2;
    }

    /// The square of the farthest that centres in two parts can lie apart.
    [[nodiscard]] double halo(std::size_t first, std::size_t second) const {
        double square = 0;
        for (int i = 0; i < 3; ++i) {
            const double way =
                std::max(parts_[first].high[i] - parts_[second].low[i], parts_[second].high[i] - parts_[first].low[i]);
            square += way * way;
        }
        return square;
    }

    void compare(std::span<const Vector3> first, std::span<const Vector3> second) {
        for (const Vector3& a : first) {
            for (const Vector3& b : second) {
                if (squared_distance(a, b) < least_square_) continue;
                for (const Vector3& more : diagonals_)
                    best_ = std::max(best_, squared_distance({a[0] - b[0], a[1] - b[1], a[2] - b[2]}, more));
                least_square_ = std::pow(std::max(std::sqrt(best_) - longest_diagonal_, 0.0), 2);
            }
        }
    }

    std::array<Vector3, 8> diagonals_{};
    double longest_diagonal_ = 0;
    /// Squares: of the best distance so far, and of the least between centres that could beat it.
    double best_ = 0;
    double least_square_ = 0;
    std::vector<Part> parts_;
    std::vector<std::pair<std::size_t, std::size_t>> pairs_;
};

}  // namespace

Hull hull_of(std::span<Vector3> centres, const Grid& grid) {
    Vector3 half_voxel{};
    for (const Vector3& step : {grid.steps()[0], grid.steps()[1], grid.steps()[2]}) {
        for (int i = 0; i < 3; ++i) half_voxel[i] += std::abs(step[i]) / 2;
    }
    const Part whole = part_of(centres);
    return {FeretSearch(grid).longest(centres, (whole.low + whole.high) * 0.5), 0, whole.low - half_voxel,
            whole.high + half_voxel};
}

}  // namespace voxwright
