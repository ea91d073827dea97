#include <cmath>
#include <random>

#include "classify/features/paper_features.hpp"
#include "classify/prediction/stump_votes.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

Features plain_features(const Volume& volume, const Index3& voxel) {
    Features features{};
    features[3] = static_cast<float>(volume.at(voxel));
    for (int axis = 0; axis < 3; ++axis) {
        Index3 before = voxel;
        Index3 after = voxel;
        before[axis] = std::max<std::int64_t>(voxel[axis] - 1, 0);
        after[axis] = std::min(voxel[axis] + 1, volume.size()[axis] - 1);
        const float slope = (static_cast<float>(volume.at(after)) - static_cast<float>(volume.at(before))) / 2;
        features.at(axis) = static_cast<float>(voxel[axis]);
        features.at(4 + axis) = slope;
        const volatile float square = slope * slope;  // rounded by itself, as in the kernel
        features[7] += square;
    }
    return features;
}

double plain_label(const StumpModel& model, const Features& features) {
    double best_score = -1e9;
    double best_label = 0;
    for (const Ensemble& ensemble : model.classes) {
        double score = 0;
        for (const Stump& stump : ensemble.stumps) {
            score += features.at(stump.feature) > stump.threshold ? stump.weight : -stump.weight;
        }
        if (score > best_score) best_label = ensemble.label;
        best_score = std::max(best_score, score);
    }
    return best_label;
}

/// Thresholds are values that occur, so that `>` and `>=` would differ.
StumpModel random_model(const Volume& volume) {
    std::mt19937 random(7);
    StumpModel model{{{.label = 3}, {.label = 200}, {.label = 9}}};
    for (Ensemble& ensemble : model.classes) {
        for (int i = 0; i < 30; ++i) {
            const auto feature = static_cast<int>(random() % feature_names.size());
            const Index3 voxel =
                voxel_at(static_cast<std::int64_t>(random() % voxel_count(volume.size())), volume.size());
            const float threshold = plain_features(volume, voxel).at(feature);
            ensemble.stumps.push_back({feature, std::isnan(threshold) ? 0 : threshold,
                                       std::uniform_real_distribution<double>(-1, 1)(random)});
        }
        ensemble.stumps.push_back(ensemble.stumps.front());
    }
    return model;
}

using Prediction = KernelTest;

TEST_P(Prediction, EqualsThePlainSumOfVotes) {
    for (const Index3& size : awkward_sizes()) {
        Volume input = noise(type(), size);
        if (type() == VoxelType::float32) input.set({size[0] / 2, 0, 0}, std::nan(""));
        const StumpModel model = random_model(input);
        const DeviceVolume labels{{.grid = input.header().grid},
                                  allocate_block(styled_device(), VoxelType::uint8, {.size = size})};
        StumpVotes(model).predict(styled_device(), upload(styled_device(), input).block, labels.block);
        const auto expected = [&](const Index3& voxel) { return plain_label(model, plain_features(input, voxel)); };
        EXPECT_TRUE(same_voxels(download(styled_device(), labels), make_volume(VoxelType::uint8, size, expected)));
    }
}

TEST_P(Prediction, TrainingSeesTheSameFeatures) {
    const Volume input = noise(type(), {35, 5, 3});
    Painted painted;
    for (std::int64_t offset = 0; offset < voxel_count(input.size()); offset += 2) {
        painted.push_back({offset, static_cast<std::uint8_t>(1 + offset % 3)});
    }
    const Samples samples = gather_paper_features(styled_device(), upload(styled_device(), input).block, painted);
    ASSERT_EQ(samples.size(), painted.size());
    const std::vector<PaintedVoxel> voxels = painted.voxels();
    for (std::size_t i = 0; i < samples.size(); ++i) {
        ASSERT_TRUE(std::ranges::equal(samples.of(i), plain_features(input, voxel_at(voxels[i].offset, input.size()))));
        ASSERT_EQ(samples.labels[i], voxels[i].label);
    }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Prediction, KernelTest::cases(), KernelTest::case_name);

}  // namespace
}  // namespace voxwright::test
