#include <numbers>

#include <gmock/gmock.h>

#include "app/engine/readings.hpp"
#include "core/compute/gather.hpp"
#include "core/rigid_motion.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/series.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using GatherKernels = KernelTest;

TEST_P(GatherKernels, GivesTheValuesOfSomeVoxels) {
    const Volume volume = noise(type(), {19, 5, 3});
    const std::vector<Index3> voxels{{18, 4, 2}, {0, 0, 0}, {17, 0, 1}, {17, 0, 1}, {3, 2, 1}};
    const std::vector<double> values = gather(styled_device(), upload(styled_device(), volume).block, voxels);
    ASSERT_EQ(values.size(), voxels.size());
    for (std::size_t i = 0; i < voxels.size(); ++i) EXPECT_EQ(values[i], volume.at(voxels[i]));
}

INSTANTIATE_TEST_SUITE_P(All, GatherKernels, KernelTest::cases(), KernelTest::case_name);

Reading reading_in(const Volume& volume, const Measurement& measurement) {
    return read_values(device(), measurement, {"scan", "", upload(device(), volume)});
}

TEST(Measurements, HaveTheirLengthAngleAndArea) {
    using enum Measurement::Shape;
    const Grid grid{.physical = true};
    EXPECT_EQ((Measurement{ruler, "", {{1, 1, 1}, {4, 5, 13}}}.size_text(grid)), "13 mm");
    EXPECT_EQ((Measurement{angle, "", {{2, 0, 0}, {1, 0, 0}, {0, 0, 1}}}.size_text(grid)), "135.0°");
    EXPECT_NEAR((Measurement{ellipse, "", {{1, 0, 0}, {1, 3, 4}, {3, 0, 0}}}.area().value_or(0)), 10 * std::numbers::pi,
                1e-9);
    const Measurement corner{
        freehand, "", {{0, 0, 0}, {4, 0, 0}, {4, 0.6, 0.8}, {1, 0.6, 0.8}, {1, 1.8, 2.4}, {0, 1.8, 2.4}}};
    EXPECT_NEAR(corner.area().value_or(0), 6, 1e-9);
    // The two loops of a line that crosses itself do not cancel.
    EXPECT_NEAR((Measurement{freehand, "", {{0, 0, 0}, {2, 2, 0}, {2, 0, 0}, {0, 2, 0}}}.area().value_or(0)), 2, 1e-3);
}

TEST(Measurements, AnEllipseStaysOneWhenAHandleIsDragged) {
    Measurement ellipse{Measurement::Shape::ellipse, "", {{0, 0, 0}, {4, 0, 0}, {0, 2, 0}}};
    ellipse.move(1, {-1, 4, 0});
    EXPECT_LT(glm::distance(ellipse.points[2], Vector3(-1.6, 1.2, 0)), 1e-9);
    ellipse.move(0, {0, 0, 1});
    EXPECT_EQ(ellipse.points[1], Vector3(3, 4, 1));
}

TEST(Readings, OfARegionAreThoseOfTheVoxelsWhoseCentresLieInIt) {
    const Grid grid = centred_grid({30, 26, 5}, {0.5, 0.7, 2});
    const Volume volume = field_on(
        grid, [](const Vector3& at) { return at.x > 3.9 ? NAN : std::round(40 * std::sin(at.x * at.y + at.z)); });
    const Vector3 centre{1.1, -0.4, 2.3};
    const Vector3 first{3, 4, 0};
    const Vector3 second{-2, 1.5, 0};
    const auto expect_same = [&](const Measurement& region, const std::function<bool(double, double)>& is_inside) {
        Vector3 sums{};
        for_each_voxel({30, 26, 1}, [&](Index3 voxel) {
            voxel[2] = 3;
            const Vector3 way = grid.position_of(centre_of(voxel)) - centre;
            const double value = volume.at(voxel);
            if (is_inside(dot(way, first) / 25, dot(way, second) / 6.25) && !std::isnan(value))
                sums += Vector3(1, value, value * value);
        });
        const Reading reading = reading_in(volume, region);
        EXPECT_GT(reading.count, 80);
        EXPECT_EQ(reading.count, sums.x);
        EXPECT_NEAR(reading.mean, sums.y / sums.x, 1e-9);
        EXPECT_NEAR(reading.sd, std::sqrt(sums.z / sums.x - reading.mean * reading.mean), 1e-9);
    };
    expect_same({Measurement::Shape::ellipse, "", {centre, centre + first, centre + second}},
                [](double u, double v) { return u * u + v * v < 1; });
    expect_same({Measurement::Shape::freehand,
                 "",
                 {centre + first + second, centre + first - second, centre - first - second, centre - first + second}},
                [](double u, double v) { return std::abs(u) < 1 && std::abs(v) < 1; });
}

TEST(Readings, FollowPatientSpaceOnAnObliqueGrid) {
    const auto ramp = [](const Vector3& at) { return 3 * at.x - at.y + 2 * at.z; };
    const Volume volume = field_on(centred_grid({50, 44, 40}, {0.6, 0.7, 0.8}, 33, {1, 2, 3}), ramp);
    const Vector3 centre{2, -3, 1};
    EXPECT_NEAR(
        reading_in(volume,
                   {Measurement::Shape::ellipse, "", {centre, centre + Vector3(6, 0, 0), centre + Vector3(0, 3, 4)}})
            .mean,
        ramp(centre), 0.3);
    const Reading line = reading_in(volume, {Measurement::Shape::profile, "", {centre, {102, -3, 1}}});
    EXPECT_NEAR(line.profile.at(0), ramp(centre), 1e-4);
    EXPECT_NEAR(line.profile.at(25), ramp({7, -3, 1}), 1e-4);
    EXPECT_TRUE(std::isnan(line.profile.back()));
    EXPECT_EQ(reading_in(volume, {Measurement::Shape::landmark, "", {{99, 0, 0}}}).count, 0);
}

TEST(Readings, NamesStayTextInTheTable) {
    const Measurement mark{Measurement::Shape::landmark, "=SUM(A1), \"x\"", {{1, 2, 3}}};
    const std::string text =
        measurements_csv({mark}, {{mark, {{"pet", "Bq/ml", 1, 7.5, NAN, 7.5, 7.5}}}}, {.physical = true}, 4);
    EXPECT_THAT(text,
                testing::StartsWith("number,name,shape,x_mm,y_mm,z_mm,length_mm,angle_degrees,area_mm2,time_point,"));
    EXPECT_THAT(
        text, testing::EndsWith("\n1,\"'=SUM(A1), \"\"x\"\"\",landmark,1,2,3,,,,4,\"pet\",\"Bq/ml\",1,7.5,,7.5,7.5\n"));
}

TEST(RigidMotions, APoseGivesItsMotionBack) {
    const Pose pose{{20, -35, 110}, {1, -2, 3}};
    const Vector3 centre{5, 6, 7};
    const Pose found = Pose::of(pose.motion(centre), centre);
    EXPECT_LT(glm::distance(found.degrees, pose.degrees) + glm::distance(found.shift, pose.shift), 1e-9);
    EXPECT_LT(glm::distance(Vector3(Pose{{0, 0, 90}}.motion(centre) * glm::dvec4(6, 6, 7, 1)), Vector3(5, 7, 7)), 1e-9);
}

}  // namespace
}  // namespace voxwright::test
