#include <cmath>
#include <numbers>
#include <set>

#include <gmock/gmock.h>

#include "app/engine/catalogue.hpp"
#include "classify/model/model_file.hpp"
#include "classify/prediction/prediction.hpp"
#include "classify/training/training.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/runner.hpp"
#include "core/pipeline/step_text.hpp"
#include "core/pipeline/volume_loading.hpp"
#include "tests/support/thread_ranks.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

namespace {

Model model_for(const Volume& scan, const Painted& painted) {
    Trainer trainer({.background = 1});
    trainer.add_scan({device(), upload(device(), scan)}, {painted});
    return trainer.train();
}

Volume labels_by(const Volume& scan, const Model& model) {
    return download(device(), run_step(device(), plan_prediction(model, scan.header()), upload(device(), scan)).volume);
}

Painted painted_where(const Index3& size, const std::function<std::uint8_t(const Index3&)>& label) {
    Painted painted;
    for_each_voxel(size, [&](const Index3& at) {
        if (label(at) != 0) painted.push_back({offset_of(at, size), label(at)});
    });
    return painted;
}

double dice_of(const Volume& labels, const std::function<bool(const Index3&)>& truth) {
    double common = 0;
    double both = 0;
    for_each_voxel(labels.size(), [&](const Index3& at) {
        const int count = (labels.at(at) != 0 ? 1 : 0) + (truth(at) ? 1 : 0);
        both += count;
        common += count == 2 ? 2 : 0;
    });
    return common / both;
}

bool splits_on(const Model& model, int first, int end) {
    for (const TreeEnsemble& ensemble : std::get<TreeModel>(model.rule).classes) {
        for (const Tree& tree : ensemble.trees) {
            if (std::ranges::any_of(tree.splits,
                                    [&](const Split& own) { return own.feature >= first && own.feature < end; }))
                return true;
        }
    }
    return false;
}

/// Two equally bright tubes that wind about each other, so that neither appearance nor position tells them apart.
class TwinVessels : public testing::Test {
protected:
    static double distance_from(int tube, const Index3& at) {
        const double angle = 0.13 * static_cast<double>(at[2]) + tube * std::numbers::pi;
        return glm::distance(centre_of({at[0], at[1], 0}),
                             Vector3{20 + 8 * std::cos(angle), 20 + 8 * std::sin(angle), 0});
    }
    static bool is_in_first(const Index3& at) { return distance_from(0, at) < 4; }

    const Index3 size_{41, 41, 120};
    const Volume grain_ = noise(VoxelType::float32, size_);
    const Volume scan_ = make_volume(VoxelType::int16, size_, [&](const Index3& at) {
        return (is_in_first(at) || distance_from(1, at) < 4 ? 300 : 0) + grain_.at(at) / 30;
    });
    const Painted strokes_ = painted_where(size_, [](const Index3& at) -> std::uint8_t {
        if (at[2] % 14 != 3) return 0;
        if (distance_from(0, at) < 2) return 2;
        return distance_from(1, at) < 2 || (at[1] == 20 && distance_from(0, at) > 6) ? 1 : 0;
    });
};

TEST_F(TwinVessels, OnlyThePaintedOneIsFollowed) {
    Model model = model_for(scan_, strokes_);
    const double with_distances = dice_of(labels_by(scan_, model), is_in_first);
    EXPECT_GT(with_distances, 0.93);
    EXPECT_EQ(model_from_text(model_to_text(model), ""), model);
    std::get<TreeModel>(model.rule).distance_weight = 0;
    EXPECT_LT(dice_of(labels_by(scan_, model), is_in_first), with_distances - 0.1);
}

TEST_F(TwinVessels, AtAnotherTimeNothingGrowsFromTheStrokes) {
    Model model = model_for(scan_, strokes_);
    ASSERT_GT(std::get<TreeModel>(model.rule).distance_weight, 0);
    model.strokes.are_from_other_time = true;
    const Volume later = labels_by(scan_, model);
    std::get<TreeModel>(model.rule).distance_weight = 0;
    EXPECT_TRUE(same_voxels(later, labels_by(scan_, model)));
}

TEST_F(TwinVessels, CellsThatStraddleSlabsAndRanksGiveTheSameDistances) {
    const std::vector<std::uint8_t> labels{1, 2};
    const auto distances_on = [&](const Slabs& scan) { return StrokeDistances::of(scan, {}, strokes_, labels, 9000); };
    const StrokeDistances whole = distances_on({device(), upload(device(), scan_)});
    ASSERT_EQ(whole.cells.factor[2], 3);
    const TemporaryFolder folder;
    write_volume(folder / "scan.nrrd", scan_);
    for (const int count : {1, 3}) {
        on_ranks(count, [&](Ranks& ranks) {
            Device own(device().info());
            const auto spread = std::make_shared<Spread>(
                Spread{.ranks = &ranks, .scratch_folder = folder.path(), .budget = 1 << 30, .most_depth = 2});
            const StrokeDistances parted =
                distances_on({own, scan_.header(), spread, store_of(open_volume(folder / "scan.nrrd"))});
            EXPECT_EQ(parted.left_out_error, whole.left_out_error);
            for_each_voxel(whole.cells.size, [&](const Index3& cell) {
                ASSERT_EQ(parted.logarithms[whole.cells.offset_of(cell)],
                          whole.logarithms[whole.cells.offset_of(cell)]);
            });
        });
    }
}

TEST_F(TwinVessels, SlabsNeedNoBufferLargerThanTheScanWithItsHalo) {
    const TemporaryFolder folder;
    write_volume(folder / "strokes.nrrd", as_label_volume(strokes_, scan_.header().grid));
    const std::vector<std::string> steps{"train:position=true,background=1,labels=" + folder / "strokes.nrrd",
                                         "classify"};
    const Graph graph = compile_for(scan_, parse_steps(all_steps(), steps));
    // The halo is 29 slices on each side, so a slab of float32 would be too large.
    const std::int64_t largest = block_bytes(scan_.header().type, {size_[0], size_[1], 80});
    stream(device(), Task::of(graph, folder / "out.nrrd"),
           {.scratch_folder = folder.path(), .largest_buffer = largest});
    EXPECT_TRUE(same_voxels(read_volume(folder / "out.nrrd"), run_steps(device(), scan_, steps)));
}

TEST(Following, GrainsThatNoStrokeTouchesAreFoundByTheirLook) {
    const Index3 size{80, 80, 16};
    const auto is_grain = [](const Index3& at) {
        return glm::distance(centre_of({at[0] % 16, at[1] % 16, at[2]}), Vector3{8, 8, 8}) < 6;
    };
    const Volume grain = noise(VoxelType::float32, size);
    const Volume scan = make_volume(VoxelType::int16, size,
                                    [&](const Index3& at) { return (is_grain(at) ? 300 : 0) + grain.at(at) / 30; });
    // One line through the first two grains of 25.
    const Model model = model_for(scan, painted_where(size, [&](const Index3& at) -> std::uint8_t {
                                      if (at[0] >= 32 || at[1] != 8 || at[2] != 8) return 0;
                                      return is_grain(at) ? 2 : 1;
                                  }));
    EXPECT_GT(dice_of(labels_by(scan, model), is_grain), 0.9);
    EXPECT_FALSE(splits_on(model, FeatureSet::first_of_texture, FeatureSet::first_of_position));
}

TEST(Following, FibresAreToldApartByTheirDirection) {
    const Index3 size{72, 72, 12};
    const auto runs_along_x = [](const Index3& at) { return (at[0] / 24 + at[1] / 24) % 2 == 1; };
    const Volume grain = noise(VoxelType::float32, size);
    const Volume scan = make_volume(VoxelType::int16, size, [&](const Index3& at) {
        return grain.at(runs_along_x(at) ? Index3{0, at[1], at[2]} : Index3{at[0], 0, at[2]}) + grain.at(at) / 2;
    });
    // Four of the nine squares are painted.
    const Model model = model_for(scan, painted_where(size, [&](const Index3& at) -> std::uint8_t {
                                      if (at[0] >= 48 || at[1] >= 48 || at[2] != 6 || at[0] % 24 != at[1] % 24)
                                          return 0;
                                      return runs_along_x(at) ? 2 : 1;
                                  }));
    EXPECT_TRUE(splits_on(model, FeatureSet::first_of_texture, FeatureSet::first_of_position));
    EXPECT_GT(dice_of(labels_by(scan, model), runs_along_x), 0.88);
}

TEST(Sampling, KeepsAShortStrokeBesideALargeOneAndMostOfItsChoiceWhenMoreIsPainted) {
    const Index3 size{64, 64, 64};
    const auto sampled = [&](bool has_short_stroke) {
        const Painted painted = painted_where(size, [&](const Index3& at) -> std::uint8_t {
            return (at[2] >= 16 && at[2] < 40) || (has_short_stroke && at[2] == 2 && at[1] == 9 && at[0] < 16) ? 1 : 0;
        });
        std::set<std::int64_t> offsets;
        for (const PaintedVoxel voxel : spread_out(painted, size, 2000)) offsets.insert(voxel.offset);
        return offsets;
    };
    const std::set<std::int64_t> before = sampled(false);
    const std::set<std::int64_t> after = sampled(true);
    EXPECT_EQ(after.size(), 2000);
    EXPECT_EQ(std::ranges::count_if(after,
                                    [&](std::int64_t offset) {
                                        return offset < offset_of({0, 0, 16}, size);
                                    }),
              16);
    EXPECT_EQ(std::ranges::count_if(after, [&](std::int64_t offset) { return before.contains(offset); }), 2000 - 16);
}

}  // namespace

}  // namespace voxwright::test
