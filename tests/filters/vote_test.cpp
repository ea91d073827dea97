#include <cmath>
#include <random>

#include <gmock/gmock.h>

#include "core/compute/reduce.hpp"
#include "filters/segmentation/levels.hpp"
#include "tests/support/particles.hpp"

namespace voxwright::test {

namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr double undecided = 2;

/// The definition, up to the voxels that are left to chance.
Volume voted(const Volume& input, double low, double high) {
    Volume state = make_volume(VoxelType::uint8, input.size(), [&](const Index3& at) {
        return input.at(at) <= low ? 0 : input.at(at) >= high ? 1 : undecided;
    });
    for (const bool needs_half : {true, false}) {
        for (bool changed = true; changed;) {
            const Volume next = make_volume(state.header(), [&](const Index3& at) {
                if (state.at(at) != undecided) return state.at(at);
                std::array<int, 3> votes{};
                for_each_neighbour(at, state.size(), 26,
                                   [&](const Index3& to) { ++votes.at(static_cast<int>(state.at(to))); });
                const int against = needs_half ? votes[2] : 0;
                return votes[0] > votes[1] + against ? 0 : votes[1] > votes[0] + against ? 1 : undecided;
            });
            changed = !same_voxels(next, state);
            state = next;
        }
    }
    return state;
}

class Vote : public KernelTest {
protected:
    static void expect_votes(const Volume& input, double low, double high) {
        const Volume result = run_steps(styled_device(), input, {fmt::format("vote:low={},high={}", low, high)});
        const Volume expected = voted(input, low, high);
        EXPECT_TRUE(close_to(
            result,
            [&](const Index3& at) {
                return expected.at(at) == undecided ? std::min(result.at(at), 1.0) : expected.at(at);
            },
            0));
    }
};

TEST_P(Vote, EqualsTheDefinition) {
    const double start = type() == VoxelType::float32 ? -1000 : lowest_value(type());
    const auto at_share = [&](double share) { return start + share * (noise_amplitude(type()) - start); };
    for (const Index3& size : awkward_sizes()) {
        const Volume input = noise(type(), size);
        expect_votes(input, at_share(0.42), at_share(0.58));
        expect_votes(input, at_share(0.02), at_share(0.98));
    }
}

TEST_P(Vote, AFrontCrossesTilesInEveryDirection) {
    for (int turn = 0; turn < (is_simulated() ? 2 : 4); ++turn) {
        const Index3 size = turn < 2 ? Index3{35, 18, 2} : Index3{69, 37, 5};
        const bool from_end = turn % 2 == 1;
        const Index3 seed = from_end ? Index3{size[0] - 1, size[1] - 1, size[2] - 1} : Index3{};
        const Volume input = make_volume(type(), size, [&](const Index3& at) {
            return at == seed ? 9 : at == Index3{1, size[1] - 2, 1} ? 0 : 5;
        });
        expect_votes(input, 1, 8);
    }
}

TEST_P(Vote, OtsuFindsTheBestThresholdsOfAll) {
    std::mt19937 random(5);
    std::normal_distribution<double> spread(0, 6);
    const Volume input = make_volume(type(), {23, 9, 7}, [&](const Index3& at) {
        return std::round(std::clamp(25.0 + 35.0 * static_cast<double>(at[0] % 3) + spread(random), 0.0, 127.0));
    });
    std::array<double, 128> counts{};
    for_each_voxel(input.size(), [&](const Index3& at) { ++counts.at(static_cast<int>(input.at(at))); });
    const auto score = [&](int first, int last) {
        double count = 0;
        double sum = 0;
        for (int value = first; value <= last; ++value) {
            count += counts.at(value);
            sum += counts.at(value) * value;
        }
        return count > 0 ? sum * sum / count : 0;
    };
    std::tuple<double, int, int> best_of_two;
    std::tuple<double, int, int> best_of_three;
    for (int first = 0; first < 127; ++first) {
        best_of_two = std::max(best_of_two, {score(0, first) + score(first + 1, 127), first, 127});
        for (int second = first + 1; second < 127; ++second) {
            best_of_three = std::max(
                best_of_three, {score(0, first) + score(first + 1, second) + score(second + 1, 127), first, second});
        }
    }
    for (const auto& [step, best] : {std::pair{"otsu", best_of_two}, {"otsu:classes=3", best_of_three}}) {
        const auto class_at = [&, &own = best](const Index3& at) {
            return (input.at(at) > std::get<1>(own) ? 1 : 0) + (input.at(at) > std::get<2>(own) ? 1 : 0);
        };
        EXPECT_TRUE(same_voxels(run_steps(styled_device(), input, {step}),
                                make_volume(VoxelType::uint8, input.size(), class_at)))
            << step;
    }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Vote, KernelTest::cases(), KernelTest::case_name);

TEST(VoteSteps, ChanceIsFairAndFollowsTheSeedOnEveryDevice) {
    // Each undecided voxel lies between a dark plane and a bright one, so only chance is left.
    const Volume flat = make_volume(VoxelType::float32, {89, 21, 11}, [](const Index3& at) {
        return at[0] == 1 ? NAN : std::array{0.0F, 5.0F, 9.0F, 5.0F}[at[0] % 4];
    });
    const Volume first = run_steps(device(KernelStyle::cpu), flat, {"vote:low=0,high=9"});
    EXPECT_TRUE(same_voxels(run_steps(device(KernelStyle::gpu), flat, {"vote:low=0,high=9"}), first));
    EXPECT_FALSE(same_voxels(run_steps(device(), flat, {"vote:low=0,high=9,seed=1"}), first));
    EXPECT_TRUE(same_voxels(run_steps(device(), flat, {"vote:low=0,high=9,material=dark", "invert"}), first));
    EXPECT_NEAR(static_cast<double>(std::ranges::count(first.bytes(), std::byte{1})), (22 + 44 / 2.0) * 21 * 11, 200);
}

/// Each material is a share of the voxels, a mean and a standard deviation.
Volume materials(VoxelType type, const std::vector<Vector3>& parts, double comb = 1) {
    std::mt19937 random(7);
    std::normal_distribution<double> spread;
    return make_volume(type, {100, 51, 41}, [&](const Index3& at) {
        double share = (static_cast<double>(at[0]) + 0.5) / 100;
        auto part = parts.begin();
        while ((share -= part->x) > 0) ++part;
        return comb * std::round((part->y + part->z * spread(random)) / comb);
    });
}

Peaks peaks_of(const Volume& volume) {
    return find_peaks(fine_histogram({device(), upload(device(), volume)}), volume.header().type);
}

TEST(Peaks, AreFoundDespiteNoisePaddingGapsAndOutliers) {
    const auto near_both = ElementsAre(DoubleNear(20000, 600), DoubleNear(32000, 600));
    for (const double padding : {0, 65535, 26000}) {
        EXPECT_THAT(
            peaks_of(materials(VoxelType::uint16, {{0.6, padding, 0}, {0.3, 20000, 2500}, {0.1, 32000, 2500}})).values,
            near_both)
            << padding;
    }
    EXPECT_THAT(peaks_of(materials(VoxelType::uint16, {{0.98, 20000, 1500}, {0.02, 32000, 1500}}, 257)).values,
                near_both);
    Volume real = materials(VoxelType::float32, {{0.2, -1000, 0}, {0.4, 20000, 2500}, {0.4, 32000, 2500}});
    real.set({3, 3, 3}, 1e30);
    real.set({4, 3, 3}, NAN);
    EXPECT_THAT(peaks_of(real).values, near_both);
    EXPECT_THAT(peaks_of(materials(VoxelType::uint8, {{0.9, 10, 0}, {0.1, 200, 0}})).values, ElementsAre(10, 200));
    EXPECT_THAT(peaks_of(materials(VoxelType::uint8, {{0.8, 10, 0}, {0.04, 100, 25}, {0.16, 200, 0}})).values,
                ElementsAre(DoubleNear(10, 20), DoubleNear(200, 20)));
}

TEST(Peaks, OneIsSaidToBeOne) {
    for (const VoxelType type : {VoxelType::uint16, VoxelType::float32}) {
        EXPECT_THAT(error_of([&] {
                        run_steps(device(), materials(type, {{1, 20000, 2500}}), {"vote"});
                    }),
                    HasSubstr("In step vote, the histogram has only one peak"));
    }
    EXPECT_THAT(peaks_of(materials(VoxelType::uint8, {{1, 7, 0}})).values, ElementsAre(7));
    EXPECT_THAT(peaks_of(materials(VoxelType::uint8, {{1, 100, 1}})).values, ElementsAre(100));
    EXPECT_TRUE(peaks_of(materials(VoxelType::uint16, {{0.3, 0, 0}, {0.7, 20000, 2500}})).includes_spike);
}

TEST(Peaks, HistogramsCountOnlyTheRegion) {
    const Volume input = materials(VoxelType::uint8, {{0.6, 0, 0}, {0.2, 100, 3}, {0.2, 130, 3}});
    const Volume mask = run_steps(device(), input, {"region:shape=box,x=60..", "otsu"});
    EXPECT_TRUE(close_to(
        mask, [](const Index3& at) { return at[0] >= 80; }, 0));
}

}  // namespace

}  // namespace voxwright::test
