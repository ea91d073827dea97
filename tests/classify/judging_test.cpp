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

TEST(Pieces, JoinByCornersWithinOneClassAndNotAroundTheEdge) {
    const Index3 size{4, 3, 2};
    const auto pieces = pieces_of({{3, 1}, {4, 1}, {5, 2}, {offset_of({1, 2, 1}, size), 1}}, size);
    EXPECT_EQ(pieces[1], pieces[3]);
    EXPECT_NE(pieces[0], pieces[1]);
    EXPECT_NE(pieces[2], pieces[1]);
}

TEST(Judging, LeftOutStrokesShowWhatVoxelsOfTheSameStrokeWouldHide) {
    // Class 2 is two bright strokes and a dark one that looks just like class 1, and class 3 a single stroke.
    const Index3 size{30, 40, 3};
    const auto is_bright = [](std::int64_t y) { return y % 20 < 10; };
    const Volume scan =
        make_volume(VoxelType::int16, size, [&](const Index3& at) { return is_bright(at[1]) ? 900 : 0; });
    Painted painted;
    for (const auto& [y, label] : std::vector<std::pair<int, std::uint8_t>>{
             {2, 3}, {4, 2}, {6, 2}, {12, 1}, {14, 1}, {16, 1}, {32, 1}, {34, 2}, {36, 1}}) {
        for (int x = 5; x < 25; ++x) painted.push_back({offset_of({x, y, 1}, size), label});
    }
    Trainer trainer({});
    trainer.add_scan({device(), upload(device(), scan)}, {painted});
    EXPECT_EQ(trainer.cross_validate(5).at(1).right, 60);
    const std::vector<ClassAccuracy> accuracies = trainer.leave_strokes_out();
    ASSERT_EQ(accuracies.size(), 2);
    EXPECT_EQ(accuracies[1].samples, 60);
    EXPECT_LE(accuracies[1].right, 40);
    EXPECT_GE(accuracies[0].right, 40);
}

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
