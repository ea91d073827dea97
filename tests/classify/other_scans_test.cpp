// What a model makes of scans that it was not painted on.

#include <random>

#include "classify/features/feature_slabs.hpp"
#include "classify/model/model_file.hpp"
#include "classify/prediction/prediction.hpp"
#include "classify/steps.hpp"
#include "core/pipeline/runner.hpp"
#include "core/pipeline/sample.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

constexpr Index3 bead_grid{48, 48, 32};

/// The first `count` of 18 balls.
bool is_in_bead(const Index3& at, int count) {
    const Vector3 within = centre_of({at[0] % 16, at[1] % 16, at[2] % 16}) - 8.0;
    return offset_of({at[0] / 16, at[1] / 16, at[2] / 16}, {3, 3, 2}) < count && glm::length(within) <= 6;
}

Volume beads(int count, double factor) {
    std::mt19937 random(count);
    std::normal_distribution<double> normal;
    return make_volume(VoxelType::uint16, bead_grid, [&](const Index3& at) {
        return factor * ((is_in_bead(at, count) ? 2000 : 1000) + 100 * normal(random));
    });
}

TEST(ModelForOtherScans, DependsNeitherOnHowFullAScanIsNorOnItsScale) {
    Painted painted;
    for_each_voxel(bead_grid, [&](const Index3& at) {
        if (at[0] % 2 + at[1] % 2 + at[2] % 2 == 0)
            painted.push_back({offset_of(at, bead_grid), is_in_bead(at, 18) ? std::uint8_t{2} : std::uint8_t{1}});
    });
    Trainer trainer({.is_transferable = true});
    trainer.add_scan({device(), upload(device(), beads(18, 1))}, {painted});
    const Model model = trainer.train();
    EXPECT_EQ(model_from_text(model_to_text(model), "model"), model);

    for (const auto& scene : {std::pair{0, 1.0}, {1, 1.0}, {9, 1.0}, {1, 1.7}, {18, 1.7}, {4, 0.1}}) {
        const auto [count, factor] = scene;
        const Volume scan = beads(count, factor);
        const StepResult result = run_step(device(), plan_prediction(model, scan.header()), upload(device(), scan));
        EXPECT_NEAR(result.report.findings.at("gain").front() * factor, 1, factor == 1 ? 0 : 0.02);
        const Volume labels = download(device(), result.volume);
        int wrong = 0;
        for_each_voxel(bead_grid,
                       [&](const Index3& at) { wrong += (labels.at(at) == 2) != is_in_bead(at, scene.first) ? 1 : 0; });
        EXPECT_LE(wrong, 30 * count) << count << " beads, times " << factor;
    }
}

TEST(PaintedVoxels, AreHeldAsRuns) {
    Painted painted;
    for (std::int64_t offset = 5; offset < 100000; ++offset)
        painted.push_back({offset, offset < 70 ? std::uint8_t{1} : std::uint8_t{2}});
    EXPECT_EQ(painted.runs().size(), 2);
    EXPECT_EQ(painted.size(), 99995);
    EXPECT_EQ(painted.between(69, 72, 60), (Painted{{11, 2}, {9, 1}, {10, 2}, {9, 7}}));
}

TEST(StoredModels, TheBrightnessStillCountsThePadding) {
    const auto row = [](const std::array<double, 4>& values) {
        return upload(device(),
                      make_volume(VoxelType::uint8, {4, 1, 1}, [&](const Index3& at) { return values.at(at[0]); }));
    };
    Slabs scan(device(), row({0, 0, 100, 200}));
    scan.set_sample({device(), row({0, 0, SampleFlags::all, SampleFlags::all})});
    FeatureSet features;
    features.normalisation = FeatureSet::Normalisation::brightness;
    EXPECT_NEAR(1 / gain_for(scan, features), 150, 0.01);
}

}  // namespace
}  // namespace voxwright::test
