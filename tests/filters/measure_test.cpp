#include <cmath>
#include <map>
#include <numbers>

#include <gmock/gmock.h>

#include "core/io/csv.hpp"
#include "filters/measure/measure.hpp"
#include "filters/measure/particle_table.hpp"
#include "filters/measure/summary.hpp"
#include "tests/support/particles.hpp"

namespace voxwright::test {

namespace {

using std::numbers::pi;
using testing::DoubleNear;
using testing::Pointwise;

MeasuredParticles measured(Device& on, const Volume& labels, const Volume* values = nullptr) {
    const Slabs intensities(on, upload(on, values != nullptr ? *values : labels));
    return measure_particles({on, upload(on, labels)}, values != nullptr ? &intensities : nullptr);
}

void expect_values(const Particle& particle, std::vector<double> values) {
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (values.empty()) {
        EXPECT_TRUE(std::isnan(particle.mean));
        return;
    }
    const auto [lowest, highest] = std::ranges::minmax(values);
    double mean = 0;
    double variance = 0;
    for (const double value : values) mean += value / static_cast<double>(values.size());
    for (const double value : values) variance += (value - mean) * (value - mean) / static_cast<double>(values.size());
    const double tolerance = 2e-7 * (highest - lowest) + 1e-12 * std::abs(mean);
    EXPECT_NEAR(particle.mean, mean, tolerance);
    EXPECT_NEAR(particle.sd, std::sqrt(variance), tolerance);
    EXPECT_EQ(std::pair(particle.min, particle.max), std::pair(lowest, highest));
}

void expect_geometry(const Particle& particle, const Grid& grid, const std::vector<Index3>& voxels) {
    const auto count = static_cast<double>(voxels.size());
    Vector3 centroid{};
    std::vector<Vector3> corners;
    for (const Index3& voxel : voxels) {
        centroid = centroid + grid.position_of(centre_of(voxel)) * (1 / count);
        for_each_voxel({2, 2, 2}, [&](const Index3& corner) {
            corners.push_back(grid.position_of(centre_of(voxel) - (centre_of(corner) - 0.5)));
        });
    }
    double feret = 0;
    for (const Vector3& a : corners) {
        for (const Vector3& b : corners) feret = std::max(feret, glm::distance(a, b));
    }
    // The variance along the long axis, and the sum of all three.
    double along = 0;
    double total = 0;
    for (const Vector3& step : {grid.steps()[0], grid.steps()[1], grid.steps()[2]}) {
        along += std::pow(dot(step, particle.axes[0]), 2) / 12;
        total += dot(step, step) / 12;
    }
    for (const Index3& voxel : voxels) {
        const Vector3 way = grid.position_of(centre_of(voxel)) - centroid;
        along += std::pow(dot(way, particle.axes[0]), 2) / count;
        total += dot(way, way) / count;
    }
    EXPECT_EQ(particle.voxels, count);
    EXPECT_NEAR(particle.volume, count * 0.5 * 0.7 * 2, 1e-9);
    EXPECT_EQ(particle.touches_border,
              std::ranges::any_of(voxels, [&](const Index3& at) { return is_on_border(at, grid.size); }));
    EXPECT_THAT(as_array(particle.centroid), Pointwise(DoubleNear(1e-9), as_array(centroid)));
    EXPECT_NEAR(particle.feret_max, feret, 1e-9);
    EXPECT_NEAR(particle.radii[0], std::sqrt(5 * along), 1e-6);
    EXPECT_NEAR(dot(particle.radii, particle.radii), 5 * total, 1e-6);
    for (int i = 0; i < 3; ++i) {
        const auto [low, high] = std::ranges::minmax(corners, {}, [&](const Vector3& corner) { return corner[i]; });
        EXPECT_NEAR(particle.box_min[i], low[i], 1e-9);
        EXPECT_NEAR(particle.box_max[i], high[i], 1e-9);
    }
}

class Measure : public KernelTest {};

TEST_P(Measure, EqualsThePlainSumsOnAnObliqueGrid) {
    for (const Index3& size : awkward_sizes()) {
        const Grid grid{.size = size,
                        .spacing = {0.5, 0.7, 2},
                        .origin = {10, -20, 5},
                        .axes = {{0.6, 0.8, 0}, {0, 0, -1}, {-0.8, 0.6, 0}},
                        .physical = true};
        const Volume grain = noise(VoxelType::uint8, size, 3);
        const Volume labels =
            make_volume({.type = VoxelType::uint16, .kind = Kind::labels, .grid = grid}, [&](const Index3& at) {
                return grain.at(at) < 60 ? 0 : 7 * (1 + at[0] / 7 + 20 * (at[1] / 4) + 400 * (at[2] / 4));
            });
        Volume values = noise(type(), size);
        if (type() == VoxelType::float32) values.set({0, 0, size[2] / 2}, NAN);
        std::map<double, std::vector<Index3>> voxels;
        for_each_voxel(size, [&](const Index3& at) { voxels[labels.at(at)].push_back(at); });
        voxels.erase(0);

        const MeasuredParticles table = measured(styled_device(), labels, &values);
        ASSERT_EQ(table.particles.size(), voxels.size());
        auto row = table.particles.begin();
        for (const auto& [label, own] : voxels) {
            ASSERT_EQ(row->label, label);
            std::vector<double> own_values;
            for (const Index3& at : own) own_values.push_back(values.at(at));
            expect_values(*row, own_values);
            expect_geometry(*row++, grid, own);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Measure, KernelTest::cases(), KernelTest::case_name);

/// By Thomsen's formula, which is right to about 1%, or exactly for a sphere.
double area_of(const Vector3& radii) {
    constexpr double p = 1.6075;
    const auto [a, b, c] = radii;
    return 4 * pi * std::pow((std::pow(a * b, p) + std::pow(a * c, p) + std::pow(b * c, p)) / 3, 1 / p);
}

TEST(MeasureSteps, SpheresAndEllipsoidsAgreeWithTheirFormulas) {
    for (const double thickness : {1.0, 2.5}) {
        const Grid grid{.size = {67, 67, std::llround(67 / thickness)}, .spacing = {1, 1, thickness}, .physical = true};
        for (const Vector3& radii : {Vector3{10, 10, 10}, {25, 25, 25}, {30, 18, 10}, {20, 10, 10}, {24, 24, 12}}) {
            for (const double angle : {0.0, 0.5, pi / 2}) {
                SCOPED_TRACE(fmt::format("{} {} {} at {}, {}", radii[0], radii[1], radii[2], angle, thickness));
                const MeasuredParticles table = measured(device(), mask_of(grid, {{{33.3, 32.6, 32.2}, radii, angle}}));
                ASSERT_EQ(table.particles.size(), 1);
                const Particle& particle = table.particles.front();
                EXPECT_NEAR(particle.volume / (4 * pi / 3 * radii[0] * radii[1] * radii[2]), 1, 0.02);
                EXPECT_NEAR(particle.surface_area / area_of(radii), 1, 0.03);
                for (int i = 0; i < 3; ++i) EXPECT_NEAR(particle.radii[i] / radii[i], 1, 0.03);
                if (radii[0] == radii[2]) {
                    EXPECT_NEAR(particle.sphericity, 1, 0.03);
                }
            }
        }
    }
}

TEST(MeasureSteps, CubesAreCountedExactly) {
    // They fill 5%, 10% and 15% of 100³; and the smallest are 110,592.
    for (const auto& [side, cube, pitch, count] :
         {std::array<std::int64_t, 4>{100, 10, 14, 50}, {100, 10, 14, 100}, {100, 10, 14, 150}, {144, 2, 3, 110592}}) {
        const std::int64_t across = side / pitch;
        const std::array<std::int64_t, 3> own{cube, pitch, count};
        const Volume mask =
            make_volume({.kind = Kind::mask, .grid = {.size = {side, side, side}}}, [&](const Index3& at) {
                const Index3 cell{at[0] / own[1], at[1] / own[1], at[2] / own[1]};
                return std::ranges::max(cell) < across && offset_of(cell, {across, across, across}) < own[2] &&
                       std::max({at[0] % own[1], at[1] % own[1], at[2] % own[1]}) < own[0];
            });
        const MeasuredParticles table = measured(device(), mask);
        EXPECT_EQ(std::ranges::count(table.particles, cube * cube * cube, &Particle::volume), count);
        ASSERT_EQ(std::ssize(table.particles), count);
        for (std::int64_t row = 0; row < count; ++row) {
            const Vector3 first = centre_of(voxel_at(row, {across, across, across})) * static_cast<double>(pitch);
            ASSERT_EQ(table.particles[row].centroid, first + static_cast<double>(cube - 1) / 2) << "row " << row;
        }
        EXPECT_DOUBLE_EQ(table.fraction.value,
                         static_cast<double>(cube * cube * cube * count) / static_cast<double>(side * side * side));
    }
    const Volume path = spiral(41);
    const MeasuredParticles table = measured(device(), path);
    ASSERT_EQ(table.particles.size(), 1);
    EXPECT_EQ(table.particles.front().voxels, std::ranges::count(path.bytes(), std::byte{1}));
}

TEST(MeasureSteps, TheFractionIsOfTheRegionBeforeAnyDropping) {
    const Volume mask = make_volume({.kind = Kind::mask, .grid = {.size = {40, 10, 10}}},
                                    [](const Index3& at) { return at[0] % 10 <= at[0] / 10; });
    const MeasuredParticles table = measured(
        device(),
        run_steps(device(), mask, {"region:shape=box,x=..20", "keep:largest=1", "keep", "spacing:size=2mm", "split"}));
    EXPECT_EQ(table.particles.size(), 1);
    EXPECT_DOUBLE_EQ(table.fraction.value, 3.0 / 20);
}

TEST(Summary, TakesPercentilesByNumberAndByVolume) {
    std::vector<Particle> particles;
    for (const std::uint32_t side : {5, 1, 9, 3, 7, 2, 10, 4, 8, 6})
        particles.push_back({.voxels = 1.0 * side * side * side, .volume = pi / 6 * side * side * side});
    Table table = table_of(particles);
    table.fraction.emplace();
    const Summary summary = summarise(table, TableUnit::of(true, "um")).value_or(Summary{});
    EXPECT_THAT(as_array(summary.by_number), Pointwise(DoubleNear(1e-6), as_array({1000, 5000, 9000})));
    EXPECT_THAT(as_array(summary.by_volume), Pointwise(DoubleNear(1e-6), as_array({6000, 9000, 10000})));
}

TEST(Csv, NamesStayText) {
    EXPECT_EQ(csv_text("a \"b\", c\n"), "\"a \"\"b\"\", c\n\"");
    for (const std::string name : {"=1+1", " @x", "-a", "+b", "007", "2024-01-02", "1e5"})
        EXPECT_EQ(csv_text(name), "\"'" + name + '"');
    EXPECT_EQ(csv_text("007.nrrd"), "\"007.nrrd\"");
}

}  // namespace

}  // namespace voxwright::test
