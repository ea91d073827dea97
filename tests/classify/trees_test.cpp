#include <cmath>
#include <numeric>
#include <random>

#include <gmock/gmock.h>

#include "classify/prediction/tree_scores.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

namespace {

/// Tilted, flipped, and unequally spaced.
Grid oblique(const Index3& size) {
    return {.size = size,
            .spacing = {0.8, 1, 1.5},
            .origin = {3, -2, 1},
            .axes = {{0.6, 0.8, 0}, {0, 0, 1}, {-0.8, 0.6, 0}},
            .physical = true};
}

const FeatureSet example_features{
    .scales = {0.4, 0.5, 0.7, 1}, .physical = true, .has_position = true, .anchors = {{{{1, 2, 3}, {-4, 9, 5}}}}};

Samples all_features(Device& on, const Volume& input, float gain = 1) {
    Painted everywhere;
    for (std::int64_t offset = 0; offset < voxel_count(input.size()); ++offset) everywhere.push_back({offset, 1});
    return FeatureMaker(example_features, input.header().grid).gather(on, upload(on, input).block, gain, everywhere);
}

TEST(TreeFeatureKernels, AreTheDerivativesOfAQuadraticInPatientAxes) {
    const Grid grid = oblique({19, 13, 11});
    const Index3 middle{9, 6, 5};
    const Vector3 centre = grid.position_of(centre_of(middle));
    // The Hessian's eigenvalues are -2, 1 and 5.
    const Volume input = make_volume({.type = VoxelType::float32, .grid = grid}, [&](const Index3& at) {
        const auto [l, p, s] = grid.position_of(centre_of(at)) - centre;
        return 7 + 2 * l - 3 * p + 6 * s + 1.5 * l * l + 2 * l * s + 1.5 * s * s - p * p;
    });
    for (const KernelStyle style : {KernelStyle::cpu, KernelStyle::gpu}) {
        const Samples samples = all_features(device(style), input, 2);
        const auto own = samples.of(offset_of(middle, grid.size));
        using testing::FloatNear;
        EXPECT_EQ(own[0], 14);
        EXPECT_NEAR(own[28], 2 * (7 + 4 / 2.0), 0.05);
        for (int scale = 0; scale < 4; ++scale) {
            const auto derivatives = own.subspan(2 + 9 * scale, 8);
            EXPECT_THAT(std::vector(derivatives.begin(), derivatives.end()),
                        testing::Pointwise(FloatNear(0.01F), std::vector<float>{4, -6, 12, 14, 8, -4, 2, 10}));
        }
        EXPECT_EQ(own[37], own[1] - own[19]);
        EXPECT_EQ(own[38], own[1] - own[28]);
        EXPECT_EQ(own[39], own[10] - own[28]);
        for (int i = 0; i < 3; ++i) EXPECT_NEAR(own[49 + i], centre[i], 1e-5);
        EXPECT_NEAR(own[52],
                    std::min(glm::distance(centre, Vector3{1, 2, 3}), glm::distance(centre, Vector3{-4, 9, 5})), 1e-5);
    }
}

TEST(TreeFeatureKernels, TellTheStrengthAndTheDirectionOfATextureInPatientAxes) {
    const Grid grid = oblique({19, 9, 7});
    const Volume input = make_volume({.type = VoxelType::float32, .grid = grid}, [&](const Index3& at) {
        return glm::dot(grid.position_of(centre_of(at)), Vector3{2, -3, 6});
    });
    for (const KernelStyle style : {KernelStyle::cpu, KernelStyle::gpu}) {
        const Samples samples = all_features(device(style), input, 2);
        const auto own = samples.of(offset_of({15, 4, 3}, grid.size)).subspan(FeatureSet::first_of_texture, 9);
        std::vector<float> expected{14 * 49, 4, 9, 36, -6, 12, -18, 0, 49};
        for (float& value : expected) value /= 49;
        EXPECT_THAT(std::vector(own.begin(), own.end()), testing::Pointwise(testing::FloatNear(1e-3F), expected));
    }
}

using Texture = KernelTest;

TEST_P(Texture, IsTheSameAtSingleVoxelsAndInAnyBox) {
    Device& on = styled_device();
    const Index3 size = is_simulated() ? Index3{19, 3, 3} : Index3{37, 13, 11};
    const Block input = upload(on, noise(type(), size)).block;
    const StructureTensor tensor(is_simulated() ? 0.5 : 1.5, oblique(size));
    const auto gain = static_cast<float>(1 / noise_amplitude(type()));
    for (const Box& box : {Box{.size = size}, Box{{size[0] / 2, size[1] / 2, size[2] / 2}, {3, 1, 2}}}) {
        std::vector<std::array<std::int32_t, 4>> places;
        for_each_voxel(box.size, [&](const Index3& at) {
            places.push_back(as_int4({box.origin[0] + at[0], box.origin[1] + at[1], box.origin[2] + at[2]}));
        });
        const std::int64_t count = std::ssize(places);
        const auto single = on.download<float>(tensor.at_places(on, input, gain, on.upload(places), count), 6 * count);
        const Index3 stacked{box.size[0], box.size[1], 6 * box.size[2]};
        const DeviceVolume all{{.type = VoxelType::float32, .grid = {.size = stacked}},
                               allocate_block(on, VoxelType::float32, {.size = stacked})};
        tensor.fill(on, input, gain, box, all.block.buffer, 0);
        const auto expected = [&](const Index3& at) {
            return single.at(6 * offset_of({at[0], at[1], at[2] % box.size[2]}, box.size) + at[2] / box.size[2]);
        };
        EXPECT_TRUE(close_to(download(on, all), expected, 1e-5));
        EXPECT_GT(single.front(), 1e-3);
    }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Texture, KernelTest::cases(), KernelTest::case_name);

/// Thresholds are values that occur, so that `>` and `>=` would differ. Texture is rounded otherwise in training, so
/// its thresholds lie in the widest gap between the middle values.
float threshold_for(const Samples& samples, std::size_t feature, std::size_t sample) {
    if (feature < FeatureSet::first_of_texture || feature >= FeatureSet::first_of_position)
        return samples.of(sample)[feature];
    std::vector<float> values;
    for (std::size_t i = 0; i < samples.size(); ++i) values.push_back(samples.of(i)[feature]);
    std::ranges::sort(values);
    std::pair<float, float> widest{1e-4F, 2 * values.back() + 1};
    for (std::size_t i = values.size() / 4 + 1; i < 3 * values.size() / 4; ++i)
        widest = std::max(widest, {values[i] - values[i - 1], std::midpoint(values[i - 1], values[i])});
    return widest.second;
}

TreeModel random_trees(const Samples& samples, std::size_t usable_features) {
    std::mt19937 random(7);
    TreeModel model{example_features, {{3}, {200}, {9}}, std::abs(samples.of(0)[0]) / 4 + 1};
    for (TreeEnsemble& ensemble : model.classes) {
        for (Tree& tree : ensemble.trees = std::vector<Tree>(5)) {
            for (int i = 0; i < 7; ++i) {
                const std::size_t feature = random() % usable_features;
                tree.splits.push_back(
                    {static_cast<int>(feature), threshold_for(samples, feature, random() % samples.size())});
            }
            for (int i = 0; i < 8; ++i) tree.leaves.push_back(std::uniform_real_distribution<float>(-1, 1)(random));
        }
    }
    return model;
}

Volume plain_scores(const TreeModel& model, const TreeEnsemble& ensemble, const Samples& samples, const Grid& grid) {
    const auto features_at = [&](const Index3& at) { return samples.of(offset_of(at, grid.size)); };
    Volume scores =
        make_volume(VoxelType::float32, grid.size, [&](const Index3& at) { return ensemble.score(features_at(at)); });
    for (int pass = 0; pass < 12; ++pass) {
        scores = make_volume(scores.header(), [&](const Index3& at) {
            double sum = scores.at(at);
            double total = 1;
            for (const int way : {-1, 1}) {
                Index3 step{};
                step.at(pass % 3) = way;
                const Index3 to = nearest_voxel(at, step, grid.size);
                const double edge = (double{features_at(to)[1]} - features_at(at)[1]) / model.edge_contrast;
                const double weight =
                    std::pow(model.features.scales[0] / grid.spacing[pass % 3], 2) / (1 + edge * edge);
                sum += weight * scores.at(to);
                total += weight;
            }
            return sum / total;
        });
    }
    return scores;
}

using TreePrediction = KernelTest;

TEST_P(TreePrediction, EqualsThePlainWalkAndBlendingWholeOrInTiles) {
    for (const Index3& size : small_sizes()) {
        const Volume grain = noise(type(), size);
        const Volume input =
            make_volume({.type = type(), .grid = oblique(size)}, [&](const Index3& at) { return grain.at(at); });
        const Samples samples = all_features(styled_device(), input);
        // The smaller model leaves out the second derivatives of one scale, and two scales altogether.
        using Case = std::pair<std::size_t, Index3>;
        std::vector<Case> cases{{samples.features, size}, {15, {size[0], size[1], 2}}};
        if (!is_simulated() || size[1] == 3)
            cases.emplace_back(samples.features, Index3{size[0], (size[1] + 1) / 2, 5});
        for (const auto& [usable, tile] : cases) {
            const TreeModel model = random_trees(samples, usable);
            const DeviceVolume labels{{.grid = input.header().grid},
                                      allocate_block(styled_device(), VoxelType::uint8, {.size = size})};
            TreeScores(model, input.header().grid)
                .predict(styled_device(), upload(styled_device(), input).block, 1, labels.block, {}, tile);
            const Volume found = download(styled_device(), labels);
            std::map<double, Volume> scores;
            for (const TreeEnsemble& ensemble : model.classes)
                scores.emplace(ensemble.label, plain_scores(model, ensemble, samples, input.header().grid));
            for_each_voxel(size, [&](const Index3& at) {
                for (const auto& [label, own] : scores) ASSERT_GE(scores.at(found.at(at)).at(at), own.at(at) - 1e-5);
            });
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Kernels, TreePrediction, KernelTest::cases(), KernelTest::case_name);

}  // namespace

}  // namespace voxwright::test
