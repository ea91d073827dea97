#include <cmath>
#include <random>

#include <gmock/gmock.h>

#include "classify/features/paper_features.hpp"
#include "classify/model/model_file.hpp"
#include "classify/training/adaboost.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

namespace {

Samples samples_of(const std::vector<std::pair<Features, std::uint8_t>>& listed) {
    Samples samples;
    for (const auto& [features, label] : listed) samples.add(features, label);
    return samples;
}

Samples overlapping_classes() {
    std::mt19937 random(3);
    std::vector<std::pair<Features, std::uint8_t>> listed(120);
    for (auto& [features, label] : listed) {
        label = static_cast<std::uint8_t>(1 + random() % 3);
        for (float& feature : features) feature = static_cast<float>(random() % 30 + label * (random() % 8));
    }
    return samples_of(listed);
}

/// The weight of the other classes and of the own, below a threshold and above it.
using Sides = std::array<std::array<double, 2>, 2>;

double impurity_of(const Sides& sides) {
    double sum = 0;
    for (const auto& [others, own] : sides) sum += others + own > 0 ? others * own / (others + own) : 0;
    return sum;
}

void expect_textbook_stumps(const Samples& samples, const Ensemble& ensemble) {
    std::vector<double> weights(samples.size(), 1);
    const auto is_own = [&](std::size_t i) { return samples.labels[i] == ensemble.label; };
    const auto sides_of = [&](int feature, float threshold) {
        Sides sides{};
        for (std::size_t i = 0; i < samples.size(); ++i)
            sides.at(samples.of(i)[feature] > threshold ? 1 : 0).at(is_own(i) ? 1 : 0) += weights[i];
        return sides;
    };
    for (const Stump& stump : ensemble.stumps) {
        Sides purest = sides_of(0, -1);
        for (int test = 0; test < 8 * 60; ++test) {
            const int threshold = test / 8;
            const Sides sides = sides_of(test % 8, static_cast<float>(threshold));
            if (impurity_of(sides) < impurity_of(purest)) purest = sides;
        }
        // Each side votes for what it holds most of.
        const double wrong = std::ranges::min(purest[0]) + std::ranges::min(purest[1]);
        const double right = std::ranges::max(purest[0]) + std::ranges::max(purest[1]);
        const Sides own = sides_of(stump.feature, stump.threshold);
        ASSERT_NEAR(stump.weight > 0 ? own[0][1] + own[1][0] : own[0][0] + own[1][1], wrong, 1e-8);
        ASSERT_NEAR(std::abs(stump.weight), 0.5 * std::log(right / wrong), 1e-7);
        for (std::size_t i = 0; i < samples.size(); ++i) {
            weights[i] *=
                std::exp((samples.of(i)[stump.feature] > stump.threshold) == is_own(i) ? -stump.weight : stump.weight);
        }
    }
}

TEST(AdaBoost, EachRoundTakesThePurestStumpWithTheTextbookWeight) {
    const StumpModel model = boost_stumps(overlapping_classes(), 30);
    ASSERT_EQ(model.classes.size(), 3);
    for (const Ensemble& ensemble : model.classes) {
        ASSERT_EQ(ensemble.stumps.size(), 30);
        expect_textbook_stumps(overlapping_classes(), ensemble);
    }
}

TEST(AdaBoost, WhereValueAndPositionBothSeparateItTakesTheValue) {
    const Samples samples =
        samples_of({{{0, 0, 0, 10}, 1}, {{1, 0, 0, 40}, 1}, {{90, 0, 0, 60}, 2}, {{91, 0, 0, 99}, 2}});
    const Ensemble second = boost_stumps(samples, 30).classes.at(1);
    ASSERT_EQ(second.stumps.size(), 1);
    EXPECT_EQ(feature_names.at(second.stumps[0].feature), "value");
    EXPECT_EQ(second.stumps[0].threshold, 50);
}

TEST(AdaBoost, NanInfinityAndIdenticalSamplesGiveAModelThatCanBeStored) {
    const float endless = std::numeric_limits<float>::infinity();
    for (const auto& [first, second] : {std::pair(std::nanf(""), 1.0F), {-endless, endless}, {2.0F, 2.0F}}) {
        const Model model{boost_stumps(samples_of({{{0, 0, 0, first}, 1}, {{0, 0, 0, second}, 2}}), 30)};
        EXPECT_EQ(model_from_text(model_to_text(model), "model"), model);
    }
}

TEST(AdaBoost, OneClassIsNotEnough) {
    EXPECT_THAT(error_of([] {
                    boost_stumps(samples_of({{{}, 4}, {{1}, 4}}), 30);
                }),
                testing::HasSubstr("only one class"));
}

TEST(Samples, OnlyALargeClassIsThinned) {
    Painted painted;
    for (std::int64_t offset = 0; offset < 52500; ++offset)
        painted.push_back({offset, offset < 9 ? std::uint8_t{2} : std::uint8_t{1}});
    const std::vector<PaintedVoxel> kept = thinned(painted, 20000).voxels();
    EXPECT_EQ(std::ranges::count(kept, 1, &PaintedVoxel::label), 20000);
    EXPECT_EQ(std::ranges::count(kept, 2, &PaintedVoxel::label), 9);
    EXPECT_EQ(kept.back(), painted.voxels().back());
}

}  // namespace

}  // namespace voxwright::test
