#include <cmath>
#include <random>

#include <gmock/gmock.h>

#include "classify/features/feature_set.hpp"
#include "classify/geodesic/step_costs.hpp"
#include "classify/geodesic/stroke_distances.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

namespace {

using testing::ElementsAre;

TEST(CellGrid, KeepsSmallScansWholeAndMakesTheCellsOfLargeOnesNearlyCubes) {
    const auto factor = [](const Index3& size, const Vector3& spacing) {
        return CellGrid::over({.size = size, .spacing = spacing}, CellGrid::most_cells).factor;
    };
    EXPECT_THAT(factor({128, 128, 128}, {1, 1, 1}), ElementsAre(1, 1, 1));
    EXPECT_THAT(factor({512, 512, 512}, {1, 1, 1}), ElementsAre(4, 4, 4));
    EXPECT_THAT(factor({512, 512, 30}, {0.7, 0.7, 5}), ElementsAre(2, 2, 1));
    EXPECT_THAT(factor({4096, 2048, 1}, {1, 1, 0.001}), ElementsAre(2, 2, 1));
    EXPECT_THAT(factor({1, 1024, 1024}, {1, 1, 1}), ElementsAre(1, 3, 3));
}

TEST(CellGrid, TheThicknessOfASingleSliceChangesNeitherItNorTheScalesOfFeatures) {
    for (const double thickness : {0.001, 1.0}) {
        const Grid grid{.size = {90, 80, 1}, .spacing = {0.001, 0.001, thickness}};
        EXPECT_EQ(CellGrid::over(grid, CellGrid::most_cells).cube()[0], 10);
        EXPECT_NEAR(FeatureSet::for_grid(grid).scales[2], 0.003, 1e-12);
    }
}

using Geodesic = KernelTest;

Index3 size_for_test() {
    return is_simulated() ? Index3{21, 5, 4} : Index3{45, 23, 14};
}

TEST_P(Geodesic, CellsHoldTheMeanOfTheirVoxelsThatHaveData) {
    Device& on = styled_device();
    const Index3 size = size_for_test();
    const Volume scan = noise(type(), size);
    const Volume flags = random_mask(VoxelType::uint8, size, 0.2);
    const CellGrid cells = CellGrid::over(scan.header().grid, voxel_count(size) / 9);
    const Block means = cell_means({on, upload(on, scan)}, Slabs(on, upload(on, flags)), cells);
    const Volume found = download(on, {{.type = means.type, .grid = {.size = cells.size}}, means});
    std::vector<std::array<double, 2>> sums(voxel_count(cells.size));
    for_each_voxel(size, [&](const Index3& at) {
        auto& own = sums[offset_of(cells.cell_of(at), cells.size)];
        if (flags.at(at) != 0) own = {own[0] + scan.at(at), own[1] + 1};
    });
    for_each_voxel(cells.size, [&](const Index3& cell) {
        const auto [sum, count] = sums[offset_of(cell, cells.size)];
        ASSERT_THAT(found.at(cell), testing::NanSensitiveDoubleNear(sum / count, 1e-6 * noise_amplitude(type())));
    });
}

INSTANTIATE_TEST_SUITE_P(Kernels, Geodesic, KernelTest::cases(), KernelTest::case_name);

class GeodesicKernels : public testing::TestWithParam<KernelStyle> {
protected:
    Device& on_ = device(GetParam());
    Index3 size_ = size_for_test();
    const std::vector<std::uint8_t> labels_{2, 7};

    [[nodiscard]] Painted scattered_strokes() const {
        std::mt19937 random(3);
        Painted painted;
        // Some runs go on in the next row.
        for (std::int64_t offset = 5; offset + 9 < voxel_count(size_); offset += 9 + random() % 100)
            painted.add_run(offset, 1 + narrow(random() % 8), labels_[random() % 2]);
        return painted;
    }

    [[nodiscard]] std::array<std::vector<std::uint16_t>, 3> costs_of(const Volume& scan, const CellGrid& cells,
                                                                     const Painted& painted,
                                                                     std::span<const Slabs> further = {}) const {
        std::vector<Index3> places;
        for (const PaintedVoxel voxel : painted) places.push_back(cells.cell_of(voxel_at(voxel.offset, size_)));
        const StepCosts costs = step_costs({on_, upload(on_, scan)}, further, cells, places);
        const auto along = [&](int axis) { return on_.download<std::uint16_t>(costs.at(axis), cells.padded_count()); };
        return {along(0), along(1), along(2)};
    }
};

std::vector<int> plain_distances(const std::array<std::vector<std::uint16_t>, 3>& costs, const CellGrid& cells,
                                 const std::vector<Index3>& seeds) {
    std::vector<int> distances(cells.padded_count(), highest_cost);
    for (const Index3& seed : seeds) distances[cells.offset_of(seed)] = 0;
    std::vector<Index3> order;
    for_each_voxel(cells.size, [&](const Index3& cell) { order.push_back(cell); });
    for (int pass = 0; pass < 24; ++pass, std::ranges::reverse(order)) {
        const int axis = pass / 2 % 3;
        for (const Index3& cell : order) {
            Index3 from = cell;
            from[axis] += pass % 2 == 0 ? -1 : 1;
            if (from[axis] < 0 || from[axis] == cells.size[axis]) continue;
            const std::int64_t own = cells.offset_of(cell);
            const std::int64_t other = cells.offset_of(from);
            distances[own] = std::min(distances[own], distances[other] + costs.at(axis)[std::min(own, other)]);
        }
    }
    return distances;
}

TEST_P(GeodesicKernels, AStepCostsItsLengthAndTheChangeInUnitsOfThatAtTheStrokes) {
    // The slope along x doubles at x = 10.
    const Volume scan = make_volume(
        VoxelType::int16, size_, [](const Index3& at) { return 50 * (at[0] + std::max<std::int64_t>(at[0] - 10, 0)); });
    const CellGrid cells = CellGrid::over(scan.header().grid, CellGrid::most_cells);
    const Painted painted{{offset_of({5, 2, 2}, size_), 1}};
    // Two of the stroke's six neighbours differ, so the slope there is three usual changes.
    auto costs = costs_of(scan, cells, painted);
    EXPECT_EQ(costs[0][cells.offset_of({4, 1, 0})], 2 + 3 * 32);
    EXPECT_EQ(costs[0][cells.offset_of({15, 3, 3})], 2 + 6 * 32);
    EXPECT_EQ(costs[1][cells.offset_of({15, 3, 3})], 2);
    EXPECT_EQ(costs[2][cells.offset_of({15, 3, 2})], 2);

    // A volume without data has half a say, and is neither a barrier nor a short cut.
    const Volume empty = make_volume(VoxelType::float32, size_, [](const Index3&) { return std::nan(""); });
    costs = costs_of(scan, cells, painted, std::vector{Slabs(on_, upload(on_, empty))});
    EXPECT_EQ(costs[0][cells.offset_of({15, 3, 3})], 2 + 3 * 32 + 16);
    EXPECT_EQ(costs[1][cells.offset_of({15, 3, 3})], 2 + 16);
}

TEST_P(GeodesicKernels, DistancesAndTheirErrorEqualThoseOfPlainSweeps) {
    const Volume scan = noise(VoxelType::int16, size_);
    const Painted painted = scattered_strokes();
    for (const std::int64_t most : {CellGrid::most_cells, voxel_count(size_) / 5}) {
        const StrokeDistances found = StrokeDistances::of({on_, upload(on_, scan)}, {}, painted, labels_, most);
        const CellGrid& cells = found.cells;
        const auto costs = costs_of(scan, cells, painted);
        const auto cell_of = [&](const PaintedVoxel& voxel) { return cells.cell_of(voxel_at(voxel.offset, size_)); };
        const auto without_fold = [&](int fold, std::uint8_t label) {
            std::vector<Index3> seeds;
            for (const PaintedVoxel voxel : painted) {
                if (voxel.label == label && cells.fold_of(cell_of(voxel)) != fold) seeds.push_back(cell_of(voxel));
            }
            return plain_distances(costs, cells, seeds);
        };
        double error = 0;
        for (int i = 0; i < 2; ++i) {
            const std::vector<int> plain = without_fold(-1, labels_[i]);
            for_each_voxel(cells.size, [&](const Index3& cell) {
                ASSERT_EQ(found.logarithms[i * cells.padded_count() + cells.offset_of(cell)],
                          std::lround(40 * std::log1p(plain[cells.offset_of(cell)] / 64.0)));
            });
            std::vector<bool> are_wrong;
            for (int fold = 0; fold < CellGrid::folds; ++fold) {
                const std::vector<int> own = without_fold(fold, labels_[i]);
                const std::vector<int> other = without_fold(fold, labels_[1 - i]);
                for (const PaintedVoxel voxel : painted) {
                    const std::int64_t at = cells.offset_of(cell_of(voxel));
                    if (voxel.label == labels_[i] && cells.fold_of(cell_of(voxel)) == fold &&
                        std::max(own[at], other[at]) < highest_cost)
                        are_wrong.push_back(own[at] > other[at]);
                }
            }
            error += static_cast<double>(std::ranges::count(are_wrong, true)) / static_cast<double>(are_wrong.size());
        }
        EXPECT_NEAR(found.left_out_error, error / 2, 1e-12);
    }
}

TEST_P(GeodesicKernels, ThePenaltyIsInterpolatedBetweenTheCellsInAnyBox) {
    const Volume scan = noise(VoxelType::int16, size_);
    for (const std::int64_t most : {CellGrid::most_cells, voxel_count(size_) / 11}) {
        const auto found = StrokeDistances::of({on_, upload(on_, scan)}, {}, scattered_strokes(), labels_, most);
        const CellGrid& cells = found.cells;
        for (const Box& box : {Box{.size = size_}, Box{{3, 2, size_[2] - 2}, {17, 2, 1}}}) {
            const Index3 stacked{box.size[0], box.size[1], 2 * box.size[2]};
            const DeviceVolume scores =
                upload(on_, make_volume(VoxelType::float32, stacked, [](const Index3&) { return 1; }));
            found.subtract_from(on_, scores.block.buffer, box, 0.5F);
            const auto expected = [&](const Index3& at) {
                const Vector3 voxel = centre_of({at[0], at[1], at[2] % box.size[2]}) + centre_of(box.origin);
                const Vector3 place = (voxel + 0.5) / centre_of(cells.factor) - 0.5;
                const Vector3 low = glm::floor(place);
                double sum = 0;
                for_each_voxel({2, 2, 2}, [&](const Index3& corner) {
                    const Index3 cell =
                        nearest_voxel({std::lround(low.x), std::lround(low.y), std::lround(low.z)}, corner, cells.size);
                    const Vector3 share = 1.0 - glm::abs(low + centre_of(corner) - place);
                    sum += share.x * share.y * share.z *
                           found.logarithms[at[2] / box.size[2] * cells.padded_count() + cells.offset_of(cell)];
                });
                return 1 - 0.5 * sum / 40;
            };
            EXPECT_TRUE(close_to(download(on_, scores), expected, 1e-4));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Styles, GeodesicKernels, testing::Values(KernelStyle::cpu, KernelStyle::gpu));

}  // namespace

}  // namespace voxwright::test
