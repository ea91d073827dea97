// Non-local means, flattening, the local threshold and vesselness.

#include <cmath>

#include "tests/support/structures.hpp"

namespace voxwright::test {
namespace {

double error_against(const Volume& volume, const std::function<double(const Index3&)>& truth) {
    const Volume squares = make_volume(VoxelType::float32, volume.size(),
                                       [&](const Index3& at) { return std::pow(volume.at(at) - truth(at), 2); });
    return std::sqrt(mean_where(squares, [](const Index3&) { return true; }));
}

double nl_means_at(const Volume& input, const Index3& at, double deviation) {
    double sum = 0;
    double weights = 0;
    for_each_offset({1, 2, 1}, [&](const Index3& way) {
        double square = 0;
        for_each_offset({1, 1, 1}, [&](const Index3& own) {
            const Index3 other{own[0] + way[0], own[1] + way[1], own[2] + way[2]};
            square += std::pow(input.at(nearest_voxel(at, own, input.size())) -
                                   input.at(nearest_voxel(at, other, input.size())),
                               2) /
                      27;
        });
        const double weight =
            std::exp(-std::max(square - 2 * deviation * deviation, 0.0) / std::pow(0.7 * deviation, 2));
        sum += weight * input.at(nearest_voxel(at, way, input.size()));
        weights += weight;
    });
    return sum / weights;
}

class EnhancementKernels : public KernelTest {
protected:
    static Index3 size() { return is_simulated() ? Index3{17, 5, 3} : Index3{35, 11, 6}; }
};

TEST_P(EnhancementKernels, NonLocalMeansFollowsItsFormula) {
    const Volume input = noisy_volume({.type = type(), .grid = {.size = size()}}, 12,
                                      [](const Index3& at) { return at[0] < 9 ? 40 : 80; });
    EXPECT_TRUE(close_to(
        run_steps(styled_device(), input, {"nl-means:radius=1x2x1,noise=10"}),
        [&](const Index3& at) { return nl_means_at(input, at, 10); }, 1e-3));
}

TEST_P(EnhancementKernels, TheLocalThresholdComparesWithTheGaussian) {
    const Volume input = noisy_volume({.type = type(), .grid = {.size = size()}}, 12, [](const Index3&) { return 60; });
    const Volume mean = run_steps(styled_device(), input, {"convert:type=float32", "gaussian:sigma=1.5"});
    for (const double sign : {1, -1}) {
        const Volume mask =
            run_steps(styled_device(), input,
                      {std::string("local-threshold:sigma=1.5,offset=3,material=") + (sign > 0 ? "bright" : "dark")});
        EXPECT_TRUE(close_to(
            mask,
            [&](const Index3& at) {
                const double excess = sign * (input.at(at) - mean.at(at)) - 3;
                return std::abs(excess) < 1e-3 ? mask.at(at) : excess > 0 ? 1 : 0;
            },
            0));
    }
}

TEST_P(EnhancementKernels, TheLocalThresholdSeesOnlyTheSample) {
    const auto is_spot = [](const Index3& at) { return at == Index3{6, 2, 1}; };
    const Volume input = make_volume(type(), size(), [&](const Index3& at) {
        return at[0] < 5 ? 1 : is_spot(at) ? 61 : 60;
    });
    const std::string step = "local-threshold:sigma=1.5,offset=0";
    EXPECT_TRUE(close_to(run_steps(styled_device(), input, {"region:shape=box,x=5..", step}), is_spot, 0));
    EXPECT_TRUE(
        close_to(run_steps(styled_device(), input, {"threshold:low=30,as=core", "mask:from=input,with=core", step}),
                 is_spot, 0));
}

TEST_P(EnhancementKernels, FlatteningRemovesARampAndKeepsTheMean) {
    const auto middle = static_cast<double>(size()[0] - 1) / 2;
    const Volume input = noisy_volume({.type = type(), .grid = {.size = size()}}, 1, [&](const Index3& at) {
        return 80 + 20 * (static_cast<double>(at[0]) / middle - 1);
    });
    for (const char* step : {"flatten", "flatten:op=subtract,sigma=8"})
        EXPECT_LT(error_against(run_steps(styled_device(), input, {step}), [](const Index3&) { return 80; }), 1.4)
            << step;
}

TEST_P(EnhancementKernels, VesselnessOfAQuadricIsFrangisFormula) {
    // The Hessian is -2, -4 and -6 along the axes, whatever the smoothing.
    const Volume input = make_volume(type(), {9, 9, 9}, [](const Index3& at) {
        const Vector3 away = centre_of(at) - 4.0;
        return 120 - away.x * away.x - 2 * away.y * away.y - 3 * away.z * away.z;
    });
    const double expected = (1 - std::exp(-2 * 16 / 36.0)) * std::exp(-2 * 4 / 24.0) * (1 - std::exp(-56 / 16.0 / 2));
    EXPECT_NEAR(run_steps(styled_device(), input, {"vesselness:sigmas=0.5+0.25,contrast=4"}).at({4, 4, 4}), expected,
                1e-4);
    EXPECT_EQ(run_steps(styled_device(), input, {"vesselness:sigmas=0.5,polarity=dark"}).at({4, 4, 4}), 0);
}

INSTANTIATE_TEST_SUITE_P(Types, EnhancementKernels, KernelTest::cases(), KernelTest::case_name);

TEST(NonLocalMeans, FollowsTheMeasuredNoiseAndLeavesACleanScanAlone) {
    const Volume balls = random_balls({.size = {48, 48, 48}}, 12, 14);
    for (const double scale : {1e-3, 1.0, 300.0}) {
        const auto truth = [&](const Index3& at) { return scale * (50 + 100 * balls.at(at)); };
        const Volume input = noisy_volume({.type = VoxelType::float32, .grid = balls.header().grid}, 10 * scale, truth);
        EXPECT_NEAR(reports_of(device(), input, {"nl-means"}).front().findings.at("noise").front() / scale, 10, 2);
        EXPECT_LT(error_against(run_steps(device(), input, {"nl-means"}), truth), 4 * scale);
    }
    const Volume clean =
        make_volume(VoxelType::uint8, balls.size(), [&](const Index3& at) { return 50 + 100 * balls.at(at); });
    EXPECT_TRUE(same_voxels(run_steps(device(), clean, {"nl-means"}), clean));
}

class Flattening : public testing::Test {
protected:
    Volume grains_ = random_balls({.size = {96, 96, 48}}, 700, 7);
    Header header_{.type = VoxelType::int16, .grid = grains_.header().grid};

    static double radius_of(const Index3& at) { return glm::length(glm::dvec2(centre_of(at)) - 47.5) / 48; }
    /// Of the grains' mean in the middle to that at the rim, above a zero.
    [[nodiscard]] double cupping_of(const Volume& scan, double zero = 0) const {
        const auto mean_at = [&](double radius) {
            return mean_where(scan,
                              [&](const Index3& at) {
                                  return grains_.at(at) != 0 && std::abs(radius_of(at) - radius) < 0.15;
                              }) -
                   zero;
        };
        return mean_at(0.15) / mean_at(0.8);
    }
};

TEST_F(Flattening, RemovesCuppingWithinTheSampleAndInAirAtAnyZero) {
    for (const double zero : {0, -1000}) {
        const Volume scan = noisy_volume(header_, 20, [&](const Index3& at) {
            return zero + (radius_of(at) > 1 ? 0 : 1500 * grains_.at(at) * (0.75 + 0.25 * std::pow(radius_of(at), 2)));
        });
        ASSERT_LT(cupping_of(scan, zero), 0.85);
        for (const auto& steps : {std::vector<std::string>{"flatten"}, {"region:shape=cylinder", "flatten"}})
            EXPECT_NEAR(cupping_of(run_steps(device(), scan, steps), zero), 1, 0.015) << zero;
    }
}

TEST_F(Flattening, PartsMaterialsThatShadingHadMixed) {
    const Volume scan = noisy_volume(header_, 4, [&](const Index3& at) {
        return (100 + 50 * grains_.at(at)) * (0.6 + 0.8 * static_cast<double>(at[1]) / 95);
    });
    const auto all = [](const Index3&) { return true; };
    EXPECT_NEAR(mean_where(run_steps(device(), scan, {"flatten"}), all) / mean_where(scan, all), 1, 0.003);
    EXPECT_LT(
        error_against(run_steps(device(), scan, {"flatten", "otsu"}), [&](const Index3& at) { return grains_.at(at); }),
        0.02);
    EXPECT_LT(error_against(run_steps(device(), scan, {"local-threshold:offset=0"}),
                            [&](const Index3& at) { return grains_.at(at); }),
              0.2);
}

TEST_F(Flattening, DoesNotTakeWhereAMaterialLiesForShading) {
    for (const double deviation : {0, 8}) {
        const Volume scan = noisy_volume(header_, deviation, [](const Index3& at) {
            return glm::distance(centre_of(at), {30, 40, 24}) < 28 ? 200 : 60;
        });
        for (const char* step : {"flatten", "flatten:op=subtract"})
            EXPECT_LT(error_against(run_steps(device(), scan, {step}), [&](const Index3& at) { return scan.at(at); }),
                      1.5)
                << step;
    }
}

TEST(Vesselness, PrefersTubesOfAnyWidthToPlatesAndBallsAndFindsLinesInASlice) {
    const Volume scan =
        noisy_volume({.type = VoxelType::uint16, .grid = {.size = {110, 50, 50}}}, 10, [](const Index3& at) {
            const Vector3 own = centre_of(at);
            const bool is_bright = is_near_segment(own, {10, 0, 25}, {10, 49, 25}, 1.6) ||
                                   is_near_segment(own, {30, 5, 5}, {30, 45, 45}, 5) || std::abs(own.x - 60) < 2 ||
                                   glm::distance(own, {90, 25, 25}) < 5;
            return is_bright ? 1500 : 1000;
        });
    const Volume found = run_steps(device(), scan, {"vesselness"});
    for (const std::int64_t x : {10, 30}) EXPECT_GT(found.at({x, 25, 25}), 0.7) << x;
    for (const std::int64_t x : {45, 60, 90}) EXPECT_LT(found.at({x, 25, 25}), 0.15) << x;
    const Volume slice = run_steps(device(), scan, {"crop:z=25..26", "invert", "vesselness:polarity=dark"});
    EXPECT_GT(slice.at({10, 25, 0}), 0.7);
    EXPECT_LT(slice.at({90, 25, 0}), 0.2);
}

TEST(Combining, MultipliesAndDividesInFloat) {
    const Volume input = make_volume(VoxelType::uint8, {20, 3, 2}, [](const Index3& at) { return 13 * at[0]; });
    EXPECT_TRUE(close_to(
        run_steps(device(), input, {"combine:with=input,op=multiply"}),
        [&](const Index3& at) { return std::pow(input.at(at), 2); }, 0));
    EXPECT_TRUE(close_to(
        run_steps(device(), input, {"combine:with=input,op=divide"}),
        [](const Index3& at) { return at[0] > 0 ? 1 : 0; }, 1e-6));
}

}  // namespace
}  // namespace voxwright::test
