// Holds every step of the catalogue to what its description says of masks and labels.

#include <set>

#include "app/engine/catalogue.hpp"
#include "tests/support/step_examples.hpp"

namespace voxwright::test {
namespace {

class EveryStepsMeaning : public testing::TestWithParam<const Step*> {
protected:
    static Volume run(const Volume& input) {
        return run_recipe(device(), input, {example_for_segmentations(*GetParam())});
    }

    static Kind promised(Effect effect, Kind input) {
        if (effect == Effect::gives_mask) return Kind::mask;
        if (effect == Effect::gives_labels) return Kind::labels;
        return effect == Effect::gives_intensities ? Kind::intensity : input;
    }

    static std::set<double> values_of(const Volume& volume) {
        std::set<double> values;
        for_each_voxel(volume.size(), [&](const Index3& at) { values.insert(volume.at(at)); });
        return values;
    }
};

TEST_P(EveryStepsMeaning, OfAMaskIsAsDescribed) {
    const Effect effect = GetParam()->on_masks.effect;
    ASSERT_NE(effect, Effect::undeclared);
    const Volume result = run(example_segmentation(Kind::mask));
    EXPECT_EQ(result.header().kind, promised(effect, Kind::mask));
    if (result.header().kind == Kind::mask) {
        EXPECT_THAT(values_of(result), testing::IsSubsetOf({0, 1}));
    }
}

TEST_P(EveryStepsMeaning, OfLabelsIsAsDescribedAndDoesNoArithmeticOnThem) {
    const Effect effect = GetParam()->on_labels.effect;
    ASSERT_NE(effect, Effect::undeclared);
    const Volume labels = example_segmentation(Kind::labels);
    if (effect == Effect::refuses) {
        EXPECT_THAT(error_of([&] { run(labels); }), testing::HasSubstr("--kind intensity"));
        return;
    }
    const Volume result = run(labels);
    EXPECT_EQ(result.header().kind, promised(effect, Kind::labels));

    // The examples name no label above 4, so moving the others apart changes nothing but their numbers.
    const auto spread = [](double label) { return label > 4 ? label * label + 7 : label; };
    const bool keeps_numbers = effect == Effect::keeps_kind || effect == Effect::adapts || effect == Effect::accepts ||
                               GetParam() == &treating_as(Kind::labels).step();
    EXPECT_TRUE(close_to(
        run(make_volume(labels.header(), [&](const Index3& at) { return spread(labels.at(at)); })),
        [&](const Index3& at) { return keeps_numbers ? spread(result.at(at)) : result.at(at); }, 0));
}

TEST_P(EveryStepsMeaning, OfUndeclaredLabelsIsRefusedOrTheSameAsOfLabels) {
    const Volume labels = example_segmentation(Kind::labels);
    Header header = labels.header();
    header.kind = Kind::intensity;
    header.appearance = Appearance::labels;
    const Volume undeclared = make_volume(header, [&](const Index3& at) { return labels.at(at); });
    if (const std::string error = error_of([&] { run(undeclared); }); error != "no error") {
        EXPECT_THAT(error, testing::HasSubstr("--kind labels"));
    } else if (GetParam()->on_labels.effect == Effect::refuses) {
        EXPECT_TRUE(run(undeclared).header().kind != Kind::intensity || GetParam()->gives == DataType::model)
            << "only a step that segments, or learns to, may take them";
    } else {
        // The type may be wider, since the plan cannot know that they are labels.
        const Volume expected = run(labels);
        EXPECT_TRUE(close_to(
            run(undeclared), [&](const Index3& at) { return expected.at(at); }, 0));
    }
}

TEST(StepsThatNeedAMask, WarnOfAGreyScan) {
    Header scan = phantom().header();
    scan.appearance = Appearance::grey_scan;
    for (const char* name : {"distance", "label", "split"}) {
        const Invocation step(find_step(all_steps(), name));
        EXPECT_THAT(paragraph_of(step.plan(scan).warnings), testing::HasSubstr("threshold it first")) << name;
        EXPECT_THAT(step.plan(example_segmentation(Kind::mask).header()).warnings, testing::IsEmpty()) << name;
    }
}

INSTANTIATE_TEST_SUITE_P(Catalogue, EveryStepsMeaning, testing::ValuesIn(all_steps()), step_case_name);

}  // namespace
}  // namespace voxwright::test
