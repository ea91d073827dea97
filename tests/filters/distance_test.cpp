#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <gmock/gmock.h>

#include "tests/support/particles.hpp"

namespace voxwright::test {

namespace {

Volume spaced(const Volume& volume, const Vector3& spacing) {
    Header header = volume.header();
    header.grid.spacing = spacing;
    header.grid.physical = true;
    return make_volume(header, [&](const Index3& at) { return volume.at(at); });
}

class Distance : public KernelTest {};

TEST_P(Distance, EqualsTheSearchThroughAllZeros) {
    for (const Index3& size : awkward_sizes()) {
        for (const auto& [share, spacing] :
             {std::pair{0.997, Vector3{1, 1, 1}}, {0.99, {0.7, 0.3, 2.5}}, {0.8, {2, 2, 2}}}) {
            const Volume mask = spaced(random_mask(type(), size, share), spacing);
            const Grid& grid = mask.header().grid;
            std::vector<Vector3> zeros;
            for_each_voxel(size, [&](const Index3& at) {
                if (mask.at(at) == 0) zeros.push_back(grid.position_of(centre_of(at)));
            });
            const Volume expected = make_volume(VoxelType::float32, size, [&](const Index3& at) {
                const Vector3 own = grid.position_of(centre_of(at));
                double least = INFINITY;
                for (const Vector3& zero : zeros) least = std::min(least, glm::distance(zero, own));
                return least;
            });
            const Volume result = run_steps(styled_device(), mask, {"distance"});
            const bool is_exact =
                zeros.empty() || (grid.spacing[0] == grid.spacing[1] && device().info().can_round_correctly);
            EXPECT_TRUE(is_exact ? same_voxels(result, expected)
                                 : close_to(
                                       result, [&](const Index3& at) { return expected.at(at); }, 1e-4));
        }
    }
}

/// For each voxel, the offset of the peak that its steepest ascent leads to.
std::vector<std::int64_t> basins_of(const Volume& heights) {
    const Index3& size = heights.size();
    const Grid& grid = heights.header().grid;
    std::vector<std::int64_t> next(voxel_count(size));
    for_each_voxel(size, [&](const Index3& at) {
        const std::int64_t own = next[offset_of(at, size)] = offset_of(at, size);
        float steepest = -1;
        for_each_neighbour(at, size, 26, [&](const Index3& to) {
            const double way = glm::distance(grid.position_of(centre_of(to)), grid.position_of(centre_of(at)));
            const float rise = heights.at(to) == heights.at(at)
                                   ? 0
                                   : static_cast<float>(heights.at(to)) - static_cast<float>(heights.at(at));
            const float slope = rise * static_cast<float>(1 / way);
            if (slope <= steepest || rise < 0 || (rise == 0 && offset_of(to, size) > own) || heights.at(at) == 0)
                return;
            steepest = slope;
            next[own] = offset_of(to, size);
        });
    });
    for (std::int64_t& peak : next) {
        while (next[peak] != peak) peak = next[peak];
    }
    return next;
}

/// The definition: every pair of neighbours is a saddle, and the highest come first.
Volume watershed(const Volume& heights, double depth) {
    const Index3& size = heights.size();
    const std::vector<std::int64_t> basins = basins_of(heights);
    std::set<std::tuple<double, std::int64_t, std::int64_t>> saddles;
    for_each_voxel(size, [&](const Index3& at) {
        for_each_neighbour(at, size, 26, [&](const Index3& to) {
            const double saddle = std::min(heights.at(at), heights.at(to));
            const auto [a, b] = std::minmax(basins[offset_of(at, size)], basins[offset_of(to, size)]);
            if (saddle > 0 && a != b) saddles.emplace(-saddle, a, b);
        });
    });
    std::map<std::int64_t, std::int64_t> merged_into;
    const auto root_of = [&](std::int64_t peak) {
        while (merged_into.contains(peak)) peak = merged_into[peak];
        return peak;
    };
    const auto height_of = [&](std::int64_t peak) { return heights.at(voxel_at(peak, size)); };
    for (const auto& [below, a, b] : saddles) {
        std::array roots{root_of(a), root_of(b)};
        std::ranges::sort(roots, {}, height_of);
        if (roots[0] != roots[1] && height_of(roots[0]) + below < depth - 1e-5) merged_into[roots[0]] = roots[1];
    }
    std::map<std::int64_t, std::size_t> numbers;
    return make_volume(VoxelType::uint32, size, [&](const Index3& at) {
        return heights.at(at) == 0
                   ? 0
                   : numbers.try_emplace(root_of(basins[offset_of(at, size)]), numbers.size() + 1).first->second;
    });
}

TEST_P(Distance, SplitEqualsItsDefinition) {
    for (const Index3& size : awkward_sizes()) {
        for (const double share : {0.2, 0.97}) {
            const Volume mask = spaced(random_mask(type(), size, share), {1, 1.5, 2});
            EXPECT_TRUE(same_voxels(run_steps(styled_device(), mask, {"split:depth=0.7mm"}),
                                    watershed(run_steps(styled_device(), mask, {"distance"}), 0.7)));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Distance, KernelTest::cases(), KernelTest::case_name);

std::set<double> labels_in(const Volume& labels) {
    std::set<double> found;
    for_each_voxel(labels.size(), [&](const Index3& at) { found.insert(labels.at(at)); });
    found.erase(0);
    return found;
}

const std::array<Grid, 2> grids{Grid{.size = {101, 71, 69}},
                                Grid{.size = {101, 71, 28}, .spacing = {1, 1, 2.5}, .physical = true}};

TEST(Split, SeparatesOverlappingSpheresOfDifferentSizes) {
    const std::vector<Ellipsoid> spheres{{{30.2, 34.6, 34.1}, {22, 22, 22}},
                                         {{60.4, 38.1, 36.3}, {12, 12, 12}},
                                         {{76.9, 42.3, 34.4}, {7, 7, 7}},
                                         {{42.5, 18.6, 53.6}, {9, 9, 9}}};
    for (const Grid& grid : grids) {
        const Volume mask = mask_of(grid, spheres);
        ASSERT_EQ(labels_in(run_steps(device(), mask, {"label"})).size(), 1);
        const Volume labels = run_steps(device(), mask, {"split"});
        std::set<double> at_centres;
        for (const auto& [centre, radii, angle] : spheres) {
            at_centres.insert(labels.at(
                {std::llround(centre[0]), std::llround(centre[1]), std::llround(centre[2] / grid.spacing[2])}));
        }
        EXPECT_THAT(at_centres, testing::ElementsAre(1, 2, 3, 4));
        EXPECT_EQ(labels_in(labels), at_centres);
    }
}

TEST(Split, LeavesAnEllipsoidWhole) {
    for (const Grid& grid : grids) {
        for (const Vector3& radii : {Vector3{32, 11, 10}, {30, 22, 10}, {28, 6, 6}, {30, 28, 14}}) {
            for (const double angle : {0.0, 0.2, 0.6, 1.3}) {
                const Volume mask = mask_of(grid, {{{50.3, 35.4, 34.2}, radii, angle}});
                EXPECT_EQ(labels_in(run_steps(device(), mask, {"split"})).size(), 1)
                    << radii[1] << ' ' << angle << ' ' << grid.spacing[2];
            }
        }
    }
}

TEST(Split, AFullMaskIsOneParticleAndAnEmptyOneNone) {
    for (const double value : {0, 1}) {
        const Volume mask = make_volume(VoxelType::uint8, {37, 21, 13}, [&](const Index3&) { return value; });
        EXPECT_TRUE(close_to(
            run_steps(device(), mask, {"split"}), [&](const Index3&) { return value; }, 0));
    }
}

}  // namespace

}  // namespace voxwright::test
