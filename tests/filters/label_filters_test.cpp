#include <cmath>
#include <random>
#include <set>

#include "core/compute/gaussian_taps.hpp"
#include "core/io/formats.hpp"
#include "tests/support/particles.hpp"

namespace voxwright::test {
namespace {

using Offsets = std::vector<Index3>;

Index3 moved_by(const Index3& voxel, const Index3& offset, int sign = 1) {
    return {voxel[0] + sign * offset[0], voxel[1] + sign * offset[1], voxel[2] + sign * offset[2]};
}

std::optional<double> label_within(const Volume& volume, const Index3& voxel) {
    return volume.header().grid.voxel_nearest(centre_of(voxel)) ? std::optional(volume.at(voxel)) : std::nullopt;
}

/// Small boxes that overlap, touch and reach the border, with some voxels knocked out.
Volume scattered_labels(VoxelType type, const Index3& size, unsigned seed) {
    std::mt19937 random(seed);
    Volume labels({type, Kind::labels, {.size = size, .spacing = {1, 1, 2}}});
    for (std::int64_t count = voxel_count(size) / 60 + 2; count > 0; --count) {
        const Index3 middle = voxel_at(static_cast<std::int64_t>(random() % voxel_count(size)), size);
        const auto label = static_cast<double>(1 + random() % 120);
        for_each_offset({1 + static_cast<std::int64_t>(random() % 3), 2, 1}, [&](const Index3& offset) {
            if (label_within(labels, moved_by(middle, offset)))
                labels.set(moved_by(middle, offset), random() % 25 == 0 ? 0 : label);
        });
    }
    return labels;
}

std::set<double> label_set_of(const Volume& volume) {
    std::set<double> found;
    for_each_voxel(volume.size(), [&](const Index3& at) { found.insert(volume.at(at)); });
    found.erase(0);
    return found;
}

/// Plain references, one label at a time.
struct LabelReference {
    const Volume& labels;
    Offsets element;

    [[nodiscard]] double nearest(const Index3& at) const {
        std::pair best(infinity, 0.0);
        for (const Index3& offset : element) {
            const double label = label_within(labels, moved_by(at, offset, -1)).value_or(0);
            const auto cost =
                static_cast<double>(offset[0] * offset[0] + offset[1] * offset[1] + 4 * offset[2] * offset[2]);
            if (label != 0) best = std::min(best, {cost, label});
        }
        return labels.at(at) != 0 ? labels.at(at) : best.second;
    }

    [[nodiscard]] bool erosion_holds(double label, const Index3& at) const {
        const auto seen = [&](const Index3& offset) { return label_within(labels, moved_by(at, offset)); };
        return std::ranges::any_of(element, [&](const Index3& offset) { return seen(offset).has_value(); }) &&
               std::ranges::all_of(element,
                                   [&](const Index3& offset) { return seen(offset).value_or(label) == label; });
    }

    [[nodiscard]] double eroded(const Index3& at) const {
        for (const Index3& offset : element) {
            const double label = label_within(labels, moved_by(at, offset)).value_or(0);
            if (label != 0 && erosion_holds(label, at) && (labels.at(at) == 0 || labels.at(at) == label)) return label;
        }
        return 0;
    }

    [[nodiscard]] double opened(const Index3& at) const {
        const bool stays = std::ranges::any_of(element, [&](const Index3& offset) {
            const Index3 place = moved_by(at, offset, -1);
            return label_within(labels, place) && erosion_holds(labels.at(at), place);
        });
        return stays ? labels.at(at) : 0;
    }

    /// The volume goes on with background.
    [[nodiscard]] double closed(const Index3& at) const {
        if (labels.at(at) != 0) return labels.at(at);
        std::map<double, std::size_t> met;
        for (const Index3& outer : element) {
            std::set<double> here;
            for (const Index3& inner : element)
                here.insert(label_within(labels, moved_by(moved_by(at, outer), inner, -1)).value_or(0));
            for (const double label : here) ++met[label];
        }
        std::erase_if(met, [&](const auto& entry) { return entry.first == 0 || entry.second < element.size(); });
        if (met.empty()) return 0;
        return met.contains(nearest(at)) ? nearest(at) : met.begin()->first;
    }
};

class LabelFilters : public testing::TestWithParam<KernelStyle> {
protected:
    static Volume run(const Volume& input, const std::string& step) {
        return run_steps(device(GetParam()), input, {step});
    }

    static void expect_morphology(const Volume& labels, const std::string& keys, const Offsets& element) {
        SCOPED_TRACE(keys);
        const LabelReference plain{labels, element};
        for (const auto& [step, expected] : {std::pair{"dilate:", &LabelReference::nearest},
                                             {"erode:", &LabelReference::eroded},
                                             {"open:", &LabelReference::opened},
                                             {"close:", &LabelReference::closed}}) {
            EXPECT_TRUE(close_to(run(labels, step + keys), std::bind_front(expected, plain), 0)) << step;
        }
    }

    Index3 size_ = is_simulated() ? Index3{19, 6, 4} : Index3{39, 17, 9};
};

TEST_P(LabelFilters, MorphologyEqualsThatOfEachLabelByItself) {
    Offsets box;
    Offsets ball;
    for_each_offset({1, 1, 1}, [&](const Index3& offset) { box.push_back(offset); });
    for_each_offset({2, 2, 1}, [&](const Index3& d) {
        if (d[0] * d[0] + d[1] * d[1] + 4 * d[2] * d[2] <= 4) ball.push_back(d);
    });
    expect_morphology(scattered_labels(VoxelType::uint8, size_, 1), "radius=1", box);
    expect_morphology(scattered_labels(VoxelType::int32, size_, 2), "radius=2x2x1,shape=ball", ball);
}

TEST_P(LabelFilters, SoDoesThatByALopsidedElementInPieces) {
    const Offsets element{{-2, 0, 0}, {-1, 0, 0}, {2, 1, 0}, {1, -1, 0}};
    const TemporaryFolder folder;
    write_volume(folder / "e.nrrd", make_volume(VoxelType::uint8, {5, 3, 1}, [&](const Index3& at) {
                     return std::ranges::count(element, Index3{at[0] - 2, at[1] - 1, 0});
                 }));
    expect_morphology(scattered_labels(VoxelType::uint8, size_, 3), "element=" + folder / "e.nrrd", element);
}

TEST_P(LabelFilters, ClosingAMaskNeverJoinsItToTheBorder) {
    const Volume labels = make_volume({VoxelType::uint8, Kind::labels, {.size = size_}}, [](const Index3& at) {
        return at[0] >= 1 && at[0] < 9 && at[0] != 4 && at[1] >= 1 && at[1] < 4;
    });
    const auto expected = [](const Index3& at) { return at[0] >= 1 && at[0] < 9 && at[1] >= 1 && at[1] < 4; };
    for (const Kind kind : {Kind::mask, Kind::labels})
        EXPECT_TRUE(close_to(run(with_kind(labels, kind), "close:radius=2"), expected, 0));
}

TEST_P(LabelFilters, SmoothingIsAVoteOfTheNeighbours) {
    const Volume labels = scattered_labels(VoxelType::uint8, size_, 4);
    const auto votes_at = [&](const Index3& at, const std::array<std::vector<float>, 3>& taps) {
        const Index3 radius{std::ssize(taps[0]) / 2, std::ssize(taps[1]) / 2, std::ssize(taps[2]) / 2};
        std::map<double, double> votes;
        for_each_offset(radius, [&](const Index3& d) {
            votes[labels.at(nearest_voxel(at, d, size_))] +=
                double{taps[0][d[0] + radius[0]]} * taps[1][d[1] + radius[1]] * taps[2][d[2] + radius[2]];
        });
        return votes;
    };
    const auto winner = [](const std::map<double, double>& votes) {
        return *std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
    };
    const auto mode = [&](const Index3& at) {
        auto votes = votes_at(at, {{{1, 1, 1, 1, 1}, {1, 1, 1}, {1, 1, 1}}});
        return votes[labels.at(at)] == winner(votes).second ? labels.at(at) : winner(votes).first;
    };
    EXPECT_TRUE(close_to(run(labels, "median:radius=2x1x1"), mode, 0));
    EXPECT_TRUE(close_to(run(labels, "mean:radius=2x1x1"), mode, 0));

    const Volume smoothed = run(labels, "gaussian:sigma=1x1x0.6");
    for_each_voxel(size_, [&](const Index3& at) {
        auto votes = votes_at(at, gaussian_taps({1, 1, 0.6}));
        ASSERT_NEAR(votes[smoothed.at(at)], winner(votes).second, 1e-6);
    });
}

TEST_P(LabelFilters, FillingHolesEqualsThatOfEachLabelByItself) {
    for (const unsigned seed : {5U, 6U}) {
        const Volume labels = scattered_labels(VoxelType::uint8, {size_[0], size_[1], seed == 5 ? size_[2] : 1}, seed);
        Volume expected = labels;
        for (const double label : label_set_of(labels)) {
            const Volume rest =
                flooded(make_volume(labels.header(), [&](const Index3& at) { return labels.at(at) != label; }), 6);
            std::set<double> outside{0};
            for_each_voxel(labels.size(), [&](const Index3& at) {
                if (is_on_border(at, labels.size())) outside.insert(rest.at(at));
            });
            for_each_voxel(labels.size(), [&](const Index3& at) {
                if (labels.at(at) == 0 && !outside.contains(rest.at(at))) expected.set(at, label);
            });
        }
        EXPECT_TRUE(same_voxels(run(labels, "fill-holes"), expected));
    }
}

TEST_P(LabelFilters, NestedHolesGoToTheInnermostLabelAndAGapBetweenTwoToNone) {
    const auto rings = [](const std::array<int, 5>& by_ring) {
        return make_volume({VoxelType::uint8, Kind::labels, {.size = {17, 9, 1}}}, [&](const Index3& at) {
            if (at[0] < 9) return by_ring.at(std::max(std::abs(at[0] - 4), std::abs(at[1] - 4)));
            const bool is_wall = std::max(std::abs(at[0] - 13), std::abs(at[1] - 4)) == 1;
            return is_wall ? 5 + (at[0] > 13 ? 1 : 0) : 0;
        });
    };
    EXPECT_TRUE(same_voxels(run(rings({0, 9, 0, 2, 0}), "fill-holes"), rings({9, 9, 2, 2, 0})));
}

INSTANTIATE_TEST_SUITE_P(Kernels, LabelFilters, testing::Values(KernelStyle::cpu, KernelStyle::gpu),
                         [](const auto& style) { return style.param == KernelStyle::cpu ? "cpu" : "gpu"; });

TEST(LabelConversion, IsRefusedWhereItWouldMergeLabels) {
    const auto up_to = [](double highest) {
        return make_volume({VoxelType::uint32, Kind::labels, {.size = {3, 2, 1}}},
                           [&](const Index3& at) { return highest - static_cast<double>(at[0]); });
    };
    const Volume narrow = run_steps(device(), up_to(255), {"convert:type=uint8"});
    EXPECT_EQ(narrow.header().kind, Kind::labels);
    EXPECT_EQ(narrow.at({0, 0, 0}), 255);
    EXPECT_THAT(error_of([&] { run_steps(device(), up_to(256), {"convert:type=uint8"}); }),
                testing::HasSubstr("up to 256"));
    EXPECT_THAT(error_of([&] { run_steps(device(), up_to(0x1p24 + 1), {"convert"}); }),
                testing::HasSubstr("wider type"));
    EXPECT_THAT(error_of([&] { run_steps(device(), up_to(9), {"convert:type=uint8,range=0..99"}); }),
                testing::HasSubstr("--kind intensity"));
}

}  // namespace
}  // namespace voxwright::test
