// What belongs to one scan stays there, and nothing that the session writes destroys something else.

#include "classify/steps.hpp"
#include "tests/app/session/fixture.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class SessionOwnership : public SessionTest {
protected:
    void paint_two_classes() {
        paint(1, {3, 3, 20}, {50, 3, 20});
        paint(2, {20, 24, 20}, {36, 24, 20});
    }

    void add_mask(const Path& file) {
        write_volume(file, run_steps(device(), scan_, {"threshold:low=-5000"}));
        session_.stack.set_value(add("mask"), "with", file.string());
        settle();
    }
};

TEST_F(SessionOwnership, BeingTheBackgroundIsARoleThatSurvivesRenaming) {
    paint_two_classes();
    const Volume before = result();
    EXPECT_EQ(before.at({3, 3, 20}), 0);
    session_.paint.set_class({1, "Air"});
    session_.paint.set_class({2, "Background"});
    EXPECT_TRUE(same_voxels(result(), before));
    session_.exporter.export_result(folder_ / "r.seg.nrrd");
    session_.scene.save(folder_ / "a.vxscene");
    session_.loader.open(folder_ / "a.vxscene");
    settle();
    EXPECT_THAT(read_start(folder_ / "r.seg.nrrd", 4000), Not(HasSubstr("Air")));
    EXPECT_TRUE(same_voxels(result(), before));

    session_.paint.set_background(0);
    EXPECT_EQ(result().at({3, 3, 20}), 1);
}

TEST_F(SessionOwnership, AnExportedRecipeIsForOtherScans) {
    std::filesystem::create_directory(folder_ / "here");
    add_mask(folder_ / "here/roi.nrrd");
    paint_two_classes();
    session_.edits.set_editing(true);
    paint(3, {5, 40, 5}, {9, 40, 5});
    session_.exporter.export_recipe(folder_ / "here/recipe.json");
    settle();
    EXPECT_THAT(read_text(folder_ / "here/recipe.json"), Not(HasSubstr(folder_.path().string())));

    std::filesystem::rename(folder_ / "here", folder_ / "there");
    const OpenedRecipe opened = recipe_named(folder_ / "there/recipe.json");
    EXPECT_THAT(opened.warnings, testing::IsEmpty());
    ASSERT_EQ(opened.entries.size(), 2);
    EXPECT_TRUE(std::filesystem::equivalent(opened.entries[0].invocation.word("with"), folder_ / "there/roi.nrrd"));
    const Model model = model_of(opened.entries[1].invocation);
    EXPECT_FALSE(std::get<TreeModel>(model.rule).features.has_position);
    EXPECT_TRUE(model.strokes.painted.empty());

    std::filesystem::create_directory(folder_ / "there/below");
    write_text(folder_ / "there/below/r.json", recipe_to_text(opened.entries, folder_ / "there/below/r.json"));
    EXPECT_THAT(recipe_named(folder_ / "there/below/r.json").warnings,
                testing::ElementsAre(testing::AllOf(HasSubstr("outside its own folder"), HasSubstr("roi.nrrd"))));
}

TEST_F(SessionOwnership, NoExportReplacesAFileThatTheWorkReads) {
    add_mask(folder_ / "roi.nrrd");
    for (const std::string& file : {folder_ / "scan.nrrd", folder_ / "roi.nrrd"}) {
        const std::string before = read_text(file);
        for (const auto write : {&Exporter::export_result, &Exporter::export_recipe, &Exporter::export_preset}) {
            (session_.exporter.*write)(file);
            settle();
            EXPECT_THAT(notice(), HasSubstr("is an input too"));
        }
        session_.scene.save(file);
        settle();
        EXPECT_EQ(read_text(file), before);
    }
}

TEST_F(SessionOwnership, ASceneThatHasChangedOnDiskIsReplacedOnlyIfAsked) {
    const Path scene = folder_ / "a.vxscene";
    std::optional<Path> conflict;
    const Subscription on_conflict = session_.scene.save_conflicted.connect([&](const Path& path) { conflict = path; });
    for (const char* step : {"median", "otsu"}) {
        add(step);
        session_.scene.save(scene);
    }
    settle();
    EXPECT_FALSE(conflict);

    const std::string theirs = read_text(scene) + '\n';
    write_text(scene, theirs);
    add("label");
    session_.scene.save(scene);
    settle();
    EXPECT_EQ(conflict, scene);
    EXPECT_EQ(read_text(scene), theirs);
    EXPECT_TRUE(session_.scene.has_unsaved_work());
    session_.scene.save(scene, true);
    settle();
    EXPECT_FALSE(session_.scene.has_unsaved_work());
}

}  // namespace
}  // namespace voxwright::test
