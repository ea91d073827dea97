// What `otsu` and `vote` make of padding and of clipped values.

#include <cmath>
#include <random>

#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;

struct Material {
    int percent;
    double mean, sd;
};

/// A slice for each percent, with values clipped to `range`.
Volume layered_scan(const std::vector<Material>& materials, const ValueRange& range = {0, 255}) {
    std::vector<Material> by_slice;
    for (const Material& material : materials) by_slice.insert(by_slice.end(), material.percent, material);
    std::mt19937 random(3);
    std::normal_distribution<double> normal;
    return make_volume(VoxelType::int16, {48, 40, 100}, [&](const Index3& at) {
        return std::clamp(std::round(by_slice.at(at[2]).mean + by_slice.at(at[2]).sd * normal(random)), range.low,
                          range.high);
    });
}

double percent_set(const Volume& scan, const char* step) {
    const Volume mask = run_steps(device(), scan, {step});
    return 100 * static_cast<double>(std::ranges::count(mask.bytes(), std::byte{1})) /
           static_cast<double>(voxel_count(scan.size()));
}

void expect_percent(const Volume& scan, double expected) {
    for (const char* step : {"otsu", "vote"}) EXPECT_NEAR(percent_set(scan, step), expected, 2) << step;
}

TEST(Materials, ALoneFarValueIsLeftOut) {
    expect_percent(layered_scan({{25, -3024, 0}, {35, -1000, 20}, {40, 40, 30}}, {-3024, 3071}), 40);
    expect_percent(layered_scan({{60, -3024, 0}, {10, -1024, 0}, {30, 40, 30}}, {-3024, 3071}), 30);
}

TEST(Materials, SoIsTheRampThatSmoothingMakesOfItsEdge) {
    const Volume scan = layered_scan({{25, -3024, 0}, {35, -1000, 20}, {40, 40, 30}}, {-3024, 3071});
    const Volume mask = run_steps(device(), scan, {"gaussian:sigma=3", "otsu"});
    EXPECT_TRUE(close_to(
        mask, [](const Index3& at) { return at[2] >= 60; }, 0));
}

TEST(Materials, PaddingStaysOutWhereSmoothingMeltsTheMaterialsIntoOnePeak) {
    // Thin layers of two materials, in a cylinder with 0 around it.
    const Volume noisy = layered_scan({{100, 0, 300}}, {-2000, 2000});
    const auto is_bright = [](const Index3& at) {
        return std::sin(0.9 * static_cast<double>(at[2]) + 0.2 * static_cast<double>(at[0])) > -0.3;
    };
    const Volume scan = make_volume(VoxelType::uint16, noisy.size(), [&](const Index3& at) {
        return std::hypot(at[0] - 24, at[1] - 20) > 19 ? 0 : noisy.at(at) + (is_bright(at) ? 26000 : 22000);
    });
    const auto threshold_after = [&](std::vector<std::string> steps) {
        steps.emplace_back("otsu");
        return reports_of(device(), scan, steps).back().findings.at("threshold").at(0);
    };
    for (const auto& steps : std::vector<std::vector<std::string>>{{"gaussian:sigma=2"},
                                                                   {"mean:radius=2", "crop:z=3..", "median"},
                                                                   {"resample:factor=0.3"},
                                                                   {"gaussian:sigma=2", "convert"}})
        EXPECT_NEAR(threshold_after(steps), 24000, 2000) << steps.back();
    EXPECT_LT(threshold_after({"gaussian:sigma=2", "invert"}), 4000);
}

TEST(Materials, OtsuTellsWhereItMayHaveSplitOffAFringe) {
    const Volume shoulder = layered_scan({{19, 0, 14}, {64, 90, 14}, {17, 135, 35}});
    EXPECT_THAT(reports_of(device(), shoulder, {"otsu"}).front().warnings,
                testing::ElementsAre(HasSubstr("clipped at")));
    EXPECT_THAT(reports_of(device(), layered_scan({{70, 0, 10}, {30, 200, 20}}), {"otsu"}).front().warnings,
                testing::IsEmpty());
}

TEST(Materials, AClippedFringeIsLeftOutWhereTwoMaterialsRemain) {
    for (const Material& fringe : {Material{19, 5, 18}, {19, -60, 25}, {19, 8, 6}})
        expect_percent(layered_scan({fringe, {64, 90, 12}, {17, 175, 22}}), 17);
}

TEST(Materials, SoIsAGlare) {
    expect_percent(layered_scan({{45, 40, 8}, {45, 90, 8}, {10, 300, 20}}), 55);
}

TEST(Materials, ButNotTheLongTailOfABrightMaterial) {
    const Volume scan = layered_scan({{40, 8, 4}, {42, 35, 12}, {18, 170, 55}});
    EXPECT_NEAR(percent_set(scan, "otsu"), 18, 3);
}

TEST(Materials, AirThatIsClippedIsAMaterial) {
    expect_percent(layered_scan({{70, 0, 0}, {30, 200, 10}}), 30);
    expect_percent(layered_scan({{70, 0, 10}, {30, 240, 20}}), 30);
    expect_percent(layered_scan({{15, -10, 10}, {83, 120, 12}, {2, 200, 10}}), 85);
}

TEST(Materials, VoteFailsWhereItCannotTellThemOrDecidesNothing) {
    const Volume shoulder = layered_scan({{19, 0, 14}, {64, 90, 14}, {17, 135, 35}});
    EXPECT_THAT(error_of([&] { percent_set(shoulder, "vote"); }), HasSubstr("cannot be told apart"));
    EXPECT_THAT(error_of([&] { percent_set(shoulder, "vote:low=-1,high=256"); }), HasSubstr("no voxel is decided"));
}

}  // namespace
}  // namespace voxwright::test
