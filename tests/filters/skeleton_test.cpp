#include <cmath>
#include <numbers>

#include "tests/support/particles.hpp"
#include "tests/support/structures.hpp"

namespace voxwright::test {
namespace {

/// The pieces, the pieces of the background, and the Euler number, which together give the loops too.
std::array<double, 3> topology_of(const Volume& mask) {
    const Index3& size = mask.size();
    const Index3 padded{size[0] + 2, size[1] + 2, size[2] + 2};
    const Volume background = make_volume(VoxelType::uint8, padded, [&](const Index3& at) {
        return is_on_border(at, padded) || mask.at({at[0] - 1, at[1] - 1, at[2] - 1}) == 0;
    });
    const auto count = [](const Volume& labels) {
        double most = 0;
        for_each_voxel(labels.size(), [&](const Index3& at) { most = std::max(most, labels.at(at)); });
        return most;
    };
    return {count(flooded(mask, 26)), count(flooded(background, 6)),
            cell_of(table_after(mask, {"morphometry:topology=true"}), "euler")};
}

Table graph_table(const Volume& mask) {
    return table_after(mask, {"morphometry:skeleton=true"});
}

class SkeletonKernels : public StyleTest {};

TEST_P(SkeletonKernels, KeepTheTopologyOfRandomShapes) {
    const Index3 size = is_simulated() ? Index3{35, 6, 5} : Index3{70, 23, 19};
    for (unsigned seed = 1; seed <= (is_simulated() ? 1 : 4); ++seed) {
        const Volume mask = seed % 2 == 0
                                ? with_kind(random_mask(VoxelType::uint8, size, 0.15 * seed, seed), Kind::mask)
                                : random_balls({.size = size}, static_cast<int>(voxel_count(size) / 150), 3.5, seed);
        const Volume thin = run_steps(styled_device(), mask, {"skeleton"});
        EXPECT_EQ(topology_of(thin), topology_of(mask)) << seed;
        EXPECT_EQ(mean_where(thin, [&](const Index3& at) { return mask.at(at) == 0; }), 0);
        EXPECT_LT(mean_where(thin, [&](const Index3& at) { return mask.at(at) != 0; }), 0.7);
    }
}

INSTANTIATE_TEST_SUITE_P(Styles, SkeletonKernels, StyleTest::cases(), StyleTest::case_name);

TEST(Skeleton, OfARodIsItsAxisAtAnyAngleAndWidth) {
    const Vector3 middle(40, 40.5, 40.5);
    for (const Vector3& way :
         {Vector3(1, 0, 0), Vector3(0, 0, 1), Vector3(1, 1, 0), Vector3(5, 2, 1), Vector3(2, -3, 4)}) {
        for (const double radius : {1.3, 3.0, 6.5}) {
            SCOPED_TRACE(testing::PrintToString(std::pair(radius, as_array(way))));
            const Vector3 half = 30.0 * glm::normalize(way);
            const Volume rod = mask_where({.size = {80, 80, 80}}, [&](const Vector3& at) {
                return is_near_segment(at, middle - half, middle + half, radius);
            });
            const Volume thin = run_steps(device(), rod, {"skeleton"});
            EXPECT_EQ(mean_where(thin,
                                 [&](const Index3& at) {
                                     return !is_near_segment(centre_of(at), middle - 1.2 * half, middle + 1.2 * half,
                                                             2);
                                 }),
                      0);
            const std::array topology = topology_of(thin);
            EXPECT_THAT(topology, testing::ElementsAre(1, 1, 1));
            const Table table = graph_table(thin);
            EXPECT_EQ(cell_of(table, "branches"), 1);
            // Each end loses a few voxels, whatever the width.
            EXPECT_NEAR(cell_of(table, "length"), 55, 5);
        }
    }
}

TEST(Skeleton, OfATorusIsOneLoopOfItsCircumference) {
    const Grid grid{.size = {70, 70, 20}, .spacing = {0.5, 0.5, 0.8}, .physical = true};
    const Table table = graph_table(mask_where(
        grid, [](const Vector3& at) { return std::hypot(std::hypot(at.x - 17, at.y - 17) - 12, at.z - 7.6) < 2.5; }));
    EXPECT_EQ(cell_of(table, "branches"), 1);
    EXPECT_EQ(cell_of(table, "junctions"), 0);
    EXPECT_NEAR(cell_of(table, "length") / (2 * std::numbers::pi * 12), 1, 0.03);
}

TEST(Skeleton, ListsTheBranchesOfAForkAndPrunesBumps) {
    const Vector3 fork(40, 35, 15);
    const Volume tree = mask_where({.size = {80, 75, 30}}, [&](const Vector3& at) {
        return is_near_segment(at, fork, {40, 6, 15}, 5) || is_near_segment(at, fork, {16, 67, 15}, 3) ||
               is_near_segment(at, fork, {64, 67, 15}, 3) || is_near_segment(at, {40, 18, 15}, {40, 18, 21}, 0.9);
    });
    const Table table = graph_table(tree);
    EXPECT_EQ(cell_of(table, "branches"), 3);
    EXPECT_EQ(cell_of(table, "junctions"), 1);
    const Table& branches = *table.details.at("branches");
    std::vector<double> diameters;
    for (std::size_t row = 0; row < branches.rows(); ++row) {
        if (branches.label_at(row) == 1) diameters.push_back(branches.values("mean_diameter")[row]);
    }
    using testing::DoubleNear;
    EXPECT_THAT(diameters, testing::UnorderedElementsAre(DoubleNear(10, 1), DoubleNear(6, 1), DoubleNear(6, 1)));
    const auto ends = [&](const std::string& step) {
        const Volume parts = run_steps(device(), tree, {step});
        return std::ranges::count(voxels_in<std::uint8_t>(parts.bytes()), 3);
    };
    EXPECT_EQ(ends("skeleton:parts=true"), 3);
    EXPECT_EQ(ends("skeleton:parts=true,prune=0"), 4);
}

TEST(Skeleton, LeavesAThinCurveAndCentresABandInASingleSlice) {
    const Volume line = mask_where({.size = {40, 5, 4}}, [](const Vector3& at) { return at.y == 2 && at.z == 1; });
    EXPECT_TRUE(same_voxels(run_steps(device(), line, {"skeleton"}), line));
    const Volume band = mask_where({.size = {70, 30, 1}}, [](const Vector3& at) {
        return is_near_segment(at, {10, 15, 0}, {60, 15, 0}, 6);
    });
    const Volume thin = run_steps(device(), band, {"skeleton"});
    EXPECT_EQ(mean_where(thin, [](const Index3& at) { return std::abs(at[1] - 15) > 1; }), 0);
    EXPECT_NEAR(cell_of(graph_table(band), "length"), 50, 6);
}

}  // namespace
}  // namespace voxwright::test
