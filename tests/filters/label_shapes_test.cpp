// Smoothing labels, filling between slices, and comparing and measuring segments.

#include <numeric>

#include "app/engine/catalogue.hpp"
#include "core/compute/gaussian_taps.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/runner.hpp"
#include "core/pipeline/step_text.hpp"
#include "core/table.hpp"
#include "filters/labels/voxel_loop.hpp"
#include "filters/measure/medians.hpp"
#include "tests/support/edits.hpp"

namespace voxwright::test {
namespace {

class LabelShapeKernels : public KernelTest {
protected:
    static Volume labels_of(const Index3& size, const std::function<double(const Index3&)>& label) {
        return make_volume(
            {type() == VoxelType::float32 ? VoxelType::uint32 : type(), Kind::labels, oblique_grid(size)}, label);
    }
};

/// The weight of each label around a voxel, under twice a Gaussian less one that is twice as wide.
std::map<double, double> smoothed_weights(const Volume& labels, const Index3& voxel, double sigma) {
    std::map<double, double> weights;
    for (const int pass : {0, 1}) {
        const std::vector<float> taps = gaussian_taps(Vector3(sigma * (1 + pass))).front();
        const std::int64_t radius = std::ssize(taps) / 2;
        for_each_offset({radius, radius, radius}, [&](const Index3& offset) {
            weights[labels.at(nearest_voxel(voxel, offset, labels.size()))] +=
                (2.0 - 3 * pass) * taps[offset[0] + radius] * taps[offset[1] + radius] * taps[offset[2] + radius];
        });
    }
    return weights;
}

TEST_P(LabelShapeKernels, SmoothingEqualsItsDefinition) {
    const Volume grain = noise(VoxelType::uint8, {18, 7, 5});
    const Volume labels =
        labels_of(grain.size(), [&](const Index3& at) { return (at[0] / 5 + (grain.at(at) > 190 ? 1 : 0)) % 4; });
    const Volume result = run_steps(styled_device(), labels, {"smooth-labels:sigma=0.8"});
    const Volume partly = run_steps(styled_device(), labels, {"smooth-labels:sigma=0.8,labels=1+2"});
    EXPECT_FALSE(same_voxels(result, labels));
    for_each_voxel(labels.size(), [&](const Index3& at) {
        std::map<double, double> weights = smoothed_weights(labels, at, 0.8);
        const double background = weights[0];
        weights.erase(0);
        if (std::abs(background - 0.5) < 1e-4) return;
        ASSERT_EQ(result.at(at) == 0, background > 0.5);
        for (const auto& entry : weights) ASSERT_TRUE(background > 0.5 || weights[result.at(at)] > entry.second - 1e-4);
        ASSERT_EQ(partly.at(at), labels.at(at) == 3 || result.at(at) == 3 ? labels.at(at) : result.at(at));
    });
}

TEST_P(LabelShapeKernels, FillingBetweenSlicesFindsEachLabelsAxisAndKeepsWhatIsDrawn) {
    const auto body = [](const Index3& at) {
        if (at[0] >= 1 && at[0] <= 7 && at[1] <= 6 && at[2] >= 1 && at[2] <= 8) return 1;
        return at[0] >= 10 && at[1] >= 3 && at[1] <= 10 && at[2] >= 2 ? 2 : 0;
    };
    const Index3 size{19, 12, 10};
    const Volume drawn = labels_of(size, [&](const Index3& at) {
        if (at == Index3{4, 3, 3}) return 7;
        const bool is_drawn = body(at) == 1 ? at[2] == 1 || at[2] == 5 || at[2] == 8 : at[0] % 4 == 2;
        return is_drawn ? body(at) : 0;
    });
    EXPECT_TRUE(close_to(
        run_steps(styled_device(), drawn, {"fill-between"}),
        [&](const Index3& at) { return drawn.at(at) == 7 ? 7 : body(at); }, 0));
    EXPECT_TRUE(close_to(
        run_steps(styled_device(), drawn, {"fill-between:axis=x"}),
        [&](const Index3& at) { return body(at) == 2 ? 2 : drawn.at(at); }, 0));
}

std::vector<Vector3> surface_of(const Volume& labels, double label) {
    std::vector<Vector3> points;
    const Grid& grid = labels.header().grid;
    for_each_voxel(grid.size, [&](const Index3& at) {
        bool is_surface = false;
        for_each_offset({1, 1, 1}, [&](const Index3& offset) {
            const Index3 other = nearest_voxel(at, offset, grid.size);
            is_surface |= glm::length(centre_of(offset)) == 1 && (other == at || labels.at(other) != label);
        });
        if (is_surface && labels.at(at) == label) points.push_back(grid.position_of(centre_of(at)));
    });
    return points;
}

void add_distances(const std::vector<Vector3>& from, const std::vector<Vector3>& to, std::vector<double>& all) {
    for (const Vector3& point : from) {
        double& nearest = all.emplace_back(infinity);
        for (const Vector3& other : to) nearest = std::min(nearest, glm::distance(point, other));
    }
}

TEST_P(LabelShapeKernels, ComparingEqualsItsDefinition) {
    const Volume a = labels_of({18, 9, 7}, [](const Index3& at) { return at[0] + at[1] < 12 ? 1 : at[0] / 17 * 3; });
    const Volume b =
        labels_of(a.size(), [](const Index3& at) { return at[0] + 2 * at[2] < 15 && at[1] > 1 ? 1 : at[1] / 8 * 4; });
    const TemporaryFolder folder;
    write_volume(folder / "b.nrrd", b);
    const auto table = reports_of(styled_device(), a, {"compare:with=" + folder / "b.nrrd"}).back().result.as<Table>();
    ASSERT_THAT(table->values("label"), testing::ElementsAre(1, 3, 4));

    std::vector<double> distances;
    add_distances(surface_of(a, 1), surface_of(b, 1), distances);
    add_distances(surface_of(b, 1), surface_of(a, 1), distances);
    std::ranges::sort(distances);
    const double rank = 0.95 * static_cast<double>(distances.size() - 1);
    const auto below = static_cast<std::size_t>(rank);
    const auto voxels = [](const Volume& volume) { return static_cast<double>(count_of(volume, 1)); };
    const Volume both = labels_of(a.size(), [&](const Index3& at) { return a.at(at) == 1 && b.at(at) == 1; });
    EXPECT_THAT(table->values("dice"), testing::ElementsAre(2 * voxels(both) / (voxels(a) + voxels(b)), 0, 0));
    EXPECT_NEAR(table->values("hausdorff_95")[0],
                std::lerp(distances[below], distances[below + 1], rank - std::floor(rank)), 1e-9);
    EXPECT_NEAR(table->values("mean_surface_distance")[0],
                std::accumulate(distances.begin(), distances.end(), 0.0) / static_cast<double>(distances.size()), 1e-9);
    EXPECT_NEAR(table->values("volume_b")[0], voxels(b) * 0.7 * 1.1 * 1.9, 1e-9);
    EXPECT_TRUE(std::isnan(table->values("hausdorff_95")[1]));
}

TEST_P(LabelShapeKernels, MediansAreExact) {
    const Volume labels =
        labels_of({19, 7, 5}, [](const Index3& at) { return at == Index3{} ? 9 : (at[0] + at[1]) / 6; });
    Volume values = noise(type(), labels.size());
    if (type() == VoxelType::float32) values.set({7, 0, 0}, NAN);
    const std::vector<std::uint32_t> listed{1, 2, 3, 4, 8, 9};
    Device& own = styled_device();
    const std::vector<double> medians =
        medians_of_labels({own, upload(own, labels)}, {own, upload(own, values)}, listed);
    for (std::size_t i = 0; i < listed.size(); ++i) {
        std::vector<double> all;
        for_each_voxel(labels.size(), [&](const Index3& at) {
            if (labels.at(at) == listed[i] && !std::isnan(values.at(at))) all.push_back(values.at(at));
        });
        std::ranges::sort(all);
        EXPECT_THAT(medians[i], testing::NanSensitiveDoubleEq(
                                    all.empty() ? NAN : (all[(all.size() - 1) / 2] + all[all.size() / 2]) / 2));
    }
}

INSTANTIATE_TEST_SUITE_P(Labels, LabelShapeKernels, KernelTest::cases(), KernelTest::case_name);

Volume plain_labels(const Index3& size, const std::function<double(const Vector3&)>& label) {
    return make_volume({VoxelType::uint8, Kind::labels, {.size = size}},
                       [&](const Index3& at) { return label(centre_of(at)); });
}

double dice_of(const Volume& a, const Volume& b) {
    const Volume both = make_volume(a.header(), [&](const Index3& at) { return a.at(at) * b.at(at); });
    return 2.0 * static_cast<double>(count_of(both, 1)) / static_cast<double>(count_of(a, 1) + count_of(b, 1));
}

TEST(SmoothLabels, KeepsTheVolumeAndOpensNoGapBetweenHalvesOfABall) {
    const auto ball = [](const Vector3& at) { return glm::distance(at, Vector3(15.3, 15, 14.6)) < 9; };
    const Volume halves =
        plain_labels({31, 31, 31}, [&](const Vector3& at) { return ball(at) ? 1 + (at.x > 15 ? 1 : 0) : 0; });
    const Volume smooth = run_steps(device(), halves, {"smooth-labels:sigma=2"});
    for (const double label : {1, 2})
        EXPECT_NEAR(static_cast<double>(count_of(smooth, label)) / static_cast<double>(count_of(halves, label)), 1,
                    0.05);
    const Volume whole = run_steps(device(), plain_labels(halves.size(), ball), {"smooth-labels:sigma=2"});
    EXPECT_TRUE(close_to(
        whole, [&](const Index3& at) { return smooth.at(at) != 0; }, 0));
}

TEST(FillBetween, FollowsAConeAndAVesselThatMovesByMoreThanItsWidth) {
    const std::array<std::function<bool(const Vector3&)>, 2> bodies{
        [](const Vector3& at) { return std::hypot(at.x - 20, at.y - 15) < 3 + at.z / 2; },
        [](const Vector3& at) { return std::hypot(at.x - 5 - 2 * at.z, at.y - 15) < 3.5; }};
    for (const auto& body : bodies) {
        const Volume drawn =
            plain_labels({44, 30, 17}, [&](const Vector3& at) { return std::fmod(at.z, 8) == 0 && body(at); });
        EXPECT_GT(dice_of(run_steps(device(), drawn, {"fill-between"}), plain_labels(drawn.size(), body)), 0.96);
    }
}

TEST(FillBetween, DoesNotJoinTwoBodiesUnlessItIsGivenTheAxis) {
    const Volume kidneys = plain_labels({40, 16, 16}, [](const Vector3& at) {
        return glm::length(Vector3(std::abs(at.x - 20), at.y, at.z) - Vector3(11, 8, 8)) < 6;
    });
    EXPECT_TRUE(same_voxels(run_steps(device(), kidneys, {"fill-between"}), kidneys));
    EXPECT_THAT(sentences_of(reports_of(device(), kidneys, {"fill-between"}).back().warnings),
                testing::ElementsAre(testing::HasSubstr("no label is drawn")));
    EXPECT_EQ(run_steps(device(), kidneys, {"fill-between:axis=x"}).at({20, 8, 8}), 1);
}

}  // namespace
}  // namespace voxwright::test
