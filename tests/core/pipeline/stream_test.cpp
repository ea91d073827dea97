// Size changes only how long a job takes: slabs and ranks give what one piece gives.

#include "app/engine/catalogue.hpp"
#include "classify/steps.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/step_text.hpp"
#include "core/pipeline/task.hpp"
#include "filters/measure/measure.hpp"
#include "tests/support/particles.hpp"
#include "tests/support/step_examples.hpp"
#include "tests/support/thread_ranks.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Cut {
    int ranks = 1;
    /// Of a slab; 0 for one piece.
    std::int64_t depth = 0;
    KernelStyle style = device().style();
};

struct Gain {
    Volume volume;
    std::vector<Findings> findings;
    /// Of the last step, if that gives no volume.
    Object result;
};

class Streaming : public testing::Test {
protected:
    Gain run(const Volume& input, Recipe recipe, const Cut& cut, bool measures = false) {
        write_volume(folder_ / "in.nrrd", input);
        if (measures) recipe.emplace_back(measure_step);
        std::vector<Findings> findings;
        Object result;
        on_ranks(cut.ranks, [&](Ranks& ranks) {
            const auto source =
                std::make_shared<VolumeSource>(VolumeSource{"", input.header(), open_volume(folder_ / "in.nrrd")});
            const Graph graph = compile(recipe, {.original = source, .objects = objects_});
            const Task task = Task::of(graph, folder_ / output_);
            Device& own = device_of(ranks.own(), cut.style);
            const Spread spread{.ranks = &ranks, .scratch_folder = folder_.path(), .most_depth = cut.depth};
            const Reports reports = cut.depth > 0 ? stream(own, task, spread) : perform(own, task, spread).reports;
            EXPECT_EQ(own.memory().in_use, 0);
            if (ranks.own() != 0) return;
            for (const Stage& stage : graph.stages())
                findings.emplace_back(reports.at(stage.step).findings).erase("feret_ms");
            result = reports.at(graph.stages().back().step).result;
        });
        EXPECT_THAT(folder_.names(), testing::UnorderedElementsAre("in.nrrd", output_));
        return {read_volume(folder_ / output_), findings, result};
    }

    [[nodiscard]] Task task_on_file(const std::vector<std::string>& words,
                                    const std::string& output = "out.nrrd") const {
        return Task::of(compile(steps(words), {source_of(open_volume(folder_ / "in.nrrd"))}), folder_ / output);
    }

    void expect_same_however_cut(const Volume& input, const Recipe& recipe, bool measures = false,
                                 const std::vector<Cut>& cuts = usual_cuts()) {
        for (const Cut& cut : cuts) {
            SCOPED_TRACE(fmt::format("{} ranks, slabs of {}", cut.ranks, cut.depth));
            const Gain whole = run(input, recipe, {.style = cut.style}, measures);
            const Gain parted = run(input, recipe, cut, measures);
            EXPECT_TRUE(same_voxels(parted.volume, whole.volume));
            EXPECT_EQ(parted.volume.header().grid, whole.volume.header().grid);
            EXPECT_EQ(parted.findings, whole.findings);
            EXPECT_EQ(text_of(parted.result), text_of(whole.result));
            if (measures) {
                EXPECT_GT(whole.result.as<Table>()->rows(), 0);
            }
        }
    }

    static Recipe steps(const std::vector<std::string>& words) { return parse_steps(all_steps(), words); }

    static std::vector<Cut> usual_cuts() {
        return {{1, 1, KernelStyle::cpu}, {1, 5, KernelStyle::gpu}, {2, 4}, {3, 100}};
    }

    static std::string text_of(const Object& result) {
        const auto table = result.as<Table>();
        const double fraction = table ? table->fraction.value_or(VolumeFraction{}).value : 0;
        return result ? fmt::format("{:.10g} {}", fraction, text_of_result(result)) : "";
    }

    /// They last, and so do their programs.
    static Device& device_of(int rank, KernelStyle style) {
        static std::mutex mutex;
        static std::map<std::pair<int, KernelStyle>, Device> devices;
        const std::scoped_lock lock(mutex);
        return devices.try_emplace({rank, style}, device().info(), DeviceOptions{.style = style}).first->second;
    }

    TemporaryFolder folder_;
    std::string output_ = "out.nrrd";
    decltype(Inputs::objects) objects_;
};

class EveryStepStreamed : public Streaming, public testing::WithParamInterface<const Step*> {};

TEST_P(EveryStepStreamed, GivesTheSameInSlabsAndOnRanks) {
    // Surfaces are made by one process.
    const std::vector<Cut> cuts = GetParam()->gives == DataType::surfaces ? std::vector<Cut>{{1, 5}} : usual_cuts();
    expect_same_however_cut(example_input(*GetParam()), {example_of(*GetParam())}, false, cuts);
}

TEST_P(EveryStepStreamed, GivesTheSameForLabels) {
    if (GetParam()->on_labels.effect != Effect::adapts) GTEST_SKIP() << "it has no method of its own for them";
    expect_same_however_cut(example_segmentation(Kind::labels), {example_for_segmentations(*GetParam())}, false,
                            {{1, 2}, {3, 5}});
}

INSTANTIATE_TEST_SUITE_P(Catalogue, EveryStepStreamed, testing::ValuesIn(all_steps()), step_case_name);

TEST_F(Streaming, ASpiralThroughEverySlabIsOneParticle) {
    const Volume path = spiral(21);
    EXPECT_EQ(run(path, steps({"label:connectivity=6"}), {3, 1}, true).result.as<Table>()->rows(), 1);
    for (const char* step : {"label:connectivity=6", "fill-holes", "distance", "split", "hysteresis:low=1,high=1"})
        expect_same_however_cut(path, steps({step}), step[0] != 'd');
}

TEST_F(Streaming, RandomMasksGiveTheSameLabelsAndTables) {
    for (const unsigned seed : {1U, 2U, 3U}) {
        const Volume mask = with_kind(random_mask(VoxelType::uint8, {19, 14, 25}, 0.1 + 0.2 * seed, seed), Kind::mask);
        for (const char* step :
             {"label:connectivity=6", "label:connectivity=18", "label", "split", "fill-holes", "keep:largest=1"}) {
            SCOPED_TRACE(fmt::format("{}, seed {}", step, seed));
            expect_same_however_cut(mask, steps({step}), true, {{1, seed}, {3, 3}});
        }
    }
}

TEST_F(Streaming, TheSampleAndTheScanFollowTheSteps) {
    const Volume scan = grains();
    Header padded = scan.header();
    padded.sample.padding = {0, 0};
    const Volume input = make_volume(padded, [&](const Index3& at) { return at[0] + at[2] < 9 ? 0 : scan.at(at); });
    expect_same_however_cut(
        input,
        steps({"region:shape=box,y=2..", "treat-as:kind=mask,as=inner", "mask:from=input,with=inner,border=true",
               "resample:spacing=1.3", "crop:z=1..", "median", "otsu", "keep:border=false"}),
        true, {{1, 2}, {3, 5}});
    expect_same_however_cut(input, steps({"region", "gaussian"}), false, {{2, 3}});
}

TEST_F(Streaming, SlabsUseTheWholeBudgetAndGetThinnerIfMemoryIsRefused) {
    const Volume scan = noise(VoxelType::uint16, {128, 96, 200});
    write_volume(folder_ / "in.nrrd", scan);
    const std::vector<std::string> words{"gaussian:sigma=4", "threshold:low=32768", "label"};
    // One allocation's worth is less than the thinnest slabs take.
    for (const DeviceOptions& options : {DeviceOptions{.memory_budget = 12 << 20, .largest_buffer_bytes = 3 << 20},
                                         DeviceOptions{.refuses_beyond_bytes = 9 << 20}}) {
        Device limited(device().info(), options);
        const Task task = task_on_file(words);
        EXPECT_TRUE(perform(limited, task, {.scratch_folder = folder_.path()}).is_in_slabs);
        EXPECT_GT(limited.memory().peak, 3 << 20);
        EXPECT_TRUE(same_voxels(read_volume(task.output), run_steps(device(), scan, words)));
    }
}

TEST_F(Streaming, TheParticleRecipeGivesTheSameTable) {
    expect_same_however_cut(
        grains(),
        steps({"crop:z=1..", "region", "gaussian:sigma=1", "otsu", "fill-holes", "split", "keep:min-voxels=9"}), true);
    expect_same_however_cut(grains(), enabled_steps(recipe_named("particles").entries), true);
    expect_same_however_cut(grains(), steps({"median", "vote", "label", "resample:factor=0.7"}), true);
}

TEST_F(Streaming, AFloodWindsThroughTheSlabsOfItsMask) {
    const Volume path = spiral(13);
    const Volume input = make_volume(VoxelType::uint8, path.size(), [&](const Index3& at) {
        return path.at(at) * (at[0] + at[1] == 0 && at[2] % 12 == 0 ? 9 : at[1] % 2 == 0 ? 5 : 6);
    });
    expect_same_however_cut(input,
                            steps({"threshold:low=9,as=seeds", "threshold:from=input,low=1,as=path",
                                   "watershed:from=input,seeds=seeds,with=path"}),
                            true, {{1, 2}, {3, 3}});
}

TEST_F(Streaming, WhatNeedsTheWholeVolumeIsRefusedAtOnce) {
    write_volume(folder_ / "in.nrrd", with_kind(random_mask(VoxelType::uint8, {64, 64, 200}, 0.7), Kind::mask));
    Device small(device().info(), {.memory_budget = 12 << 20});
    const std::string refusal = error_of([&] {
        perform(small, task_on_file({"median", "morphometry:tortuosity=true"}), {.scratch_folder = folder_.path()});
    });
    EXPECT_THAT(refusal, testing::ContainsRegex("needs the whole volume.* takes [0-9.]+ MiB"));
    EXPECT_EQ(small.memory().peak, 0);
}

TEST_F(Streaming, NamedResultsAndRowsOfLocalStepsGiveTheSame) {
    expect_same_however_cut(
        phantom(), steps({"gaussian:as=smooth", "dilate:radius=2", "combine:with=smooth", "median",
                          "threshold:low=0,as=body", "invert:from=input", "mask:with=body", "combine:with=input"}));
}

TEST_F(Streaming, AFileOnAnotherGridIsResampledAlike) {
    const TemporaryFolder others;
    const Grid grid{.size = {17, 13, 21}, .oriented = true, .physical = true};
    const Grid turned{.size = {15, 15, 12},
                      .spacing = {1.3, 1.1, 2},
                      .origin = {1, -2, 0.4},
                      .axes = {{1, 0, 0}, {0, 0.96, 0.28}, {0, -0.28, 0.96}},
                      .oriented = true,
                      .physical = true};
    const Volume values = noise(VoxelType::int16, turned.size);
    write_volume(others / "pet.nrrd", make_volume({.type = VoxelType::int16, .grid = turned},
                                                  [&](const Index3& at) { return values.at(at); }));
    expect_same_however_cut(Volume({.type = VoxelType::int16, .grid = grid}),
                            steps({"combine:with=" + others / "pet.nrrd"}));
}

TEST_F(Streaming, RanksWithNoSlabTakePart) {
    const Volume thin = cut_out(grains(), {{0, 0, 20}, {grains().size()[0], grains().size()[1], 2}});
    expect_same_however_cut(thin, steps({"gaussian", "otsu", "fill-holes", "split", "islands:min-voxels=3"}), true,
                            {{4, 8}});
    expect_same_however_cut(thin, steps({"vote", "distance"}), false, {{4, 8}});
}

TEST_F(Streaming, RanksWriteZarrTogether) {
    output_ = "out.zarr";
    expect_same_however_cut(noise(VoxelType::uint16, {21, 9, 150}), steps({"gaussian", "otsu", "label"}), true,
                            {{3, 20}});
}

TEST_F(Streaming, TrainingGivesTheSameLabels) {
    NamedStrokes strokes;
    const Index3 size = phantom().size();
    for (std::int64_t z = 3; z < 38; ++z) {
        for (const auto& [x, label] : {std::pair{1, 1}, {16, 2}, {34, 3}})
            strokes.painted.push_back({offset_of({x, 24, z}, size), static_cast<std::uint8_t>(label)});
    }
    objects_[strokes_input] = Object::of(training_set(strokes));
    for (const char* train : {"train:rounds=8,position=true", "train:rounds=8"}) {
        expect_same_however_cut(phantom(), steps({"median", train, "classify"}), true, {{1, 7}, {3, 9}});
    }
}

TEST_F(Streaming, WhatDoesNotFitGoesInSlabsWithinTheBudget) {
    const Volume input = noise(VoxelType::int16, {64, 64, 1200});
    write_volume(folder_ / "in.nrrd", input);
    Device small(device().info(), {.memory_budget = input.header().bytes() / 2});
    std::vector<double> fractions;
    const Task task = task_on_file({"gaussian:sigma=1.5", "open", "otsu"});
    const Spread spread{.scratch_folder = folder_.path(),
                        .progress = {[&](double fraction) { fractions.push_back(fraction); }}};
    EXPECT_TRUE(perform(small, task, spread).is_in_slabs);
    EXPECT_TRUE(
        same_voxels(read_volume(task.output), run_steps(device(), input, {"gaussian:sigma=1.5", "open", "otsu"})));
    EXPECT_TRUE(std::ranges::is_sorted(fractions));
    EXPECT_GT(fractions.back(), 0.7);
}

TEST_F(Streaming, TablesLargerThanTheMemoryReachTheDeviceASlabAtATime) {
    // Its 1,440,000 specks would take 5.5 MiB at four bytes each.
    const Volume specks = make_volume(VoxelType::uint8, {120, 120, 800},
                                      [](const Index3& at) { return (at[0] | at[1] | at[2]) % 2 == 0; });
    write_volume(folder_ / "in.nrrd", specks);
    for (const char* step : {"split", "islands:min-voxels=2"}) {
        Device small(device().info(), {.memory_budget = 5 << 20});
        const Task task = task_on_file({"treat-as:kind=mask", step});
        stream(small, task, {.scratch_folder = folder_.path()});
        EXPECT_TRUE(same_voxels(read_volume(task.output), run_steps(device(), specks, {"treat-as:kind=mask", step})));
    }
}

TEST_F(Streaming, TheDistanceOfATallScanIsCutToFitOrRefusedAtOnce) {
    const Volume tall = random_mask(VoxelType::uint8, {128, 6, 1500}, 0.9);
    write_volume(folder_ / "in.nrrd", tall);
    const Task task = task_on_file({"distance"});
    Device enough(device().info(), {.memory_budget = 6 << 20});
    stream(enough, task, {.scratch_folder = folder_.path()});
    EXPECT_TRUE(same_voxels(read_volume(task.output), run_steps(device(), tall, {"distance"})));
    Device small(device().info(), {.memory_budget = 3 << 20});
    EXPECT_THAT(error_of([&] { stream(small, task, {.scratch_folder = folder_.path()}); }), HasSubstr("Even in slabs"));
    EXPECT_EQ(small.memory().peak, 0);
}

TEST_F(Streaming, CancellingLeavesNothing) {
    write_volume(folder_ / "in.nrrd", phantom());
    for (const char* name : {"out.nrrd", "out.zarr"}) {
        double done = 0;
        const Task task = task_on_file({"gaussian", "otsu", "median"}, name);
        const Progress progress{[&](double fraction) { done = fraction; }, [&] { return done > 0.7; }};
        EXPECT_THROW(stream(device(), task, {.scratch_folder = folder_.path(), .most_depth = 3, .progress = progress}),
                     Cancelled);
        EXPECT_THAT(folder_.names(), ElementsAre("in.nrrd"));
    }
}

TEST_F(Streaming, TooLittleDiskShowsBeforeAnyWork) {
    // A sparse file of a tebibyte.
    write_text(folder_ / "in.raw", "");
    std::filesystem::resize_file(folder_ / "in.raw", std::int64_t{1} << 40);
    const auto refusal = [&](const std::vector<std::string>& words, const char* output) {
        const SourceRef source =
            source_of(open_volume(folder_ / "in.raw", {}, {.raw = RawLayout{{2048, 2048, 1 << 18}}}));
        const Task task = Task::of(compile(steps(words), {source}), folder_ / output);
        return error_of([&] {
            perform(device(), task,
                    {.scratch_folder = folder_.path(), .progress = {[](double) { throw Error("Work began."); }}});
        });
    };
    if (std::filesystem::space(folder_.path()).available >> 41 != 0) GTEST_SKIP() << "the disk is too large";
    EXPECT_THAT(refusal({"convert:type=float32"}, "out.nrrd"), HasSubstr("'out.nrrd' would take 4.0 TiB"));
    EXPECT_THAT(refusal({"convert:type=float32"}, "out.zarr"), HasSubstr("'out.zarr' would take"));
    EXPECT_THAT(refusal({"threshold:low=1", "label"}, "out.nrrd"), HasSubstr("temporary files would take"));
    EXPECT_THAT(folder_.names(), ElementsAre("in.raw"));
}

}  // namespace
}  // namespace voxwright::test
