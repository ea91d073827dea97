// What holds for every step of the catalogue. A new step is covered without an edit here.

#include "app/document/catalogue.hpp"
#include "classify/model_file.hpp"
#include "classify/retouch.hpp"
#include "classify/steps.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/chain.hpp"
#include "core/pipeline/recipe_file.hpp"
#include "core/pipeline/step_text.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

/// Values that make the step do something.
Invocation example_of(const Step& step) {
    const std::map<std::string, std::string> needed{
        {"scales", ":radii=1+2"},          {"crop", ":x=3..20"},
        {"resample", ":factor=0.6"},       {"spacing", ":size=2mm"},
        {"mask", ":with=input,fill=3"},    {"combine", ":with=input"},
        {"close", ":shape=ball,radius=2"}, {"vote", ":low=-9000,high=9000"},
        {"select", ":labels=2+4"},         {"keep", ":largest=3"},
        {"islands", ":min-voxels=3"},      {"tophat", ":shape=cone,radius=2"}};
    Invocation invocation =
        parse_step(all_steps(), step.name + (needed.contains(step.name) ? needed.at(step.name) : ""));
    for (const Parameter& parameter : step.parameters) {
        const auto* level = std::get_if<LevelType>(&parameter.type);
        if (level != nullptr && level->suggested) invocation.set(parameter.name, 40.0);
    }
    if (learns_from_strokes(invocation)) {
        const Tree first{{{37, 20}, {5, 900}, {17, 0}}, {1, -1, 0.5, -0.5}};
        const Tree second{{{0, 0}, {39, 9}, {10, 70}}, {-1, 1, 0.7F, -0.2F}};
        const Model model{
            TreeModel{{.scales = {0.3, 0.4, 0.6, 0.8}, .has_position = true}, {{1, {first}}, {2, {second}}}, 5000}};
        invocation.set("model", TextFile{"model", model_to_text(model)});
    }
    if (takes_touch_ups(invocation))
        invocation = with_touch_ups(invocation, {{45, 29, 23}, {{7, 3}, {8, 0}, {900, 2}}});
    if (step.name == "labels") {
        static const TemporaryFolder folder;
        write_volume(folder / "labels.nrrd", noise(VoxelType::uint8, {20, 13, 30}));
        invocation.set("file", folder / "labels.nrrd");
    }
    if (step.name == "convolve") {
        invocation.set("kernel", VolumeFile{"kernel", std::make_shared<Volume>(noise(VoxelType::float32, {3, 5, 3}))});
    }
    return invocation;
}

Volume cut_out(const Volume& volume, const Box& box) {
    return make_volume(volume.header().type, box.size, [&](const Index3& voxel) {
        return volume.at({voxel[0] + box.origin[0], voxel[1] + box.origin[1], voxel[2] + box.origin[2]});
    });
}

class EveryStep : public testing::TestWithParam<const Step*> {
protected:
    /// Steps that take a second volume get one with the same voxels.
    DeviceVolume run(Device& on, DeviceVolume input) const {
        const Block other =
            upload(on, download(on, {{input.header.type, {}, {.size = input.block.size()}}, input.block})).block;
        return run_step(on, plan_, std::move(input), &other).volume;
    }

    /// Noise would be thousands of labels, whose tables no plan counts.
    static Volume example_input() {
        const Index3 size{45, 29, 23};
        const std::array on_labels{"split", "keep", "islands", "select", "fill-holes", "distance"};
        if (std::ranges::count(on_labels, GetParam()->name) == 0) return noise(VoxelType::int16, size);
        return make_volume(VoxelType::int16, size,
                           [](const Index3& at) { return at[0] / 7 * (at[1] / 5) * (at[2] / 4 + 1) % 5; });
    }

    Volume input_ = example_input();
    Plan plan_ = example_of(*GetParam()).plan(input_.header());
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
    if (!plan_.reach) GTEST_SKIP() << "it is global";
    const Box wanted{{17, 11, 8}, {9, 5, 3}};
    Box held = wanted;
    for (int axis = 0; axis < 3; ++axis) {
        held.origin[axis] -= (*plan_.reach)[axis];
        held.size[axis] += 2 * (*plan_.reach)[axis];
    }
    DeviceVolume part = upload(device(), cut_out(input_, held));
    part.block.box = held;
    DeviceVolume result = run(device(), part);
    result.header.grid.size = held.size;
    const Volume whole = download(device(), run(device(), upload(device(), input_)));
    EXPECT_TRUE(same_voxels(cut_out(download(device(), result), {*plan_.reach, wanted.size}), cut_out(whole, wanted)));
}

TEST_P(EveryStep, NeedsNoMoreMemoryThanItPlans) {
    for (const KernelStyle style : {KernelStyle::cpu, KernelStyle::gpu}) {
        Device fresh(device().info(), {.style = style});
        const Recipe recipe{example_of(*GetParam())};
        {
            Chain chain(upload(fresh, input_), false);
            chain.keep_only_for(recipe);
            chain.apply(fresh, recipe.front());
        }
        EXPECT_LE(fresh.memory().peak, memory_needed(fresh, input_.header(), recipe));
        EXPECT_EQ(fresh.memory().in_use, 0);
    }
}

TEST_P(EveryStep, CanBeCancelled) {
    const Device::Watch watch(device(), {.should_stop = [] { return true; }});
    EXPECT_THROW(run(device(), upload(device(), input_)), Cancelled);
}

TEST_P(EveryStep, GivesTheSameFromARecipe) {
    const TemporaryFolder folder;
    const std::string text = recipe_to_text({{example_of(*GetParam())}});
    write_text(folder / "recipe.json", text);
    const std::vector<RecipeEntry> entries = read_recipe(all_steps(), folder / "recipe.json");
    EXPECT_EQ(recipe_to_text(entries), text);
    for (const Parameter& parameter : GetParam()->parameters)
        EXPECT_THAT(text, testing::HasSubstr('"' + parameter.name + '"'));
    const Volume direct = download(device(), run(device(), upload(device(), input_)));
    plan_ = entries.at(0).invocation.plan(input_.header());
    EXPECT_TRUE(same_voxels(download(device(), run(device(), upload(device(), input_))), direct));
}

INSTANTIATE_TEST_SUITE_P(Catalogue, EveryStep, testing::ValuesIn(all_steps()), [](const auto& step) {
    std::string name = step.param->name;
    std::ranges::replace(name, '-', '_');
    return name;
});

TEST(LocalFilters, NeedTheirInputAndOneVolumeOfScratch) {
    for (const VoxelType type : all_voxel_types) {
        const Header header{.type = type, .grid = {.size = {512, 512, 512}}};
        for (const char* name : {"open", "gaussian", "close:shape=ball,radius=7", "erode:shape=cone,radius=9", "median",
                                 "bilateral", "unsharp", "dilate", "mean", "tophat:radius=12",
                                 "blackhat:shape=ball,radius=3", "morph-gradient", "morph-gradient:radius=20"}) {
            EXPECT_LE(memory_needed(device(), header, parse_steps(all_steps(), {name})),
                      2 * header.bytes() + header.bytes() / 20)
                << name;
        }
        // Its labels are a volume of their own, so for bytes even the thinnest slabs come on top.
        EXPECT_LE(memory_needed(device(), header, parse_steps(all_steps(), {"scales"})),
                  bytes_per_voxel(type) == 1 ? 3 * header.bytes() : 2 * header.bytes() + header.bytes() / 4);
    }
}

}  // namespace
}  // namespace voxwright::test
