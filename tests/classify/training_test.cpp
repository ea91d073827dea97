#include <cmath>
#include <random>

#include "classify/model_file.hpp"
#include "classify/steps.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/runner.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

double vote(const Stump& stump, const Sample& sample) {
    return sample.features.at(stump.feature) > stump.threshold ? stump.weight : -stump.weight;
}

std::vector<Sample> overlapping_classes() {
    std::mt19937 random(3);
    std::vector<Sample> samples(120);
    for (Sample& sample : samples) {
        sample.label = static_cast<std::uint8_t>(1 + random() % 3);
        for (float& feature : sample.features)
            feature = static_cast<float>(random() % 30 + sample.label * (random() % 8));
    }
    return samples;
}

TEST(AdaBoost, EachRoundTakesTheStumpOfLeastWeightedErrorWithTheTextbookWeight) {
    const std::vector<Sample> samples = overlapping_classes();
    const Model model = train_model(samples, {});
    ASSERT_EQ(model.classes.size(), 3);
    for (const Ensemble& ensemble : model.classes) {
        ASSERT_EQ(ensemble.stumps.size(), 30);
        std::vector<double> weights(samples.size(), 1);
        const auto sign = [&](std::size_t i) { return samples[i].label == ensemble.label ? 1 : -1; };
        const auto error = [&](const Stump& stump) {
            double wrong = 0;
            double all = 0;
            for (std::size_t i = 0; i < samples.size(); ++i) {
                all += weights[i];
                if (vote(stump, samples[i]) * sign(i) < 0) wrong += weights[i];
            }
            return wrong / all;
        };
        for (const Stump& stump : ensemble.stumps) {
            double least = 1;
            for (int feature = 0; feature < 8; ++feature) {
                for (int threshold = -1; threshold < 60; ++threshold) {
                    const double wrong = error({feature, static_cast<float>(threshold), 1});
                    least = std::min({least, wrong, 1 - wrong});
                }
            }
            ASSERT_NEAR(error(stump), least, 1e-8);
            ASSERT_NEAR(std::abs(stump.weight), 0.5 * std::log((1 - least) / least), 1e-7);
            for (std::size_t i = 0; i < samples.size(); ++i) weights[i] *= std::exp(-sign(i) * vote(stump, samples[i]));
        }
    }
}

TEST(AdaBoost, WhereValueAndPositionBothSeparateItTakesTheValue) {
    const std::vector<Sample> samples{{{0, 0, 0, 10}, 1}, {{1, 0, 0, 40}, 1}, {{90, 0, 0, 60}, 2}, {{91, 0, 0, 99}, 2}};
    const Ensemble second = train_model(samples, {}).classes.at(1);
    ASSERT_EQ(second.stumps.size(), 1);
    EXPECT_EQ(feature_names.at(second.stumps[0].feature), "value");
    EXPECT_EQ(second.stumps[0].threshold, 50);
}

TEST(AdaBoost, NanInfinityAndIdenticalSamplesGiveAModelThatCanBeStored) {
    const float infinity = std::numeric_limits<float>::infinity();
    for (const auto& [first, second] : {std::pair(std::nanf(""), 1.0F), {-infinity, infinity}, {2.0F, 2.0F}}) {
        const Model model = train_model({{{0, 0, 0, first}, 1}, {{0, 0, 0, second}, 2}}, {});
        EXPECT_EQ(model_from_text(model_to_text(model), "model"), model);
    }
}

TEST(AdaBoost, OneClassIsNotEnough) {
    EXPECT_THAT(error_of([] { train_model({{{}, 4}, {{1}, 4}}, {}); }), HasSubstr("only one class"));
}

TEST(ModelFile, KeepsEveryBitAndRefusesWhatIsNotAModel) {
    const Model model = train_model(overlapping_classes(), {});
    const std::string text = model_to_text(model);
    EXPECT_EQ(model_from_text(text, "m.json"), model);

    const auto refusal = [&](const std::string& from, const std::string& to) {
        return error_of(
            [&] { model_from_text(std::string(text).replace(text.find(from), from.size(), to), "m.json"); });
    };
    EXPECT_THAT(refusal("\"version\": 1", "\"version\": 2"), AllOf(HasSubstr("m.json"), HasSubstr("newer version")));
    EXPECT_THAT(refusal("voxwright-model", "other"), HasSubstr("not a Voxwright model"));
    EXPECT_THAT(refusal("\"label\": 1", "\"label\": 256"), HasSubstr("from 1 to 255"));
    EXPECT_THAT(refusal("\"feature\": \"", "\"feature\": \"no_"), HasSubstr("unknown feature"));
    EXPECT_THAT(refusal("\"weight\"", "\"mass\""), HasSubstr("missing"));
    EXPECT_THAT(refusal("[", ""), HasSubstr("not valid JSON"));
    EXPECT_THAT(refusal("[", std::string(100000, '[')), HasSubstr("nested too deeply"));
}

TEST(Samples, OnlyALargeClassIsThinned) {
    const Volume input = noise(VoxelType::uint8, {50, 50, 21});
    Painted painted;
    for (std::int64_t offset = 0; offset < 52500; ++offset)
        painted.push_back({offset, offset < 9 ? std::uint8_t{2} : std::uint8_t{1}});
    const std::vector<Sample> samples = gather_samples(device(), upload(device(), input).block, painted);
    EXPECT_EQ(std::ranges::count(samples, 1, &Sample::label), most_samples_per_class);
    EXPECT_EQ(std::ranges::count(samples, 2, &Sample::label), 9);
    EXPECT_EQ(samples.back().features[2], 20);
}

double mean_dice(const std::string& name, int classes) {
    const std::string stem = shared_data() / "volumes" / name;
    const DeviceVolume scan = upload(device(), read_volume(stem + ".nrrd"));
    const Invocation step = trained_step(Invocation(classify_step), device(), scan,
                                         read_painted(stem + "_strokes.nrrd", scan.header.grid), {});
    const Volume labels = download(device(), run_step(device(), step.plan(scan.header), scan).volume);
    const Volume truth = read_volume(stem + "_truth.nrrd");
    double sum = 0;
    for (int label = 2; label <= classes; ++label) {
        double both = 0;
        double either = 0;
        for_each_voxel(truth.size(), [&](const Index3& voxel) {
            const int hits = (labels.at(voxel) == label ? 1 : 0) + (truth.at(voxel) == label ? 1 : 0);
            either += hits;
            both += hits == 2 ? 2 : 0;
        });
        sum += both / either;
    }
    std::cout << name << ": mean Dice " << sum / (classes - 1) << '\n';
    return sum / (classes - 1);
}

// The figures are those of a separate implementation of the paper's method in NumPy.
TEST(RealScans, ThePapersMethodGivesItsKnownDice) {
    if (!std::filesystem::exists(shared_data())) GTEST_SKIP() << shared_data() << " is not there";
    EXPECT_NEAR(mean_dice("abdomen_ct", 6), 0.684, 0.01);
    EXPECT_NEAR(mean_dice("hippocampus_mr", 3), 0.558, 0.01);
}

}  // namespace
}  // namespace voxwright::test
