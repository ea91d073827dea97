#include "filters/registration/registration.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <glm/gtc/matrix_transform.hpp>

#include "core/rigid_motion.hpp"
#include "filters/registration/pose_search.hpp"

namespace voxwright {

namespace {

/// The geometric mean of a grid's sides, without the thickness of a 2D image.
double mean_side(const Grid& grid) {
    const int flat = flat_axis(grid);
    Vector3 sides = centre_of(grid.size) * grid.spacing;
    if (flat < 0) return std::cbrt(glm::compMul(sides));
    sides[flat] = 1;
    return std::sqrt(glm::compMul(sides));
}

double finest_spacing(const Grid& grid) {
    Vector3 spacing = grid.spacing;
    if (const int flat = flat_axis(grid); flat >= 0) spacing[flat] = glm::compMax(spacing);
    return glm::compMin(spacing);
}

/// Detail that only one scan has is of no use, and a level beyond some size gains less than it costs.
double first_level_spacing(const Grid& first, const Grid& second) {
    constexpr std::int64_t most_voxels = 1 << 25;
    double length = std::max(finest_spacing(first), finest_spacing(second));
    while (std::max(voxel_count(shrunk_size(first, length)), voxel_count(shrunk_size(second, length))) > most_voxels)
        length *= 2;
    return length;
}

void check_registrable(const Grid& fixed, const Grid& moving) {
    for (const Grid* grid : {&fixed, &moving}) {
        if (std::ranges::count_if(grid->size, [](std::int64_t side) { return side >= 8; }) < 2) {
            throw Error("The {} scan has only {} voxels, which are too few to align.",
                        grid == &fixed ? "fixed" : "moving", describe(grid->size));
        }
    }
    if (fixed.physical != moving.physical && fixed.spacing != moving.spacing)
        throw Error(
            "Only one of the scans states its voxel size, so their sizes cannot be compared; give the other its "
            "spacing first.");
}

[[noreturn]] void refuse_apart(const Grid& first, const Grid& second) {
    throw Error(
        "The scans do not overlap, so they cannot be aligned: their centres lie {:.0f} {} apart. Bring them roughly "
        "together first.",
        glm::distance(middle_of(first), middle_of(second)), first.physical ? "mm" : "voxels");
}

/// Lays one 2D image in the plane of another, by the least motion.
glm::dmat4 into_plane(const Grid& own, const Grid& other) {
    const auto normal_of = [](const Grid& grid) {
        return glm::normalize(cross(grid.axes[(flat_axis(grid) + 1) % 3], grid.axes[(flat_axis(grid) + 2) % 3]));
    };
    const Vector3 from = normal_of(own);
    const Vector3 to = normal_of(other) * (dot(from, normal_of(other)) < 0 ? -1.0 : 1.0);
    if (dot(from, to) < std::cos(glm::radians(45.0)))
        throw Error("The two images do not overlap, so they cannot be aligned: their planes cross.");
    const Vector3 axis = cross(from, to);
    glm::dmat4 map(1.0);
    if (glm::length(axis) > 1e-12) map = glm::rotate(map, std::asin(glm::length(axis)), axis);
    const Vector3 centre = middle_of(own);
    map[3] = glm::dvec4(centre - glm::dmat3(map) * centre + to * dot(other.origin - centre, to), 1);
    return map;
}

/// A small overlap agrees well by chance, so among distant poses the larger one counts for more.
double merit_of(const Candidate& candidate) {
    return candidate.similarity.normalised * std::sqrt(candidate.similarity.overlap);
}

/// Whether the second best has at most `share` of the merit of the best.
bool stands_out(const std::vector<Candidate>& ranked, double share) {
    return ranked.size() < 2 || merit_of(ranked[1]) <= share * merit_of(ranked[0]);
}

/// The poses of a lattice around `centre`. With `seeks_peaks`, the similarity of each is less the mean of its
/// neighbours'.
std::vector<Candidate> tried(const MutualInformation& measure, const glm::dmat4& centre, MotionLattice lattice,
                             bool seeks_peaks) {
    for (glm::dmat4& pose : lattice.motions) pose = centre * pose;
    const std::vector<Similarity> values = measure.at(lattice.motions);
    std::vector<Candidate> all(values.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        all[i] = {lattice.motions[i], values[i]};
        if (!seeks_peaks) continue;
        double rise = 0;
        for (const auto& [before, after] : lattice.neighbours[i]) {
            // A neighbour with too little overlap has no value.
            if (values[before].normalised > 0 && values[after].normalised > 0)
                rise += values[i].normalised - (values[before].normalised + values[after].normalised) / 2;
        }
        all[i].similarity.normalised = rise;
    }
    return all;
}

/// Tries a lattice of poses on the coarsest level, climbs from the best of them, and keeps ever fewer on finer levels.
class RigidSearch {
public:
    RigidSearch(Device& device, const DeviceVolume& sampled, const DeviceVolume& other, bool samples_fixed)
        : device_(device),
          sampled_grid_(sampled.header.grid),
          other_grid_(other.header.grid),
          is_planar_(flat_axis(sampled_grid_) >= 0 && flat_axis(other_grid_) >= 0),
          start_(is_planar_ ? into_plane(sampled_grid_, other_grid_) : glm::dmat4(1.0)),
          motions_(sampled_grid_, is_planar_),
          side_(std::min(mean_side(sampled_grid_), mean_side(other_grid_))),
          finest_(first_level_spacing(sampled_grid_, other_grid_)),
          top_(static_cast<int>(
              std::max(std::round(std::log2(side_ / (flat_axis(sampled_grid_) >= 0 ? 40 : 20) / finest_)), 0.0))),
          sampled_(device, sampled, finest_, top_ + 1, samples_fixed ? "fixed" : "moving"),
          other_(device, other, finest_, top_ + 1, samples_fixed ? "moving" : "fixed") {}

    [[nodiscard]] glm::dmat4 run() const {
        const Progress& progress = device_.progress();
        if (measure({0, 1 << 14, 2}).at({&start_, 1}).front().overlap == 0) refuse_apart(sampled_grid_, other_grid_);
        progress.advance(0.1);
        const int second = std::max(top_ - 1, 0);
        std::vector<Candidate> candidates = rivals({}, {.level = top_, .radius = 0.4, .steps = 4, .starts = 8});
        progress.advance(0.4);
        // If no pose stands out, the right one may have slipped through the lattice, or need finer detail.
        if (!stands_out(candidates, 0.6) || !is_trusted(candidates, second))
            candidates =
                rivals(candidates, {.level = second, .radius = 0.62, .steps = 9, .starts = 24, .seeks_peaks = true});
        progress.advance(0.7);
        if (!is_trusted(candidates, second)) {
            throw Error(
                "No alignment of the scans stands out from chance. They may show different things, share too little, "
                "or lie too far apart.");
        }
        candidates.resize(1);
        for (int level = second - 1; level > 0; --level) candidates = climbed(candidates, {level, 1 << 15, 32});
        progress.advance(0.8);
        // Few voxels would leave many bins to chance.
        const auto voxels = static_cast<double>(voxel_count(sampled_.levels.front().block.size()));
        const int bins = std::clamp(static_cast<int>(std::sqrt(voxels) / 5), 16, MutualInformation::most_bins);
        return climb(measure({0, 1 << 17, bins}), motions_, candidates.front().pose, finest_ / 2, finest_ / 8).pose;
    }

private:
    struct Lattice {
        int level = 0;
        /// How far its shifts reach, as a share of the side, and in how many steps.
        double radius = 0;
        int steps = 0;
        /// The number of poses to climb from.
        std::size_t starts = 0;
        /// Whether a pose counts by how far it rises above its neighbours. That finds the narrow maximum of a fine
        /// texture among broad ones of shading.
        bool seeks_peaks = false;
    };

    [[nodiscard]] MutualInformation measure(const MutualInformation::Settings& settings) const {
        return {device_, sampled_, other_, settings};
    }

    [[nodiscard]] double spacing_of(int level) const { return std::ldexp(finest_, level); }

    /// The best candidates that differ from each other, with the best first.
    [[nodiscard]] std::vector<Candidate> best_of(std::vector<Candidate> all, std::size_t count,
                                                 double apart = 0.1) const {
        std::ranges::stable_sort(all, std::greater(), merit_of);
        std::vector<Candidate> kept;
        kept.reserve(count);
        for (const Candidate& candidate : all) {
            const auto is_near = [&](const Candidate& own) {
                return motions_.distance(own.pose, candidate.pose) < apart * side_;
            };
            if (kept.size() < count && std::ranges::none_of(kept, is_near)) kept.push_back(candidate);
        }
        return kept;
    }

    /// The best maxima on the second coarsest level, from `known` ones and from the best poses of a lattice.
    [[nodiscard]] std::vector<Candidate> rivals(std::vector<Candidate> known, const Lattice& lattice) const {
        const std::vector<Candidate> coarse =
            best_of(climbed(starting_poses(lattice), {lattice.level, 1 << 12, 20}), lattice.starts / 2);
        std::ranges::copy(climbed(coarse, {std::max(top_ - 1, 0), 1 << 14, 32}), std::back_inserter(known));
        return best_of(std::move(known), 2);
    }

    [[nodiscard]] std::vector<Candidate> starting_poses(const Lattice& lattice) const {
        const MutualInformation coarse = measure({lattice.level, 1 << 11, 12});

        const double radius = lattice.radius * side_;
        const int reach = lattice.steps * (is_planar_ ? 2 : 1);
        std::vector<Candidate> all =
            tried(coarse, start_, motions_.lattice(radius / reach, reach), lattice.seeks_peaks);
        // Two scanners seldom agree on an origin, but both put the patient in the middle.
        const Vector3 offset = middle_of(other_grid_) - Vector3(start_ * glm::dvec4(middle_of(sampled_grid_), 1));
        if (glm::length(offset) > radius / 2) {
            const glm::dmat4 centred = glm::translate(glm::dmat4(1.0), offset) * start_;
            std::ranges::copy(tried(coarse, centred, motions_.lattice(radius / reach, reach / 2), lattice.seeks_peaks),
                              std::back_inserter(all));
        }
        all = best_of(std::move(all), lattice.starts, 0.15);
        all.insert(all.begin(), {start_});
        return all;
    }

    [[nodiscard]] std::vector<Candidate> climbed(std::vector<Candidate> candidates,
                                                 const MutualInformation::Settings& settings) const {
        const MutualInformation own = measure(settings);
        const double step = spacing_of(settings.level) / 2;
        for (Candidate& candidate : candidates) candidate = climb(own, motions_, candidate.pose, step, step);
        return candidates;
    }

    /// Scans that have nothing in common still have a best pose. It is weak, and others nearby or far off are as good.
    [[nodiscard]] bool is_trusted(const std::vector<Candidate>& ranked, int level) const {
        const Candidate& best = ranked.front();
        std::vector<glm::dmat4> around(2 * motions_.count());
        for (std::size_t i = 0; i < around.size(); ++i) {
            std::vector<double> parameters(motions_.count());
            parameters[i / 2] = (i % 2 == 0 ? 0.05 : -0.05) * side_;
            around[i] = best.pose * motions_.motion(parameters);
        }
        double nearby = 0;
        for (const Similarity& own : measure({level, 1 << 14, 32}).at(around))
            nearby += own.normalised / static_cast<double>(around.size());

        const bool is_peak = nearby < 0.85 * best.similarity.normalised && stands_out(ranked, 0.8);
        return best.similarity.overlap > 0.1 && merit_of(best) > (is_peak ? 0.01 : 0.15);
    }

    Device& device_;
    const Grid& sampled_grid_;
    const Grid& other_grid_;
    bool is_planar_;
    glm::dmat4 start_;
    Motions motions_;
    /// The mean side of the smaller volume, which sets the scale of the search.
    double side_;
    /// The voxel size of the first level, and the number of the last.
    double finest_;
    int top_;
    Pyramid sampled_;
    Pyramid other_;
};

}  // namespace

glm::dmat4 register_rigidly(Device& device, const DeviceVolume& fixed, const DeviceVolume& moving) {
    check_registrable(fixed.header.grid, moving.header.grid);
    // Points are drawn in the smaller volume, so that most of them fall in the other.
    const auto extent_of = [](const Grid& grid) { return std::pair(flat_axis(grid) < 0, mean_side(grid)); };
    if (extent_of(fixed.header.grid) <= extent_of(moving.header.grid))
        return RigidSearch(device, fixed, moving, true).run();
    return glm::inverse(RigidSearch(device, moving, fixed, false).run());
}

}  // namespace voxwright
