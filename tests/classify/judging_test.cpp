#include <cmath>

#include <gmock/gmock.h>

#include "classify/prediction/prediction.hpp"
#include "classify/prediction/uncertainty.hpp"
#include "classify/training/importance.hpp"
#include "classify/training/training.hpp"
#include "core/pipeline/runner.hpp"
#include "filters/painting/painted_voxels.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

namespace {

/// It looks at position, value and a gradient.
Model model_by_position(float boundary) {
    constexpr int x = FeatureSet::first_of_position;
    const Tree first{{{x, boundary}, {x + 1, 3.5}, {x + 1, 3.5}}, {1, 1, -1, -1}};
    const Tree second{{{x, boundary}, {0, 100}, {11, 0}}, {-1, 0.9F, 1, -0.95F}};
    return {TreeModel{{.scales = {0.4, 0.5, 0.6, 0.7}, .has_position = true}, {{1, {first}}, {2, {second}}}, 5000}};
}

class PartsKernels : public testing::TestWithParam<KernelStyle> {};

TEST_P(PartsKernels, ASliceAloneEqualsThatOfTheWhole) {
    Device& on = device(GetParam());
    const Index3 size = is_simulated() ? Index3{19, 4, 3} : Index3{37, 25, 21};
    const DeviceVolume scan = upload(on, noise(VoxelType::int16, size));
    Model model = model_by_position(9.5);
    model.strokes = {size, {{offset_of({size[0] / 2, size[1] / 2, size[2] / 2}, size), 7}}};
    model.strokes.checksum = checksum_at({on, scan}, model.strokes.painted);
    const Volume whole = download(on, run_step(on, plan_prediction(model, scan.header), scan).volume);
    for (int axis = 0; axis < 3; ++axis) {
        Box box{.size = size};
        box.origin[axis] = size[axis] / 2;
        box.size[axis] = 1;
        DeviceVolume part = predict_box(on, model, scan, box);
        part.header.grid.size = box.size;
        EXPECT_TRUE(close_to(
            download(on, part),
            [&](Index3 voxel) {
                voxel[axis] = box.origin[axis];
                return whole.at(voxel);
            },
            0))
            << axis;
    }
}

TEST_P(PartsKernels, UncertaintyFollowsTheMarginOfTheBestClassAndFindsItsSlices) {
    Device& on = device(GetParam());
    const Index3 size{19, 7, 5};
    // The last two stumps cancel between 50 and 500, where the classes therefore tie.
    const Model model{StumpModel{{{1, {{3, 50, -30}}}, {2, {{3, 50, -30}, {3, 50, 8}, {3, 500, 8}}}}}};
    const Volume scan = make_volume(VoxelType::int16, size, [](const Index3& at) {
        return (at[0] == 17 ? 1 : 0) + (at[1] == 2 ? 1 : 0) + (at[2] == 4 ? 1 : 0) >= 2 ? 100 : 0;
    });
    const DeviceVolume uncertainty = uncertainty_of(on, model, upload(on, scan));
    EXPECT_TRUE(close_to(
        download(on, uncertainty), [&](const Index3& at) { return scan.at(at) > 0 ? 255 : 0; }, 0));
    EXPECT_THAT(most_uncertain_slices(on, uncertainty.block), testing::ElementsAre(17, 2, 4));
}

INSTANTIATE_TEST_SUITE_P(Styles, PartsKernels, testing::Values(KernelStyle::cpu, KernelStyle::gpu));

TEST(Judging, ImportanceIsEachFeaturesShareOfTheVariance) {
    const Tree tree{{{0, 0.5}, {FeatureSet::first_of_position, 0.5}, {FeatureSet::first_of_position, 0.5}},
                    {-3, -1, 1, 3}};
    const TreeModel model{{.has_position = true}, {{1, {tree}}}};
    Samples samples;
    for (int i = 0; i < 4; ++i) {
        std::vector<float> features(model.features.count());
        features[0] = i < 2 ? 0 : 1;
        features[FeatureSet::first_of_position] = static_cast<float>(i % 2);
        samples.add(features, 1);
    }
    const auto ranked = importances(model, samples);
    ASSERT_EQ(ranked.size(), 2);
    EXPECT_EQ(ranked[0].feature, "Value");
    EXPECT_DOUBLE_EQ(ranked[0].share, 0.8);
    EXPECT_EQ(ranked[1].feature, "Position");
}

}  // namespace

}  // namespace voxwright::test
