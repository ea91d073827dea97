// A classifier that learns from several volumes.

#include <cmath>
#include <map>
#include <mutex>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/engine/catalogue.hpp"
#include "classify/model/model_file.hpp"
#include "classify/prediction/prediction.hpp"
#include "classify/prediction/uncertainty.hpp"
#include "classify/steps.hpp"
#include "classify/training/importance.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/sample.hpp"
#include "core/pipeline/step_text.hpp"
#include "tests/support/projects.hpp"
#include "tests/support/thread_ranks.hpp"
#include "tests/support/two_contrasts.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

using FurtherFeatures = KernelTest;

Painted all_voxels_of(const Index3& size) {
    Painted everywhere;
    everywhere.add_run(0, narrow(voxel_count(size)), 1);
    return everywhere;
}

TEST_P(FurtherFeatures, AreThoseThatTheVolumeHasAsAScan) {
    Device& on = styled_device();
    const Index3 size{19, 5, 4};
    const FeatureSet alone{.scales = {0.4, 0.5, 0.7, 1}};
    FeatureSet joint = alone;
    joint.has_position = true;
    joint.further = {{"a"}, {"b"}};
    const Block scan = upload(on, noise(VoxelType::int16, size, 5)).block;
    const Block other = upload(on, noise(type(), size)).block;
    const std::vector<FurtherBlock> further{{scan}, {.values = other, .gain = 2}};
    const Samples found = FeatureMaker(joint, {.size = size}).gather(on, scan, 1, all_voxels_of(size), further);
    const Samples own = FeatureMaker(alone, {.size = size}).gather(on, other, 2, all_voxels_of(size));
    ASSERT_EQ(found.features, 3 * 40 + 9 + 3);
    for (std::size_t i = 0; i < own.size(); ++i) {
        ASSERT_TRUE(std::ranges::equal(found.of(i).subspan(52, 40), found.of(i).first(40))) << i;
        ASSERT_TRUE(std::ranges::equal(found.of(i).last(40), own.of(i).first(40))) << i;
    }
}

TEST_P(FurtherFeatures, ShowNoEdgeWhereTheDataEnds) {
    Device& on = styled_device();
    const Index3 size{19, 5, 4};
    const auto within = [&](VoxelType own, double value) {
        return upload(on, make_volume(own, size, [&](const Index3& at) { return at[0] + at[1] < 12 ? value : 0; }))
            .block;
    };
    const FeatureSet features{.scales = {0.4, 0.5, 0.7, 1}, .further = {{"a"}}};
    const std::vector<FurtherBlock> further{{within(type(), 100), within(VoxelType::uint8, SampleFlags::all)}};
    const Samples found =
        FeatureMaker(features, {.size = size}).gather(on, within(type(), 1), 1, all_voxels_of(size), further);
    for_each_voxel(size, [&](const Index3& at) {
        const auto own = found.of(offset_of(at, size));
        ASSERT_EQ(features.is_covered(own), at[0] + at[1] < 12);
        for (int i = 0; i < 40 && features.is_covered(own); ++i)
            ASSERT_NEAR(own[49 + i], i == 0 || (i < 37 && i % 9 == 1) ? 100 : 0, 1e-3) << i;
    });
}

TEST_P(FurtherFeatures, DecideWhereThereIsDataAndTheFallbackElsewhere) {
    Device& on = styled_device();
    const Index3 size{19, 3, 3};
    const auto by = [](int feature, float low) { return std::vector{Tree{{{feature, 50}}, {low, -low}}}; };
    // With so little contrast, no score is blended with its neighbours'.
    const TreeModel model{.features = {.scales = {0.4, 0.5, 0.7, 1}, .further = {{"a"}}},
                          .classes = {{1, by(49, 1)}, {2, by(49, -1)}},
                          .edge_contrast = 1e-9F,
                          .fallback = {{1, by(0, 1)}, {2, by(0, -1)}}};
    const Volume scan =
        make_volume(VoxelType::int16, size, [](const Index3& at) { return 5 * at[0] + at[1] + 2 * at[2]; });
    const auto has_data = [](const Index3& at) { return at[0] % 7 > 2; };
    const Volume other =
        make_volume(type(), size, [&](const Index3& at) { return has_data(at) && at[0] % 2 == 0 ? 100 : 0; });
    const Volume flags =
        make_volume(VoxelType::uint8, size, [&](const Index3& at) { return has_data(at) ? SampleFlags::all : 0; });
    const std::vector<FurtherBlock> further{{upload(on, other).block, upload(on, flags).block}};
    const DeviceVolume labels{{.grid = {.size = size}}, allocate_block(on, VoxelType::uint8, {.size = size})};
    TreeScores(model, {.size = size})
        .predict(on, upload(on, scan).block, 1, labels.block, {}, Index3{19, 3, 2}, further);
    EXPECT_TRUE(close_to(
        download(on, labels), [&](const Index3& at) { return (has_data(at) ? other : scan).at(at) > 50 ? 2 : 1; }, 0));
}

INSTANTIATE_TEST_SUITE_P(Kernels, FurtherFeatures, KernelTest::cases(), KernelTest::case_name);

class SeveralVolumes : public testing::Test {
protected:
    struct Outcome {
        Volume labels;
        Model model;
        std::vector<std::string> warnings;
    };

    void SetUp() override {
        write_volume(folder_ / "scan.nrrd", first_contrast());
        write_volume(folder_ / "strokes.nrrd", contrast_strokes());
        write_volume(pet_, second_contrast());
    }

    /// It ends at x = 24, just beyond the ball.
    static Grid partial_grid() {
        Grid grid = contrast_grid();
        grid.size = {28, 34, 30};
        grid.origin = {-3.25, -2, -2};
        return grid;
    }

    [[nodiscard]] Inputs inputs() const {
        return {source_of(open_volume(folder_ / "scan.nrrd")), {{"pet", open_source(pet_, VolumeUse::input, {})}}};
    }

    [[nodiscard]] std::string train(const std::string& more) const {
        return fmt::format("train:labels={},rounds=12,background=1{}", folder_ / "strokes.nrrd", more);
    }

    [[nodiscard]] Outcome run(const std::vector<std::string>& steps, int count = 1, std::int64_t depth = 0) const {
        Model model;
        std::vector<std::string> warnings;
        on_ranks(count, [&](Ranks& ranks) {
            const Graph graph = compile(parse_steps(all_steps(), steps), inputs());
            const Task task = Task::of(graph, folder_ / "out.nrrd");
            Device& own = device_of_rank(ranks.own());
            const Spread spread{.ranks = &ranks, .scratch_folder = folder_.path(), .most_depth = depth};
            const Reports reports = depth > 0 ? stream(own, task, spread) : perform(own, task, spread).reports;
            if (ranks.own() != 0) return;
            for (const Stage& stage : graph.stages()) {
                const StepReport report = report_of(stage, reports).value_or(StepReport{});
                if (const auto trained = report.result.as<TrainedModel>()) model = trained->model;
                std::ranges::move(sentences_of(report.warnings), std::back_inserter(warnings));
            }
        });
        return {read_volume(folder_ / "out.nrrd"), model, warnings};
    }

    /// The start of a step that applies it.
    [[nodiscard]] std::string classify_by(const Model& model) const {
        write_text(folder_ / "model.json", model_to_text(model));
        return "classify:model=" + folder_ / "model.json";
    }

    [[nodiscard]] std::string refusal_of(const std::vector<std::string>& steps) const {
        return error_of([&] { compile(parse_steps(all_steps(), steps), inputs()); });
    }

    static Device& device_of_rank(int rank) {
        static std::mutex mutex;
        static std::map<int, Device> devices;
        const std::scoped_lock lock(mutex);
        return rank == 0 ? device() : devices.try_emplace(rank, device().info(), DeviceOptions{}).first->second;
    }

    TemporaryFolder folder_;
    std::string pet_ = folder_ / "pet.nrrd";
};

TEST_F(SeveralVolumes, TellApartWhatOnlyTheSecondShows) {
    const Outcome alone = run({train(""), "classify"});
    EXPECT_LT(dice_of_class(alone.labels, 3), 0.8);
    const Outcome joint = run({train(",also=pet"), "classify"});
    EXPECT_GT(dice_of_class(joint.labels, 2), 0.98);
    EXPECT_GT(dice_of_class(joint.labels, 3), 0.95);
    EXPECT_THAT(joint.warnings, testing::IsEmpty());
    EXPECT_THAT(model_to_text(alone.model), testing::Not(testing::AnyOf(HasSubstr("also"), HasSubstr("fallback"))));

    // Another subject, on a scanner with another scale.
    write_volume(pet_, second_contrast(contrast_grid(), 11, 2.5));
    EXPECT_GT(dice_of_class(run({classify_by(joint.model)}).labels, 3, 11), 0.93);
}

TEST_F(SeveralVolumes, MeetInPatientSpaceAndFollowTheGrid) {
    for (const Grid& grid : {contrast_grid(), oblique_contrast_grid()}) {
        write_volume(pet_, second_contrast(grid));
        const Outcome plain = run({train(",also=" + pet_), "classify"});
        EXPECT_GT(dice_of_class(plain.labels, 3), 0.92);
        EXPECT_THAT(plain.warnings, testing::IsEmpty());
        const Outcome cut = run({"crop:x=3..30,z=2..", "resample:factor=0.8", train(",also=pet"), "classify"});
        EXPECT_LT(cut.labels.size()[0], 27);
        EXPECT_GT(dice_of_class(cut.labels, 3), 0.88);
    }
    const Outcome kept =
        run({"gaussian:from=pet,sigma=0.5,as=smooth", "crop:from=input,x=3..30", train(",also=smooth"), "classify"});
    EXPECT_GT(dice_of_class(kept.labels, 3), 0.9);
}

TEST_F(SeveralVolumes, BeyondTheEdgeOfOneTheScanAloneDecides) {
    const Outcome alone = run({train(""), "classify"});
    const Model trained_on_all = run({train(",also=pet")}).model;
    write_volume(pet_, second_contrast(partial_grid()));
    const std::vector<std::vector<std::string>> recipes{
        {train(",also=pet"), "classify"},
        {classify_by(trained_on_all)},
        {"treat-as:from=pet,kind=intensity,as=kept", train(",from=input,also=kept"), "classify"}};
    for (const auto& steps : recipes) {
        const Outcome joint = run(steps);
        EXPECT_THAT(joint.warnings, Contains(HasSubstr("beyond its edge, only the scan's own values count")));
        int wrong_within = 0;
        for_each_voxel(joint.labels.size(), [&](const Index3& at) {
            // Scores are blended over four voxels.
            if (at[0] > 28) {
                ASSERT_EQ(joint.labels.at(at), alone.labels.at(at));
            }
            wrong_within += at[0] > 20 && at[0] < 25 && joint.labels.at(at) != true_class_at(centre_of(at)) ? 1 : 0;
        });
        EXPECT_LE(wrong_within, 10);
        EXPECT_GT(dice_of_class(joint.labels, 3), 0.9);
    }
}

TEST_F(SeveralVolumes, AClassThatIsPaintedOnlyBeyondTheEdgeIsStillFoundWithin) {
    write_volume(pet_, second_contrast(partial_grid()));
    const Volume strokes = contrast_strokes();
    write_volume(folder_ / "strokes.nrrd", make_volume(strokes.header(), [&](const Index3& at) {
                     return strokes.at(at) == 2 && at[0] < 26 ? 0 : strokes.at(at);
                 }));
    const Outcome joint = run({train(",also=pet"), "classify"});
    EXPECT_THAT(joint.warnings, Contains(HasSubstr("too few strokes of class 2 lie where")));
    EXPECT_GT(dice_of_class(joint.labels, 2), 0.95);

    Grid elsewhere = contrast_grid();
    elsewhere.origin = {500, 0, 0};
    write_volume(pet_, second_contrast(elsewhere));
    EXPECT_TRUE(same_voxels(run({train(",also=pet"), "classify"}).labels, run({train(""), "classify"}).labels));
}

TEST_F(SeveralVolumes, SlabsAndRanksGiveWhatOnePieceGives) {
    write_volume(pet_, second_contrast(partial_grid()));
    write_volume(folder_ / "oblique.nrrd", second_contrast(oblique_contrast_grid()));
    for (const std::string& more :
         {",also=pet+" + folder_ / "oblique.nrrd", std::string(",also=input+pet,position=true")}) {
        const Outcome whole = run({train(more), "classify"});
        for (const auto& [ranks, depth] : {std::pair{1, 7}, {2, 9}}) {
            const Outcome parted = run({train(more), "classify"}, ranks, depth);
            EXPECT_EQ(parted.model, whole.model) << more << ranks;
            EXPECT_TRUE(same_voxels(parted.labels, whole.labels)) << more << ranks;
        }
    }
}

TEST_F(SeveralVolumes, AModelFindsItsVolumesByNameAndSaysWhichIsMissing) {
    const Outcome joint = run({"gaussian:as=smooth", train(",from=input,also=pet+smooth"), "classify"});
    const std::string step = classify_by(joint.model) + ",from=input";
    for (const std::string& also : {std::string(), std::string(",also=smooth+pet"), ",also=smooth+" + pet_})
        EXPECT_TRUE(same_voxels(run({"gaussian:as=smooth", step + also}).labels, joint.labels)) << also;
    EXPECT_THAT(refusal_of({step}),
                HasSubstr("the model needs the volume 'smooth'; choose one for also= (or give --also smooth=FILE)"));
    EXPECT_THAT(refusal_of({step + ",also=pet"}), HasSubstr("needs the volume 'smooth', which also does not name"));
    EXPECT_THAT(refusal_of({step + ",also=pet+input+x"}), HasSubstr("takes only 'pet', 'smooth'"));
    EXPECT_THAT(refusal_of({train(""), "classify:also=pet"}), HasSubstr("trained on one volume"));

    // A file is recorded without its folder, and is never opened for another scan.
    const Model of_file = run({train(",also=" + pet_)}).model;
    EXPECT_EQ(of_file.further()[0].name, "pet.nrrd");
    EXPECT_THAT(refusal_of({classify_by(of_file)}), HasSubstr("needs the volume 'pet.nrrd'"));
}

TEST_F(SeveralVolumes, WhatCannotBeLearnedFromIsRefused) {
    EXPECT_THAT(refusal_of({train(",also=pet,features=paper")}), HasSubstr("the paper's stumps learn from one volume"));
    EXPECT_THAT(refusal_of({train(",also=ct")}), HasSubstr("'ct' is neither a kept result nor a file"));
    EXPECT_THAT(refusal_of({train(",also=pet+pet")}), HasSubstr("names 'pet' twice"));
    EXPECT_THAT(refusal_of({train(",also=pet+")}), HasSubstr("names or files, joined by +"));
    EXPECT_THAT(refusal_of({train(",also=" + folder_ / "strokes.nrrd")}), HasSubstr("holds labels"));
    std::vector<std::string> steps;
    for (const char name : std::string("abcdefg")) steps.push_back(fmt::format("gaussian:as={}", name));
    steps.push_back(train(",also=a+b+c+d+e+f+g+pet"));
    EXPECT_THAT(refusal_of(steps), HasSubstr("the limit is 7"));
}

TEST_F(SeveralVolumes, TheModelFileHoldsThemAndIsChecked) {
    const Model model = run({train(",also=pet")}).model;
    EXPECT_EQ(model_from_text(model_to_text(model), "m"), model);
    const auto damaged = [&](const std::string& pointer, const Json& value) {
        Json stored = Json::parse(model_to_text(model));
        stored[Json::json_pointer(pointer)] = value;
        return error_of([&] { model_from_text(stored.dump(), "m"); });
    };
    const Json entry{{"name", "pet"}, {"edge_contrast", 1}};
    EXPECT_THAT(damaged("/also", Json::array()), HasSubstr("unknown feature 'pet:"));
    EXPECT_THAT(damaged("/also", "pet"), HasSubstr("wrong type"));
    EXPECT_THAT(damaged("/also", std::vector(8, entry)), HasSubstr("more than 7"));
    EXPECT_THAT(damaged("/also/1", entry), HasSubstr("a name of its own"));
    EXPECT_THAT(damaged("/also/0/name", ""), HasSubstr("a name of its own"));
    EXPECT_THAT(damaged("/also/0/edge_contrast", 0), HasSubstr("edge contrast"));
    EXPECT_THAT(damaged("/also/0/levels/0/shares/0", 2), HasSubstr("a share"));
    EXPECT_THAT(damaged("/classes/1/fallback", Json::array()), HasSubstr("same number of trees"));
    EXPECT_THAT(damaged("/classes/1/fallback/0/features/0", "pet:value"), HasSubstr("unknown feature 'pet:value'"));
    EXPECT_THAT(damaged("/features", "paper"), HasSubstr("take no further volumes"));
}

TEST_F(SeveralVolumes, ACachedModelIsTrainedAgainOnlyWhenOneOfItsSourcesChanges) {
    Inputs sources = inputs();
    sources.objects[strokes_input] =
        Object::of(training_set(read_strokes(*open_volume(folder_ / "strokes.nrrd"), contrast_grid(), "")));
    DeviceStorage storage(device());
    Executor executor(device(), storage, true);
    const auto pool = std::make_shared<NodePool>();
    const auto trained = [&] {
        Graph graph(sources, {}, pool);
        graph.add(parse_step(all_steps(), "classify:also=pet"));
        executor.keep_only(graph.nodes());
        executor.run({{graph.result().shown}});
        return executor.object(graph.stages().front().maker);
    };
    const Object first = trained();
    sources.volumes["unused"] = source_of(upload(device(), second_contrast()));
    EXPECT_EQ(trained(), first);
    write_volume(folder_ / "moved.nrrd", second_contrast(partial_grid()));
    sources.volumes["pet"] = source_of(open_volume(folder_ / "moved.nrrd"));
    const Object second = trained();
    EXPECT_NE(second, first);
    EXPECT_EQ(trained(), second);
}

TEST_F(SeveralVolumes, ServeThePreviewAndTheDiagnostics) {
    write_volume(pet_, second_contrast(partial_grid()));
    Project project = project_of({train(",position=true,also=" + pet_), "classify"});
    project.stack.front().invocation.set("labels", {});
    project.strokes = as_strokes(read_strokes(*open_volume(folder_ / "strokes.nrrd"), contrast_grid(), "").painted,
                                 contrast_grid().size);
    OpenProject open{std::make_shared<DeviceVolume>(upload(device(), first_contrast())), project};
    Evaluator evaluator(device());
    const Box box{{0, 0, 10}, {37, 30, 1}};
    DeviceVolume early;
    const Evaluation evaluation =
        evaluator.evaluate(open, {}, [&](StepId, const Stage&, const Plan& plan, const ShownVolume& input) {
            early = plan.run_box(device(), input.volume, box, input.further);
        });
    evaluation.check();
    early.header.grid.size = box.size;
    EXPECT_TRUE(same_voxels(download(device(), early), cut_out(shown_result(evaluator, open), box)));

    const Classifier classifier = evaluator.classifier_of(evaluation, {}).value_or(Classifier{});
    const Model& model = classifier.trained->model;
    const Volume uncertainty = download(device(), uncertainty_of(device(), model, classifier.scan, classifier.further));
    EXPECT_EQ(uncertainty.at({12, 18, 11}), 0);
    const Samples samples = classifier.trained->trainer.value_or(Trainer({})).samples();
    EXPECT_THAT(importances(std::get<TreeModel>(model.rule), samples),
                Contains(testing::Field(&Importance::feature, testing::StartsWith("pet.nrrd: "))));
    EXPECT_EQ(evaluator.transferable_model(evaluation, {})->model.further().size(), 1);

    // The model of a scene holds for as long as its volumes do.
    Model marked = model;
    std::get<TreeModel>(marked.rule).edge_contrast = 123;
    open.project.keep_model(marked);
    const auto contrast_in_use = [&] {
        const Evaluation own = evaluator.evaluate(open, {});
        return std::get<TreeModel>(evaluator.model_of(own.graph.stages().front())->model.rule).edge_contrast;
    };
    EXPECT_EQ(contrast_in_use(), 123);
    write_volume(pet_, second_contrast(contrast_grid(), 2));
    EXPECT_NE(contrast_in_use(), 123);
}

TEST(ListsOfVolumes, KeepPlusSignsAndLeadFromTheFolderOfTheirRecipe) {
    EXPECT_THAT(split_names(join_names({"T1+Gd", "pet"})), ElementsAre("T1+Gd", "pet"));
    EXPECT_EQ(join_names({}), Value());
    const TemporaryFolder folder;
    Invocation step(classify_step);
    step.set("also", join_names({"pet", folder / "c++/t1.nrrd"}));
    const std::string text = recipe_to_text({{step}}, folder / "recipe.json");
    EXPECT_THAT(text, HasSubstr(R"(pet+./c\\+\\+/t1.nrrd)"));
    write_text(folder / "recipe.json", text);
    EXPECT_THAT(files_named_by(read_recipe(all_steps(), folder / "recipe.json").entries),
                ElementsAre(testing::Field(&NamedFile::name,
                                           std::filesystem::weakly_canonical(folder / "c++/t1.nrrd").string())));
}

}  // namespace
}  // namespace voxwright::test
