// What holds for every step of the catalogue. A new step is covered without an edit here.

#include <atomic>

#include "app/engine/catalogue.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/recipe_file.hpp"
#include "core/pipeline/step_text.hpp"
#include "tests/support/step_examples.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

std::int64_t memory_for(const Device& on, const Header& input, const Recipe& recipe) {
    return memory_needed(on, {{compile_for(input, recipe).result().shown}});
}

class EveryStep : public testing::TestWithParam<const Step*> {
protected:
    /// Steps that take a second volume get one with the same voxels.
    DeviceVolume run(Device& on, DeviceVolume input) const {
        const Block other =
            upload(on, download(on, {{input.header.type, {}, {.size = input.block.size()}}, input.block})).block;
        return run_step(on, plan_, std::move(input), &other).volume;
    }

    [[nodiscard]] Plan plan_of(const Invocation& invocation) const {
        return compile_for(input_, {invocation}).stages().front().step->plan;
    }

    Volume input_ = example_input(*GetParam());
    Plan plan_ = plan_of(example_of(*GetParam()));
};

TEST_P(EveryStep, GivesTheSameInPlaceAndLeavesASharedInputAlone) {
    const DeviceVolume kept = upload(device(), input_);
    const Volume apart = download(device(), run(device(), kept));
    EXPECT_TRUE(same_voxels(download(device(), kept), input_));
    EXPECT_TRUE(same_voxels(download(device(), run(device(), upload(device(), input_))), apart));
    EXPECT_TRUE(same_voxels(
        download(device(), time_step(device(), plan_, upload(device(), input_), 2, &kept.block).volume), apart));
}

TEST_P(EveryStep, IfLocalGivesTheSameOnABoxThatHoldsItsReach) {
    if (!plan_.halo) GTEST_SKIP() << "it is global";
    const Box wanted{{17, 11, 8}, {9, 5, 3}};
    Box held = wanted;
    for (int axis = 0; axis < 3; ++axis) {
        held.origin[axis] -= (*plan_.halo)[axis];
        held.size[axis] += 2 * (*plan_.halo)[axis];
    }
    DeviceVolume part = upload(device(), cut_out(input_, held));
    part.block.box = held;
    DeviceVolume result = run(device(), part);
    result.header.grid.size = held.size;
    const Volume whole = download(device(), run(device(), upload(device(), input_)));
    EXPECT_TRUE(same_voxels(cut_out(download(device(), result), {*plan_.halo, wanted.size}), cut_out(whole, wanted)));
}

TEST_P(EveryStep, NeedsNoMoreMemoryThanItPlans) {
    for (const KernelStyle style : {KernelStyle::cpu, KernelStyle::gpu}) {
        Device fresh(device().info(), {.style = style});
        const Recipe recipe{example_of(*GetParam())};
        run_recipe(fresh, input_, recipe);
        EXPECT_LE(fresh.memory().peak, memory_for(fresh, input_.header(), recipe));
        EXPECT_EQ(fresh.memory().in_use, 0);
    }
}

TEST_P(EveryStep, NeedsNoMoreMemoryThanItPlansForMasksAndLabels) {
    for (const Kind kind : {Kind::mask, Kind::labels}) {
        if (kind == Kind::labels && GetParam()->on_labels.effect == Effect::refuses) continue;
        Device fresh(device().info());
        const Volume input = example_segmentation(kind);
        const Recipe recipe{example_for_segmentations(*GetParam())};
        run_recipe(fresh, input, recipe);
        EXPECT_LE(fresh.memory().peak, memory_for(fresh, input.header(), recipe)) << name_of(kind);
    }
}

TEST_P(EveryStep, CanBeCancelledWhileItRunsAndGivesItsMemoryBack) {
    int polls = 0;
    const auto run_until = [&](int last_poll) {
        DeviceVolume input = upload(device(), input_);
        polls = 0;
        const Device::Watch watch(device(), {.should_stop = [&] { return ++polls >= last_poll; }});
        run(device(), std::move(input));
    };
    run_until(std::numeric_limits<int>::max());
    const std::int64_t in_use = device().memory().in_use;
    // The runner polls once before the step starts. A local step may launch no kernel at all.
    const int all = polls;
    if (plan_.sweep) {
        EXPECT_GT(all, 1);
    }
    for (const int last_poll : {all / 2 + 1, all}) {
        EXPECT_THROW(run_until(last_poll), Cancelled) << last_poll;
        EXPECT_EQ(device().memory().in_use, in_use) << last_poll;
    }
}

TEST_P(EveryStep, GivesTheSameFromARecipe) {
    const TemporaryFolder folder;
    const std::string text = recipe_to_text({{example_of(*GetParam())}}, folder / "recipe.json");
    write_text(folder / "recipe.json", text);
    const std::vector<RecipeEntry> entries = read_recipe(all_steps(), folder / "recipe.json").entries;
    EXPECT_EQ(recipe_to_text(entries, folder / "recipe.json"), text);
    for (const Parameter& parameter : GetParam()->parameters)
        EXPECT_THAT(text, testing::HasSubstr('"' + parameter.name + '"'));
    const Volume direct = download(device(), run(device(), upload(device(), input_)));
    plan_ = plan_of(entries.at(0).invocation);
    EXPECT_TRUE(same_voxels(download(device(), run(device(), upload(device(), input_))), direct));
}

INSTANTIATE_TEST_SUITE_P(Catalogue, EveryStep, testing::ValuesIn(steps_that_give_volumes()), step_case_name);

class EveryStepWithAnotherResult : public testing::TestWithParam<const Step*> {
protected:
    Volume input_ = example_input(*GetParam());
    Graph graph_ = compile_for(input_, {example_of(*GetParam())});
};

TEST_P(EveryStepWithAnotherResult, GivesItAndPassesItsInputOn) {
    EXPECT_TRUE(same_voxels(run_recipe(device(), input_, {example_of(*GetParam())}), input_));
    const Object result = perform(device(), Task::of(graph_), {}).reports.at(graph_.stages().front().step).result;
    EXPECT_GT(text_of_result(result).size(), 100);
}

TEST_P(EveryStepWithAnotherResult, CanBeCancelledWhileItRunsAndGivesItsMemoryBack) {
    int polls = 0;
    const std::int64_t in_use = device().memory().in_use;
    const auto run_until = [&](int last_poll) {
        std::atomic<int> count = 0;
        bool has_begun = false;
        Task task = Task::of(graph_);
        task.hooks.before = [&](const NodeRef&, const Plan&, Operands&) { has_begun = true; };
        perform(device(), task, {.progress = {.should_stop = [&] { return has_begun && ++count >= last_poll; }}});
        polls = count;
    };
    run_until(std::numeric_limits<int>::max());
    ASSERT_GT(polls, 3);
    EXPECT_THROW(run_until(polls / 2 + 1), Cancelled);
    EXPECT_EQ(device().memory().in_use, in_use);
}

INSTANTIATE_TEST_SUITE_P(Catalogue, EveryStepWithAnotherResult, testing::ValuesIn(steps_that_give_volumes(false)),
                         step_case_name);

TEST(LocalFilters, NeedTheirInputAndOneVolumeOfScratch) {
    for (const VoxelType type : all_voxel_types) {
        const Header header{.type = type, .grid = {.size = {512, 512, 512}}};
        for (const char* name : {"open", "gaussian", "close:shape=ball,radius=7", "erode:shape=cone,radius=9", "median",
                                 "bilateral", "unsharp", "dilate", "mean", "tophat:radius=12",
                                 "blackhat:shape=ball,radius=3", "morph-gradient", "morph-gradient:radius=20"}) {
            EXPECT_LE(memory_for(device(), header, parse_steps(all_steps(), {name})),
                      2 * header.bytes() + header.bytes() / 20)
                << name;
        }
        // Its labels are a volume of their own, so for bytes even the thinnest slabs come on top.
        EXPECT_LE(memory_for(device(), header, parse_steps(all_steps(), {"scales"})),
                  bytes_per_voxel(type) == 1 ? 3 * header.bytes() : 2 * header.bytes() + header.bytes() / 4);
    }
}

}  // namespace
}  // namespace voxwright::test
