// Runs each pair of steps on intensities, a mask and labels.

#include <cmath>
#include <set>

#include "app/engine/catalogue.hpp"
#include "tests/support/step_examples.hpp"

namespace voxwright::test {
namespace {

std::set<double> distinct_values(const Volume& volume) {
    std::set<double> values;
    for_each_voxel(volume.size(),
                   [&](const Index3& at) { values.insert(std::isnan(volume.at(at)) ? infinity : volume.at(at)); });
    return values;
}

void expect_meaningful(const Step& step, const Volume& input, const Volume& result) {
    const std::set<double> values = distinct_values(result);
    // Without any background in the sample, a distance or a thickness has no bound. The example masks by the volume
    // itself.
    if (step.name == "thickness" && input.header().sample.is_masked && input.header().kind != Kind::intensity) {
        EXPECT_THAT(values, testing::ElementsAre(0, infinity));
    } else if ((step.name == "distance" || step.name == "thickness") && !distinct_values(input).contains(0)) {
        EXPECT_THAT(values, testing::ElementsAre(infinity));
    } else {
        EXPECT_TRUE(std::isfinite(*values.begin()) && std::isfinite(*values.rbegin()));
    }
    const Kind kind = result.header().kind;
    if (kind == Kind::mask) {
        EXPECT_THAT(values, testing::IsSubsetOf({0, 1}));
    }
    if (kind != Kind::intensity) {
        EXPECT_GE(*values.begin(), 0);
        EXPECT_NE(result.header().type, VoxelType::float32);
    }
    if (input.header().kind != Kind::labels) return;
    const Effect effect = step.on_labels.effect;
    EXPECT_NE(effect, Effect::refuses);
    if ((effect != Effect::keeps_kind && effect != Effect::adapts) || step.edits_layers) return;
    std::set<double> known = distinct_values(input);
    known.insert(0);
    EXPECT_TRUE(std::ranges::includes(known, values)) << "it invents a label";
}

class EveryPairOfSteps : public testing::TestWithParam<const Step*> {};

TEST_P(EveryPairOfSteps, GivesAMeaningfulResultOrASentence) {
    if (secure_getenv("VOXWRIGHT_FULL") == nullptr) GTEST_SKIP() << "it is part of the full tests";
    const Invocation first = example_for_segmentations(*GetParam());
    const Volume labels = example_segmentation(Kind::labels);
    const Volume grey = make_volume({.grid = labels.header().grid, .states_kind = true}, [&](const Index3& at) {
        return 25 * labels.at(at) + static_cast<double>((7 * at[0] + 3 * at[1] + at[2]) % 11);
    });
    int results = 0;
    for (const Volume& input : {grey, example_segmentation(Kind::mask), labels}) {
        std::optional<Volume> between;
        if (error_of([&] { between = run_recipe(device(), input, {first}); }) != "no error") continue;
        for (const Step* second : steps_that_give_volumes()) {
            SCOPED_TRACE(fmt::format("{}, then {}", name_of(input.header().kind), second->name));
            try {
                expect_meaningful(*second, *between,
                                  run_recipe(device(), input, {first, example_for_segmentations(*second)}));
                ++results;
            } catch (const Error& refusal) {
                EXPECT_THAT(refusal.what(), testing::AllOf(testing::HasSubstr(second->name), testing::EndsWith(".")));
            }
        }
    }
    EXPECT_GT(results, 30);
}

INSTANTIATE_TEST_SUITE_P(Catalogue, EveryPairOfSteps, testing::ValuesIn(steps_that_give_volumes()), step_case_name);

}  // namespace
}  // namespace voxwright::test
