// What holds for every step of the catalogue. A new step is covered without an edit here.

#include "app/document/catalogue.hpp"
#include "classify/model_file.hpp"
#include "classify/steps.hpp"
#include "core/pipeline/runner.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

/// Values that make the step do something.
Invocation example_of(const Step& step) {
    Invocation invocation(step);
    for (const Parameter& parameter : step.parameters) {
        const auto* level = std::get_if<LevelType>(&parameter.type);
        if (level != nullptr && level->suggested) invocation.set(parameter.name, 40.0);
    }
    if (learns_from_strokes(invocation)) {
        const Model model{{{1, {{0, 20, 1}, {2, 9, 0.7}, {6, 0, -0.5}}}, {2, {{1, 13, 1}, {4, 0, 0.8}}}}};
        invocation.set("model", TextFile{"model", model_to_text(model)});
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
    Volume input_ = noise(VoxelType::int16, {45, 29, 23});
    Plan plan_ = example_of(*GetParam()).plan(input_.header());
};

TEST_P(EveryStep, GivesTheSameInPlaceAndLeavesASharedInputAlone) {
    const DeviceVolume kept = upload(device(), input_);
    const Volume apart = download(device(), run_step(device(), plan_, kept).volume);
    EXPECT_TRUE(same_voxels(download(device(), kept), input_));
    EXPECT_TRUE(same_voxels(download(device(), run_step(device(), plan_, upload(device(), input_)).volume), apart));
    EXPECT_TRUE(same_voxels(download(device(), time_step(device(), plan_, upload(device(), input_), 2).volume), apart));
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
    DeviceVolume result = run_step(device(), plan_, part).volume;
    result.header.grid.size = held.size;
    const Volume whole = download(device(), run_step(device(), plan_, upload(device(), input_)).volume);
    EXPECT_TRUE(same_voxels(cut_out(download(device(), result), {*plan_.reach, wanted.size}), cut_out(whole, wanted)));
}

TEST_P(EveryStep, NeedsNoMoreMemoryThanItPlans) {
    for (const KernelStyle style : {KernelStyle::cpu, KernelStyle::gpu}) {
        Device fresh(device().info(), {.style = style});
        run_step(fresh, plan_, upload(fresh, input_));
        EXPECT_LE(fresh.memory().peak, memory_needed(fresh, input_.header(), {plan_}));
        EXPECT_EQ(fresh.memory().in_use, 0);
    }
}

TEST_P(EveryStep, CanBeCancelled) {
    const Device::Watch watch(device(), {.should_stop = [] { return true; }});
    EXPECT_THROW(run_step(device(), plan_, upload(device(), input_)), Cancelled);
}

INSTANTIATE_TEST_SUITE_P(Catalogue, EveryStep, testing::ValuesIn(all_steps()), [](const auto& step) {
    std::string name = step.param->name;
    std::ranges::replace(name, '-', '_');
    return name;
});

TEST(LocalFilters, NeedTheirInputAndOneVolumeOfScratch) {
    for (const VoxelType type : all_voxel_types) {
        const Header header{.type = type, .grid = {.size = {512, 512, 512}}};
        for (const char* name : {"open", "gaussian"}) {
            const Plan plan = Invocation(find_step(all_steps(), name)).plan(header);
            EXPECT_LE(memory_needed(device(), header, {plan}), 2 * header.bytes() + header.bytes() / 20) << name;
        }
    }
}

}  // namespace
}  // namespace voxwright::test
