#include "app/engine/catalogue.hpp"
#include "app/engine/migration.hpp"
#include "app/engine/project/scene_file.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/step_text.hpp"
#include "tests/support/process.hpp"
#include "tests/support/projects.hpp"
#include "tests/support/step_examples.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Migration migrated(const std::vector<std::string>& steps, const FormerVolume& input) {
    std::vector<RecipeEntry> entries;
    for (const Invocation& step : parse_steps(all_steps(), steps)) entries.push_back({step});
    return migrate_steps(entries, input);
}

std::vector<std::string> texts_after(const std::vector<std::string>& steps, const FormerVolume& input = {}) {
    std::vector<std::string> texts;
    for (const RecipeEntry& entry : migrated(steps, input).entries) texts.push_back(step_text(entry.invocation));
    return texts;
}

TEST(Migration, AStepThatSelectedTheBackgroundStillDoes) {
    const FormerVolume classes{.kind = Kind::labels, .background = 2, .labels = {1, 2, 3}};
    EXPECT_THAT(texts_after({"crop", "select:labels=2+3"}, classes), ElementsAre("crop", "select:labels=0+3"));
    EXPECT_THAT(texts_after({"islands"}, classes), ElementsAre("islands:labels=1+0+3"));
    EXPECT_THAT(texts_after({"threshold:low=2,as=m"}, classes), ElementsAre("select:labels=0+3,as=m"));
    EXPECT_THAT(texts_after({"threshold:low=3"}, classes), ElementsAre("threshold:low=3"));
    EXPECT_THAT(texts_after({"label", "select:labels=2"}, classes), ElementsAre("label", "select:labels=2"));
}

TEST(Migration, WhatIsNowRefusedGivesWhatItGave) {
    const Volume labels = example_segmentation(Kind::labels);
    const Volume values = make_volume(VoxelType::uint8, labels.size(), [&](const Index3& at) { return labels.at(at); });
    for (const auto& [steps, kind] : std::vector<std::pair<std::vector<std::string>, Kind>>{
             {{"gradient"}, Kind::intensity},
             {{"otsu"}, Kind::mask},
             {{"dilate:shape=cone"}, Kind::intensity},
             {{"convert:type=uint8,range=0..4"}, Kind::intensity},
             {{"invert:as=turned", "morph-gradient", "combine:with=turned,op=max"}, Kind::labels}}) {
        const Volume result = run_steps(device(), labels, texts_after(steps, {Kind::labels}));
        EXPECT_TRUE(same_voxels(result, run_steps(device(), values, steps))) << steps.front();
        EXPECT_EQ(result.header().kind, kind) << steps.front();
    }
    EXPECT_THAT(texts_after({"crop", "gaussian", "mean"}, {.looks_like_labels = true}),
                ElementsAre("crop", "treat-as:kind=intensity", "gaussian", "mean"));
}

TEST(Migration, AConversionThatMergedLabelsStillRuns) {
    const Volume dots =
        make_volume(VoxelType::uint8, {40, 40, 1}, [](const Index3& at) { return at[0] % 2 + at[1] % 2 == 0; });
    const Volume result = run_steps(device(), dots, texts_after({"label", "convert:type=uint8"}));
    EXPECT_EQ(result.header().kind, Kind::labels);
    EXPECT_EQ(result.at({38, 38, 0}), 255);
    EXPECT_THAT(texts_after({"convert:type=uint8"}, {Kind::labels}), ElementsAre("convert:type=uint8"));
}

TEST(Migration, TheBackgroundIsStillSelectedAmongFloats) {
    const Volume labels = make_volume({.kind = Kind::labels, .grid = {.size = {3, 1, 1}}},
                                      [](const Index3& at) { return at[0] == 0 ? 0 : at[0] + 1; });
    const auto steps = texts_after({"convert", "threshold:low=1,high=2"},
                                   {.kind = Kind::labels, .background = 1, .labels = {1, 2, 3}});
    EXPECT_TRUE(close_to(
        run_steps(device(), labels, steps), [](const Index3& at) { return at[0] < 2; }, 0));
}

TEST(Migration, FilesOfLabelsAreStillTakenForValues) {
    const TemporaryFolder folder;
    const Volume labels = example_segmentation(Kind::labels);
    const Volume values = make_volume(VoxelType::uint8, labels.size(), [&](const Index3& at) { return labels.at(at); });
    write_volume(folder / "labels.nrrd", labels);
    write_volume(folder / "undeclared.nii", values);
    for (const char* name : {"labels.nrrd", "undeclared.nii"}) {
        EXPECT_TRUE(close_to(
            run_steps(device(), values, texts_after({"combine:with=" + folder / name})),
            [&](const Index3& at) { return 2 * labels.at(at); }, 0))
            << name;
    }
    write_text(folder / "recipe.json",
               R"({"format": "voxwright-recipe", "version": 1, "steps": [{"step": "gaussian"}]})");
    const auto run_old = [&](const char* command, const std::string& output) {
        return run_cli({command, folder / "undeclared.nii", "-o", output, "--recipe", folder / "recipe.json"}).status;
    };
    ASSERT_EQ(run_old("run", folder / "smooth.nrrd"), 0);
    EXPECT_TRUE(same_voxels(read_volume(folder / "smooth.nrrd"), run_steps(device(), values, {"gaussian"})));
    EXPECT_EQ(run_old("measure", folder / "table.csv"), 0);
}

TEST(Migration, TellsOnlyOfWhatMayDiffer) {
    EXPECT_THAT(migrated({"bilateral"}, {}).differences, ElementsAre(HasSubstr("bilateral")));
    EXPECT_THAT(migrated({"crop", "threshold:low=3", "dilate", "label"}, {}).differences, testing::IsEmpty());
    EXPECT_THAT(migrated({"region", "threshold:low=3", "close", "label", "erode"}, {}).differences,
                ElementsAre(HasSubstr("region"), HasSubstr("border"), HasSubstr("each label")));
}

class ReleasedFiles : public testing::Test {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(shared_data())) GTEST_SKIP() << shared_data() << " is not there";
    }

    static std::string stored(const char* name) { return shared_data() / "released" / name; }
    static std::string scan(const char* name) { return shared_data() / "volumes" / name; }

    static void expect_as_stored(const Volume& result, const char* name) {
        const Volume then = read_volume(stored(name), {.is_strokes = true});
        EXPECT_TRUE(close_to(
            result, [&](const Index3& at) { return then.at(at) == 1 ? 0 : then.at(at); }, 0))
            << name;
    }

    TemporaryFolder folder_;
    std::string output_ = folder_ / "labels.nrrd";
};

TEST_F(ReleasedFiles, TheSceneGivesItsLabels) {
    const SavedScene scene = scene_from_text(read_text(stored("organs.vxscene")), stored("organs.vxscene"));
    EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("abdomen_ct.nrrd"), HasSubstr("background class now yields 0")));
    EXPECT_EQ(scene.project.background(), 1);
    Source source = scene.source;
    const auto volume = load_source(device(), open_volume(source.path), source, {});
    const auto labels_of = [&](const SavedScene& own) { return shown_result(own.project, volume); };
    expect_as_stored(labels_of(scene), "organs.seg.nrrd");
    expect_as_stored(labels_of(scene_from_text(scene_to_text(scene, output_), output_)), "organs.seg.nrrd");
}

TEST_F(ReleasedFiles, TheRecipeAndTheModelGiveTheirLabels) {
    ASSERT_EQ(run_cli({"run", scan("abdomen_ct.nrrd"), "-o", output_, "--recipe", stored("organs_recipe.json")}).status,
              0);
    expect_as_stored(read_volume(output_), "organs_recipe_labels.nrrd");
    ASSERT_EQ(run_cli({"run", scan("hippocampus_mr.nrrd"), "-o", output_,
                       "classify:model=" + stored("hippocampus_model.json")})
                  .status,
              0);
    expect_as_stored(read_volume(output_), "hippocampus_labels.nrrd");
    expect_as_stored(read_volume(stored("hippocampus_labels.zarr")), "hippocampus_labels.nrrd");
}

}  // namespace
}  // namespace voxwright::test
