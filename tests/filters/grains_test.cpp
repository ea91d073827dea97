// Counting grains right: seams, shading, foams, and sizes without bias.

#include <cmath>
#include <random>

#include <glm/gtx/euler_angles.hpp>

#include "app/engine/catalogue.hpp"
#include "filters/measure/summary.hpp"
#include "tests/support/particles.hpp"
#include "tests/support/structures.hpp"

namespace voxwright::test {
namespace {

Volume scan_of_mask(const Volume& mask, double shading = 0, double deviation = 6) {
    const Volume blurred =
        run_steps(device(), mask, {"treat-as:kind=intensity", "convert:type=float32", "gaussian:sigma=0.8"});
    return noisy_volume({.grid = mask.header().grid}, deviation, [&](const Index3& at) {
        return (60 + 80 * blurred.at(at)) *
               (1 + shading * (static_cast<double>(at[0]) / static_cast<double>(mask.size()[0]) - 0.5));
    });
}

Table particles_in(const Volume& scan, Warnings* warnings = nullptr) {
    Recipe recipe = enabled_steps(recipe_named("particles").entries);
    recipe.emplace_back(find_step(all_steps(), "measure"));
    const Graph graph = compile_for(scan, recipe);
    const Reports reports = perform(device(), Task::of(graph), {}).reports;
    for (const Stage& stage : graph.stages()) {
        if (warnings != nullptr) std::ranges::copy(reports.at(stage.step).warnings, std::back_inserter(*warnings));
    }
    return *reports.at(graph.stages().back().step).result.as<Table>();
}

class GrainKernels : public StyleTest {};

TEST_P(GrainKernels, SplitAlongASeamThatTheMaskHasClosed) {
    for (const double sign : {1, -1}) {
        const auto is_within = [](const Index3& at) {
            return at[0] > 2 && at[0] < 21 && at[1] > 1 && at[1] < 14 && at[2] > 1 && at[2] < 14;
        };
        const Volume scan = noisy_volume({.grid = {.size = {24, 16, 16}}}, 1, [&](const Index3& at) {
            return 120 + sign * (!is_within(at) ? -50 : at[0] == 9 ? 15 : 50);
        });
        const std::string mask = sign > 0 ? "threshold:low=120" : "threshold:high=120";
        const Table table = table_after(scan, {mask, "split:depth=0.6,seams=1", "measure"}, styled_device());
        EXPECT_THAT(table.values("voxels"),
                    testing::ElementsAre(testing::DoubleNear(6.5 * 144, 72), testing::DoubleNear(11.5 * 144, 72)));
        EXPECT_THAT(table.values("contacts"), testing::ElementsAre(1, 1));
        if (is_simulated()) return;
        EXPECT_EQ(table_after(scan, {mask, "split:depth=0.6", "measure"}).rows(), 1);
    }
}

INSTANTIATE_TEST_SUITE_P(Styles, GrainKernels, StyleTest::cases(), StyleTest::case_name);

TEST(Grains, NoiseAndPoresAreNoSeams) {
    std::vector<Ellipsoid> long_ones;
    for (const double y : {16, 46, 76}) long_ones.push_back({{60, y, 22}, {50, 9 + y / 25, 8 + y / 12}, 0.05});
    const Volume solid = mask_of({.size = {120, 96, 46}}, long_ones);
    const Volume porous = make_volume(solid.header(), [&](const Index3& at) {
        return glm::distance(centre_of(at), {50, 75, 24}) < 3 ? 0 : solid.at(at);
    });
    for (const double deviation : {0, 6, 14})
        EXPECT_EQ(particles_in(scan_of_mask(porous, 0, deviation)).rows(), 3) << deviation;
}

TEST(Grains, ShadingChangesNeitherCountNorSize) {
    const Volume balls = mask_where({.size = {100, 60, 60}},
                                    [](const Vector3& at) { return glm::length(glm::mod(at, 20.0) - 9.7) < 8; });
    const Table table = particles_in(scan_of_mask(balls, 0.5));
    ASSERT_EQ(table.rows(), 45);
    EXPECT_THAT(
        table.values("equivalent_diameter"),
        testing::Pointwise(testing::DoubleNear(0.25), particles_in(scan_of_mask(balls)).values("equivalent_diameter")));
}

TEST(Grains, AFoamIsNoSolidBlock) {
    const Volume foam = mask_where({.size = {112, 112, 112}}, [](const Vector3& at) {
        return glm::length(glm::mod(at + 12.0, 28.0) - 14.0) > 11;
    });
    Warnings warnings;
    const Table table = particles_in(scan_of_mask(foam), &warnings);
    EXPECT_NEAR(table.fraction.value_or(VolumeFraction{}).value, mean_where(foam, [](const Index3&) { return true; }),
                0.02);
    EXPECT_THAT(sentences_of(warnings), testing::Contains(testing::HasSubstr("as in a foam")));
}

TEST(Grains, SizesDoNotDependOnTheFieldOfView) {
    // Every fourth cell holds a cube of 12 voxels, and the others cubes of 4.
    const Volume cubes = mask_where({.size = {64, 64, 64}}, [](const Vector3& at) {
        const Vector3 own = glm::mod(at, 16.0);
        const bool is_large = glm::compMax(glm::mod(glm::dvec2(at), 32.0)) < 16;
        return is_large ? glm::compMax(own) < 12 : glm::compMax(glm::mod(own, 8.0)) < 4;
    });
    std::array<double, 2> weighted{};
    constexpr int crops = 400;
    std::mt19937 random(1);
    for (int i = 0; i < crops; ++i) {
        std::string crop = "crop";
        for (const char* key : {":x", ",y", ",z"}) {
            const auto first = random() % 32;
            crop += fmt::format("{}={}..{}", key, first, first + 30);
        }
        const Table table = table_after(cubes, {crop, "keep:border=false", "measure:columns=quick"});

        for (std::size_t row = 0; row < table.rows(); ++row)
            weighted.at(table.values("voxels")[row] > 64 ? 1 : 0) += table.values("border_weight")[row] / crops;
    }
    // Without weights, under a fifth of the large ones would be counted.
    EXPECT_NEAR(weighted[0] / (30 * 30 * 30 / 4096.0 * 6), 1, 0.1);
    EXPECT_NEAR(weighted[1] / (30 * 30 * 30 / 4096.0 / 4), 1, 0.15);
}

TEST(Grains, TheSummaryIsWeightedOnlyWhereTheBorderHasCostParticles) {
    const auto cubes = [](bool has_cut_one) {
        return mask_where({.size = {30, 30, 30}}, [=](const Vector3& at) {
            const auto is_in = [&](const Vector3& low, double side) {
                return at == glm::clamp(at, low, low + side - 1.0);
            };
            return is_in(Vector3(1), 14) || is_in({20, 2, 2}, 4) || is_in({20, 20, 2}, 4) ||
                   (has_cut_one && is_in(Vector3(26), 4));
        });
    };
    const auto summary = [&](bool has_cut_one, const char* keep) {
        return summarise(table_after(cubes(has_cut_one), {keep, "measure"}), {}).value_or(Summary{});
    };
    const Table table = table_after(cubes(true), {"measure"});
    EXPECT_THAT(table.values("border_weight"),
                testing::Pointwise(testing::NanSensitiveDoubleNear(1e-9), std::vector<double>{8, 1.728, 1.728, NAN}));
    EXPECT_NEAR(summary(true, "keep:border=false").by_number[1], 14 * 1.2407, 0.01);
    EXPECT_NEAR(summary(false, "keep:border=false").by_number[1], 4 * 1.2407, 0.01);
    EXPECT_FALSE(summary(true, "keep").is_weighted);
    const Table masked = table_after(cubes(true), {"region:shape=box,z=0..20,as=all", "threshold:low=0,as=box",
                                                   "mask:from=input,with=box,border=true", "measure"});
    EXPECT_NEAR(masked.values("border_weight").at(0), 2 * 2 * 4, 1e-9);
}

TEST(Grains, NeighboursThatWereDroppedAtTheBorderStayContacts) {
    // Of 4 × 3 × 3 cubes, two clear the border.
    const Volume cubes = make_volume({.type = VoxelType::uint16, .kind = Kind::labels, .grid = {.size = {16, 12, 12}}},
                                     [](const Index3& at) { return 1 + at[0] / 4 + at[1] / 4 * 4 + at[2] / 4 * 12; });
    const auto contacts_after = [&](const std::string& step) {
        return table_after(cubes, {"keep:border=false", step, "measure"}).values("contacts");
    };
    for (const char* step : {"keep:min-voxels=2", "keep:border=false", "spacing:size=2um", "fill-holes"})
        EXPECT_THAT(contacts_after(step), testing::ElementsAre(6, 6)) << step;
    EXPECT_THAT(contacts_after("label"), testing::ElementsAre(testing::IsNan()));
    EXPECT_THAT(contacts_after("erode"), testing::ElementsAre(0, 0));
}

TEST(Grains, TheLeastFeretDiameterIsWithinAPercentOfADenseSearch) {
    std::mt19937 random(3);
    std::uniform_real_distribution<double> angle(0, 3);
    const Grid grid{.size = {44, 44, 30}, .spacing = {1, 1, 1.5}};
    for (const Vector3& half : {Vector3(15, 11, 2), Vector3(19, 3, 2.5), Vector3(9, 8, 7), Vector3(13, 6, 6)}) {
        const glm::dmat3 turn(glm::orientate3(Vector3{angle(random), angle(random), angle(random)}));
        const Volume box =
            mask_where(grid, [&](const Vector3& at) { return glm::compMax(glm::abs(turn * (at - 22.0)) / half) < 1; });
        std::vector<Vector3> centres;
        for_each_voxel(grid.size, [&](const Index3& at) {
            if (box.at(at) != 0 &&
                box.at(nearest_voxel(at, {1, 0, 0}, grid.size)) * box.at(nearest_voxel(at, {-1, 0, 0}, grid.size)) == 0)
                centres.push_back(grid.position_of(centre_of(at)));
        });
        double least = infinity;
        std::normal_distribution<double> normal;
        Vector3 best{};
        for (int trial = 0; trial < 30000; ++trial) {
            const Vector3 way = glm::normalize(Vector3{normal(random), normal(random), normal(random)} +
                                               best * (trial < 20000 ? 0.0 : 60.0));
            const auto [low, high] =
                std::ranges::minmax(centres, {}, [&](const Vector3& own) { return glm::dot(own, way); });
            const double width = glm::dot(high - low, way) + glm::dot(glm::abs(way), grid.spacing);
            if (width < least) std::tie(least, best) = std::pair(width, way);
        }
        EXPECT_NEAR(table_after(box, {"measure"}).values("feret_min").front() / least, 1, 0.01) << half.x;
    }
    const Volume bar = mask_where({.size = {30, 20, 1}}, [](const Vector3& at) { return at.y < 7; });
    EXPECT_DOUBLE_EQ(table_after(bar, {"measure"}).values("feret_min").front(), 7);
    EXPECT_DOUBLE_EQ(table_after(mask_where(grid, [](const Vector3& at) { return at.z < 4 && at.x < 9; }), {"measure"})
                         .values("feret_min")
                         .front(),
                     4.5);
}

}  // namespace
}  // namespace voxwright::test
