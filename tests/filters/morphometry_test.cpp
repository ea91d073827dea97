#include <cmath>
#include <numbers>
#include <set>

#include "core/io/formats.hpp"
#include "filters/morphometry/diffusion.hpp"
#include "tests/support/particles.hpp"
#include "tests/support/structures.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using std::numbers::pi;
using testing::HasSubstr;
using testing::IsNan;

const std::string all_measures =
    "morphometry:topology=true,thickness=true,anisotropy=true,tortuosity=true,skeleton=true";

Volume speckled(const Grid& grid, double share, unsigned seed) {
    const Volume chosen = random_mask(VoxelType::uint8, grid.size, share, seed);
    return make_volume({VoxelType::uint8, Kind::mask, grid}, [&](const Index3& at) { return chosen.at(at) != 0; });
}

/// Counts the corners, edges, faces and cubes of the voxels.
double euler_by_definition(const Volume& mask) {
    std::set<Index3> cells;
    for_each_voxel(mask.size(), [&](const Index3& at) {
        if (mask.at(at) == 0) return;
        for_each_offset({1, 1, 1}, [&](const Index3& way) {
            cells.insert({2 * at[0] + way[0], 2 * at[1] + way[1], 2 * at[2] + way[2]});
        });
    });
    double euler = 0;
    for (const Index3& cell : cells) euler += (cell[0] + cell[1] + cell[2]) % 2 != 0 ? 1 : -1;
    return euler;
}

/// By successive over-relaxation in double, with 0 and 1 at the two faces.
double tortuosity_by_relaxation(const Volume& mask, int axis) {
    const Grid& grid = mask.header().grid;
    std::vector<double> values(voxel_count(grid.size));
    const double at_face = 2 / std::pow(grid.spacing[axis], 2);
    double flux = 0;
    for (int sweep = 0; sweep < 1500; ++sweep) {
        flux = 0;
        for_each_voxel(grid.size, [&](const Index3& at) {
            if (mask.at(at) == 0) return;
            double sum = at[axis] == grid.size[axis] - 1 ? at_face : 0;
            double weight = sum + (at[axis] == 0 ? at_face : 0);
            for_each_neighbour(at, grid.size, 6, [&](const Index3& next) {
                const double conductance =
                    mask.at(next) / std::pow(glm::length((centre_of(next) - centre_of(at)) * grid.spacing), 2);
                sum += conductance * values[offset_of(next, grid.size)];
                weight += conductance;
            });
            double& own = values[offset_of(at, grid.size)];
            if (weight > 0) own += 1.8 * (sum / weight - own);
            if (at[axis] == 0) flux += at_face * own;
        });
    }
    const double length = static_cast<double>(grid.size[axis]) * grid.spacing[axis];
    return mean_where(mask, [](const Index3&) { return true; }) * static_cast<double>(voxel_count(grid.size)) /
           (length * length) / flux;
}

class MorphometryKernels : public StyleTest {};

TEST_P(MorphometryKernels, CountLikePlainReferences) {
    const Volume mask = speckled({.size = {19, 9, 7}}, 0.4, 5);
    const Table table = table_after(mask, {"morphometry:topology=true,axis=x"}, styled_device());
    EXPECT_EQ(cell_of(table, "euler"), euler_by_definition(mask));
    EXPECT_EQ(cell_of(table, "surface_area", 0), cell_of(table, "surface_area", 1));
    const Volume components = flooded(mask, 6);
    std::array<std::set<double>, 3> reached;
    for_each_voxel(mask.size(), [&](const Index3& at) {
        if (is_on_border(at, mask.size())) reached[0].insert(components.at(at));
        if (at[1] == 0 || at[1] == 8) reached.at(1 + at[1] / 8).insert(components.at(at));
    });
    const auto share = [&](const std::function<bool(double)>& counts) {
        return mean_where(
            make_volume(mask.header(), [&](const Index3& at) { return mask.at(at) != 0 && counts(components.at(at)); }),
            [](const Index3&) { return true; });
    };
    EXPECT_NEAR(cell_of(table, "closed_fraction"), share([&](double own) { return !reached[0].contains(own); }), 1e-12);
    EXPECT_NEAR(cell_of(table, "through_y"),
                share([&](double own) { return reached[1].contains(own) && reached[2].contains(own); }), 1e-12);
    EXPECT_GT(cell_of(table, "through_y"), 0);
    for (std::int64_t x = 0; x < 19; ++x)
        EXPECT_DOUBLE_EQ(table.details.at("profile")->values("fraction_1").at(x),
                         mean_where(mask, [&](const Index3& at) { return at[0] == x; }));
    const Volume pores = run_steps(styled_device(), mask, {"pores:label=1"});
    EXPECT_TRUE(close_to(
        make_volume(mask.header(), [&](const Index3& at) { return pores.at(at) == 1; }),
        [&](const Index3& at) { return mask.at(at) != 0 && !reached[0].contains(components.at(at)); }, 0));
}

TEST_P(MorphometryKernels, SolveDiffusionLikeAPlainSolver) {
    const Grid grid{.size = is_simulated() ? Index3{6, 5, 3} : Index3{19, 10, 7}, .spacing = {1, 0.8, 1.5}};
    const Volume mask = speckled(grid, 0.65, 2);
    for (int axis = 0; axis < (is_simulated() ? 1 : 3); ++axis) {
        const double diffusivity = Diffusion{upload(styled_device(), mask).block, 1, axis, grid.spacing}
                                       .relative_diffusivity(styled_device())
                                       .value_or(NAN);
        EXPECT_NEAR(
            mean_where(mask, [](const Index3&) { return true; }) / diffusivity / tortuosity_by_relaxation(mask, axis),
            1, 1e-3)
            << axis;
    }
}

INSTANTIATE_TEST_SUITE_P(Styles, MorphometryKernels, StyleTest::cases(), StyleTest::case_name);

TEST(Morphometry, OfPlates) {
    const Grid grid{.size = {30, 24, 64}, .spacing = Vector3(0.02), .physical = true};
    const Table table = table_after(
        mask_where(grid, [](const Vector3& at) { return std::fmod(at.z + 0.23, 0.32) < 0.12; }), {all_measures});
    EXPECT_EQ(cell_of(table, "volume_fraction"), 0.375);
    // Each plate has two faces, and its edges lie on the border.
    EXPECT_NEAR(cell_of(table, "specific_surface") / (2 / 0.32), 1, 1e-9);
    EXPECT_NEAR(cell_of(table, "thickness_mean"), 0.12, 1e-6);
    EXPECT_NEAR(cell_of(table, "thickness_sd"), 0, 1e-6);
    EXPECT_NEAR(cell_of(table, "thickness_d50", 0), 0.2, 1e-6);
    EXPECT_EQ(cell_of(table, "euler"), 4);
    EXPECT_NEAR(cell_of(table, "anisotropy"), 1, 1e-6);
    EXPECT_NEAR(cell_of(table, "main_axis_z"), 0, 1e-6);
    EXPECT_NEAR(cell_of(table, "tortuosity_x"), 1, 1e-5);
    EXPECT_EQ(cell_of(table, "through_z"), 0);
    EXPECT_THAT(cell_of(table, "tortuosity_z"), IsNan());
}

TEST(Morphometry, OfRodsAtAnyAngleAndOfBalls) {
    const Grid grid{.size = {64, 64, 64}};
    const Table straight = table_after(
        mask_where(
            grid,
            [](const Vector3& at) { return std::hypot(std::fmod(at.x, 32) - 15.7, std::fmod(at.z, 32) - 15.4) < 9; }),
        {"morphometry:thickness=true,anisotropy=true"});
    EXPECT_NEAR(cell_of(straight, "surface_area") / (4 * 2 * pi * 9 * 64), 1, 0.02);
    EXPECT_NEAR(cell_of(straight, "thickness_mean"), 18, 1);
    EXPECT_NEAR(cell_of(straight, "main_axis_y"), 1, 1e-3);
    const Vector3 way = glm::normalize(Vector3(3, -1, 2));
    const Table slanted =
        table_after(mask_where(grid, [&](const Vector3& at) { return glm::length(glm::cross(at - 32.0, way)) < 8; }),
                    {"morphometry:anisotropy=true"});
    EXPECT_GT(cell_of(slanted, "anisotropy"), 0.93);
    EXPECT_GT(glm::dot(way, {cell_of(slanted, "main_axis_x"), cell_of(slanted, "main_axis_y"),
                             cell_of(slanted, "main_axis_z")}),
              0.995);
    const Table ball =
        table_after(mask_of({.size = {64, 64, 64}, .spacing = {1, 1, 2.5}}, {{Vector3(32), Vector3(22)}}),
                    {"morphometry:anisotropy=true"});
    EXPECT_LT(cell_of(ball, "anisotropy"), 0.07);
    EXPECT_NEAR(cell_of(ball, "surface_area") / (4 * pi * 22 * 22), 1, 0.02);
}

TEST(Morphometry, OfATorusAndOfALatticeThatGoesOn) {
    const Table torus = table_after(
        mask_where(
            {.size = {70, 70, 24}},
            [](const Vector3& at) { return std::hypot(std::hypot(at.x - 35, at.y - 35) - 22, at.z - 11.7) < 8; }),
        {"morphometry:topology=true"});
    EXPECT_EQ(cell_of(torus, "euler"), 0);
    EXPECT_EQ(cell_of(torus, "closed_fraction"), cell_of(torus, "volume_fraction"));
    EXPECT_NEAR(cell_of(torus, "surface_area") / (4 * pi * pi * 22 * 8), 1, 0.02);
    EXPECT_NEAR(cell_of(torus, "volume") / (2 * pi * pi * 22 * 64), 1, 0.01);
    // Each of its 27 cells adds one node and three struts, however the border cuts those.
    const Table lattice = table_after(mask_where({.size = {30, 30, 30}},
                                                 [](const Vector3& at) {
                                                     return std::ranges::count_if(as_array(at), [](double own) {
                                                                return std::abs(std::fmod(own, 10) - 5) < 2;
                                                            }) >= 2;
                                                 }),
                                      {"morphometry:topology=true"});
    EXPECT_NEAR(cell_of(lattice, "connectivity_density") * 27000, 1 + 2 * 27, 1e-9);
}

TEST(Morphometry, WarnsWhereLoosePiecesMakeTheConnectivityNegative) {
    const auto warnings_with = [](std::int64_t pieces) {
        const Volume specks = make_volume({VoxelType::uint8, Kind::mask, {.size = {12, 5, 5}}}, [&](const Index3& at) {
            return at[1] == 2 && at[2] == 2 && at[0] % 3 == 2 && at[0] < 3 * pieces;
        });
        return paragraph_of(reports_of(device(), specks, {"morphometry:topology=true"}).back().warnings);
    };
    EXPECT_THAT(warnings_with(3), testing::HasSubstr("label 1 has more pieces"));
    EXPECT_THAT(warnings_with(1), testing::Not(testing::HasSubstr("pieces")));
}

TEST(Morphometry, ASlantedChannelHasTheSquareOfItsLengthRatio) {
    // It is long, since its ends are cut obliquely.
    const Volume channel =
        mask_where({.size = {560, 800, 1}}, [](const Vector3& at) { return std::abs(at.x - at.y / 2 - 100) < 40; });
    EXPECT_NEAR(cell_of(table_after(channel, {"morphometry:tortuosity=true"}), "tortuosity_y") / 1.25, 1, 0.01);
}

TEST(Morphometry, TheSolverFollowsAWindingPathOrSaysThatItHasNotConverged) {
    const Volume path = mask_where({.size = {40, 41, 1}}, [](const Vector3& at) {
        return std::fmod(at.y, 2) == 1 || at.x == (std::fmod(at.y, 4) == 0 ? 0 : 39);
    });
    Diffusion diffusion{upload(device(), path).block, 1, 1};
    constexpr double voxels = 20 * 40 + 21;
    EXPECT_NEAR(diffusion.relative_diffusivity(device()).value_or(0) * voxels * 40 / 41, 1, 2e-3);
    diffusion.most_iterations = 5;
    EXPECT_FALSE(diffusion.relative_diffusivity(device()));
}

TEST(Morphometry, ABoxRegionOrMaskGivesWhatItsCropDoes) {
    const Volume balls = random_balls({.size = {50, 41, 37}}, 90, 7);
    const std::string box = "x=5..44,y=4..36,z=2..30";
    const std::string step = "morphometry:topology=true,thickness=true,anisotropy=true,tortuosity=true";
    const Table cropped = table_after(balls, {"crop:" + box, step});
    const TemporaryFolder folder;
    write_volume(folder / "drawn.nrrd", mask_where(balls.header().grid, [](const Vector3& at) {
                     return at == glm::clamp(at, {5, 4, 2}, {43, 35, 29});
                 }));
    for (const std::string& sample : {"region:shape=box," + box, "mask:with=" + folder / "drawn.nrrd"}) {
        const Table own = table_after(balls, {sample, step});
        for (const Column& column : cropped.columns)
            EXPECT_THAT(own.values(column.name),
                        testing::Pointwise(testing::NanSensitiveDoubleNear(1e-6), column.values))
                << column.name;
    }
}

TEST(Morphometry, TheWallOfACylinderIsNoSurfaceAndNoHindrance) {
    const Volume full = mask_where({.size = {40, 40, 20}}, [](const Vector3&) { return true; });
    const Table table = table_after(full, {"region:shape=cylinder", all_measures});
    EXPECT_EQ(cell_of(table, "volume_fraction"), 1);
    EXPECT_NEAR(cell_of(table, "volume") / (pi * 400 * 20), 1, 0.01);
    EXPECT_EQ(cell_of(table, "surface_area"), 0);
    EXPECT_NEAR(cell_of(table, "tortuosity_z"), 1, 1e-4);
    const Volume waisted =
        mask_where(full.header().grid, [](const Vector3& at) { return std::abs(at.x - 20) < 6 + std::abs(at.z - 10); });
    EXPECT_NEAR(cell_of(table_after(waisted, {"mask:with=input", "morphometry:tortuosity=true"}), "tortuosity_z"), 1,
                1e-4);
    for (const char* column : {"thickness_mean", "thickness_d50", "anisotropy", "through_x", "tortuosity_x"})
        EXPECT_THAT(cell_of(table, column), IsNan());
    for (const char* column : {"volume", "euler", "through_z", "branches", "length"})
        EXPECT_EQ(cell_of(table, column, 0), 0);
    for (const char* column : {"connectivity_density", "thickness_sd", "tortuosity_z"})
        EXPECT_THAT(cell_of(table, column, 0), IsNan());
}

TEST(Morphometry, ASingleSliceHasNoThirdDirection) {
    const Volume ring = mask_where(
        {.size = {60, 60, 1}}, [](const Vector3& at) { return std::abs(std::hypot(at.x - 30, at.y - 30) - 20) < 5; });
    const Table table = table_after(ring, {all_measures});
    EXPECT_NEAR(cell_of(table, "surface_area") / (2 * pi * 40), 1, 0.02);
    EXPECT_NEAR(cell_of(table, "closed_fraction", 0) * 3600 / (pi * 225), 1, 0.02);
    EXPECT_NEAR(cell_of(table, "thickness_mean"), 10, 1);
    for (const char* column : {"connectivity_density", "through_z", "anisotropy", "tortuosity_z"})
        EXPECT_THAT(cell_of(table, column, 0), IsNan());
    EXPECT_EQ(table_after(mask_where({}, [](const Vector3&) { return true; }), {all_measures}).rows(), 2);
}

TEST(Morphometry, RefusesParticlesAndAnEmptySample) {
    const Volume many = make_volume({VoxelType::uint16, Kind::labels, {.size = {20, 20, 2}}},
                                    [](const Index3& at) { return at[0] + 20 * at[1]; });
    EXPECT_THAT(error_of([&] { table_after(many, {"morphometry"}); }), HasSubstr("at most 256 phases"));
    const Volume empty = mask_where({.size = {9, 9, 9}}, [](const Vector3&) { return false; });
    EXPECT_THAT(error_of([&] {
                    table_after(empty, {"mask:with=input", "morphometry"});
                }),
                HasSubstr("the sample is empty"));
}

TEST(Morphometry, GivesThePublishedValuesOfSandstoneAndOfAnElectrode) {
    const Path folder = shared_data() / "structures";
    if (!std::filesystem::exists(folder)) GTEST_SKIP() << "the scans are not here";
    const Table berea =
        table_after(with_kind(read_volume(folder / "berea.nrrd"), Kind::labels), {"morphometry:topology=true"});
    EXPECT_EQ(cell_of(berea, "volume"), 6430006);
    EXPECT_NEAR(cell_of(berea, "surface_area") / 660562, 1, 0.03);
    EXPECT_NEAR(cell_of(berea, "closed_fraction", 0), 0.000818, 1e-6);
    EXPECT_NEAR(cell_of(berea, "through_z", 0), 0.19419, 1e-5);
    const Volume pores = run_steps(device(), with_kind(read_volume(folder / "electrode.nrrd"), Kind::labels),
                                   {"pores", "select:labels=3"});
    EXPECT_NEAR(
        0.44992 / Diffusion{upload(device(), pores).block}.relative_diffusivity(device()).value_or(NAN) / 2.0776, 1,
        0.01);
}

}  // namespace
}  // namespace voxwright::test
