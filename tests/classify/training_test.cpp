#include <cmath>

#include <gmock/gmock.h>

#include "classify/model/model_file.hpp"
#include "classify/prediction/prediction.hpp"
#include "classify/steps.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/runner.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

namespace {

using testing::AllOf;
using testing::HasSubstr;

Model trained(const Volume& scan, const Painted& painted, const Training& training = {}) {
    Trainer trainer(training);
    trainer.add_scan({device(), upload(device(), scan)}, {painted, {{1, "Air", {}, true}, {2, "Bone", {1, 1, 0.5}}}});
    return trainer.train();
}

Volume classified(const Volume& scan, const Model& model) {
    return download(device(), run_step(device(), plan_prediction(model, scan.header()), upload(device(), scan)).volume);
}

/// Two lines through the phantom, with one voxel of air painted as bone.
Painted lines_on(const Volume& scan) {
    Painted painted;
    for (const std::int64_t y : {20, 24}) {
        for (std::int64_t x = 0; x < scan.size()[0]; ++x) {
            const bool is_bone = scan.at({x, y, 20}) > 500 || (x == 2 && y == 20);
            painted.push_back({offset_of({x, y, 20}, scan.size()), is_bone ? std::uint8_t{2} : std::uint8_t{1}});
        }
    }
    return painted;
}

TEST(Training, PaintedVoxelsKeepTheirClassAndTheModelRefusesAnyOtherScan) {
    Volume scan = phantom();
    const Model model = trained(scan, lines_on(scan), {.rounds = 3, .depth = 1});
    EXPECT_EQ(trained(scan, lines_on(scan), {.rounds = 3, .depth = 1}), model);
    const Volume labels = classified(scan, model);
    for (const auto [offset, label] : lines_on(scan))
        EXPECT_EQ(labels.at(voxel_at(offset, scan.size())), label == 1 ? 0 : label);
    EXPECT_EQ(labels.header().names.at(0).name, "Bone");
    Header moved = scan.header();
    moved.grid.origin[0] += 20;
    EXPECT_THAT(error_of([&] { classified(make_volume(moved, [&](const Index3& at) { return scan.at(at); }), model); }),
                HasSubstr("uses position"));
    scan.set({50, 24, 20}, 7);
    EXPECT_THAT(error_of([&] { classified(scan, model); }), HasSubstr("uses position"));
}

TEST(Training, AConstantVolumeNanAndAClassOfOneVoxelGiveDefinedResults) {
    for (const double value : {5.0, std::nan("")}) {
        const Volume scan = make_volume(VoxelType::float32, {9, 7, 5}, [&](const Index3&) { return value; });
        for (const bool is_transferable : {false, true}) {
            const Volume labels = classified(
                scan, trained(scan, {{0, 1}, {1, 1}, {2, 1}, {300, 2}}, {.is_transferable = is_transferable}));
            EXPECT_EQ(labels.at({1, 1, 0}), 0);
            EXPECT_EQ(labels.at(voxel_at(300, scan.size())), is_transferable ? 0 : 2);
        }
    }
}

TEST(ModelFile, KeepsEveryBitAndRefusesWhatIsNotAModel) {
    Model model = trained(phantom(), lines_on(phantom()), {.rounds = 4});
    model.steps_before = {"gaussian:sigma=2"};
    const std::string text = model_to_text(model);
    EXPECT_EQ(model_from_text(text, "m.json"), model);
    const auto refusal = [&](const std::string& from, const std::string& to) {
        return error_of(
            [&] { model_from_text(std::string(text).replace(text.find(from), from.size(), to), "m.json"); });
    };
    EXPECT_THAT(refusal(R"("version":2)", R"("version":3)"), AllOf(HasSubstr("m.json"), HasSubstr("newer version")));
    EXPECT_THAT(refusal("voxwright-model", "other"), HasSubstr("not a Voxwright model"));
    EXPECT_THAT(refusal(R"("label":1)", R"("label":256)"), HasSubstr("from 1 to 255"));
    EXPECT_THAT(refusal(R"("features":[")", R"("features":["no_)"), HasSubstr("unknown feature"));
    EXPECT_THAT(refusal(R"("leaves":[)", R"("leaves":[0,)"), HasSubstr("not complete"));
    EXPECT_THAT(refusal(R"("scales":[)", R"("scales":[-)"), HasSubstr("out of range"));
    EXPECT_THAT(refusal(R"("runs":[)", R"("runs":[999)"), HasSubstr("out of range"));
    EXPECT_THAT(refusal("thresholds", "levels"), HasSubstr("missing"));
    EXPECT_THAT(refusal("[", ""), HasSubstr("not valid JSON"));
    EXPECT_THAT(refusal("[", std::string(100000, '[')), HasSubstr("nested too deeply"));
}

/// Flipped along x, with y and z exchanged, and with its values multiplied.
Volume turned(const Volume& volume, double factor) {
    Header header = volume.header();
    Grid& grid = header.grid;
    grid.origin = grid.position_of(centre_of({grid.size[0] - 1, 0, 0}));
    grid.axes = {-grid.axes[0], grid.axes[2], grid.axes[1]};
    std::swap(grid.size[1], grid.size[2]);
    std::swap(grid.spacing[1], grid.spacing[2]);
    if (factor != 1) header.type = VoxelType::float32;
    return make_volume(header, [&](const Index3& at) {
        return factor * volume.at({grid.size[0] - 1 - at[0], at[2], at[1]});
    });
}

double mean_dice(const Volume& labels, const Volume& truth) {
    std::map<double, std::array<double, 2>> overlaps;
    for_each_voxel(truth.size(), [&](const Index3& at) {
        // The truth's background is class 1.
        const double found = std::max(labels.at(at), 1.0);
        for (const double label : {found, truth.at(at)}) {
            overlaps[label][0] += found == truth.at(at) ? 1 : 0;
            ++overlaps[label][1];
        }
    });
    overlaps.erase(1);
    double sum = 0;
    for (const auto& [label, counts] : overlaps) sum += counts[0] / counts[1];
    return sum / static_cast<double>(overlaps.size());
}

/// The least Dice. That of the trees moves by 0.005 with their random draws, which any change of rounding renews.
struct RealScan {
    const char* name;
    double paper_dice, dice, scaling;
};

class RealScans : public testing::TestWithParam<RealScan> {};

TEST_P(RealScans, ReachTheirDiceAndAModelTransfers) {
    if (!std::filesystem::exists(shared_data())) GTEST_SKIP() << shared_data() << " is not there";
    const std::string stem = shared_data() / "volumes" / GetParam().name;
    const Volume scan = read_volume(stem + ".nrrd");
    const Volume truth = read_volume(stem + "_truth.nrrd");
    const Painted painted = read_strokes(*open_volume(stem + "_strokes.nrrd"), scan.header().grid).painted;
    const double paper = mean_dice(classified(scan, trained(scan, painted, {.follows_paper = true})), truth);
    const double usual = mean_dice(classified(scan, trained(scan, painted)), truth);
    EXPECT_GE(paper, GetParam().paper_dice);
    EXPECT_GE(usual, GetParam().dice);

    const Model model = trained(scan, painted, {.is_transferable = true});
    const double at_home = mean_dice(classified(scan, model), truth);
    const Volume abroad =
        classified(run_steps(device(), turned(scan, GetParam().scaling), {"resample:factor=1.5"}), model);
    const auto [x, y, z] = abroad.header().original_grid().spacing;
    const double away =
        mean_dice(run_steps(device(), abroad, {fmt::format("resample:spacing={}x{}x{}mm", x, y, z)}), turned(truth, 1));
    EXPECT_GE(away, at_home - 0.03);
    std::cout << fmt::format("Dice: paper {:.3f}, default {:.3f}; transferable {:.3f}, and on the copy {:.3f}\n", paper,
                             usual, at_home, away);
}

INSTANTIATE_TEST_SUITE_P(Shared, RealScans,
                         testing::Values(RealScan{"abdomen_ct", 0.72, 0.86, 1},
                                         RealScan{"hippocampus_mr", 0.44, 0.88, 1.7}),
                         [](const auto& scan) { return scan.param.name; });

}  // namespace

}  // namespace voxwright::test
