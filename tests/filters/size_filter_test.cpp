#include <cmath>
#include <map>
#include <set>

#include <gmock/gmock.h>

#include "tests/support/particles.hpp"

namespace voxwright::test {

namespace {

struct Found {
    int voxels = 0;
    bool touches = false;
};

std::map<double, Found> global_statistics(const Volume& labels) {
    std::map<double, Found> found;
    for_each_voxel(labels.size(), [&](const Index3& at) {
        ++found[labels.at(at)].voxels;
        found[labels.at(at)].touches |= is_on_border(at, labels.size());
    });
    return found;
}

class SizeFilter : public KernelTest {};

TEST_P(SizeFilter, KeepLabelsAMaskAndNeverRenumbers) {
    for (const Index3& size : awkward_sizes()) {
        const Volume mask = with_kind(random_mask(type(), size, 0.08), Kind::mask);
        const Volume labels = flooded(mask, 26);
        const auto found = global_statistics(labels);
        const Volume expected = make_volume(labels.header(), [&](const Index3& at) {
            const Found& own = found.at(labels.at(at));
            return own.voxels >= 2 && own.voxels <= 9 && !own.touches ? labels.at(at) : 0;
        });
        EXPECT_TRUE(
            same_voxels(run_steps(styled_device(), mask, {"keep:min-voxels=2,max-voxels=9,border=false"}), expected));
    }
}

TEST_P(SizeFilter, KeepNotesEachContactWithAParticleAtTheBorder) {
    if (type() == VoxelType::float32) GTEST_SKIP() << "floats are no labels";
    const Index3 size{37, 7, 6};
    const Volume labels = make_volume({type(), Kind::labels, {.size = size}}, [](const Index3& at) {
        return (at[0] + at[2] % 2) / 4 + 10 * (at[1] / 2) + 40 * (at[2] / 2);
    });
    const auto found = global_statistics(labels);
    std::set<std::pair<double, double>> pairs;
    for_each_voxel(size, [&](const Index3& at) {
        for_each_neighbour(at, size, 6, [&](const Index3& to) {
            if (!found.at(labels.at(at)).touches && labels.at(to) != 0 && found.at(labels.at(to)).touches)
                pairs.emplace(labels.at(at), labels.at(to));
        });
    });
    std::vector<std::uint32_t> expected;
    expected.reserve(pairs.size());
    for (const auto& pair : pairs) expected.push_back(static_cast<std::uint32_t>(pair.first));
    ASSERT_GT(expected.size(), 30);
    EXPECT_EQ(run_steps(styled_device(), labels, {"keep:border=false"}).header().dropped.lost_contacts, expected);
}

TEST_P(SizeFilter, IslandsGoToTheClassThatTheyShareMostFacesWith) {
    if (type() == VoxelType::float32) GTEST_SKIP() << "floats are no classes";
    for (const Index3& size : awkward_sizes()) {
        const Volume grain = noise(VoxelType::uint8, size);
        const Volume classes =
            make_volume(type(), size, [&](const Index3& at) { return std::floor(grain.at(at) / 32); });
        for (const int connectivity : {6, 18, 26}) {
            const Volume components = flooded(classes, connectivity, true);
            const auto found = global_statistics(components);
            const auto is_dropped = [&](const Index3& at) {
                return classes.at(at) == 3 && found.at(components.at(at)).voxels < 3;
            };
            std::map<double, std::map<double, int>> faces;
            for_each_voxel(size, [&](const Index3& at) {
                for_each_neighbour(at, size, 6, [&](const Index3& to) {
                    if (is_dropped(at) && !is_dropped(to)) ++faces[components.at(at)][classes.at(to)];
                });
            });
            const Volume expected = make_volume(classes.header(), [&](const Index3& at) {
                const auto& around = faces[components.at(at)];
                if (!is_dropped(at) || around.empty()) return is_dropped(at) ? 0 : classes.at(at);
                return std::ranges::max_element(around, {}, [](const auto& one) { return one.second; })->first;
            });
            EXPECT_TRUE(
                same_voxels(run_steps(styled_device(), classes,
                                      {fmt::format("islands:min-voxels=3,labels=3,connectivity={}", connectivity)}),
                            expected));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Kernels, SizeFilter, KernelTest::cases(), KernelTest::case_name);

Volume row_of(const std::vector<double>& values, VoxelType type = VoxelType::uint32) {
    return make_volume({.type = type, .kind = Kind::labels, .grid = {.size = {std::ssize(values), 1, 1}}},
                       [&](const Index3& at) { return values[at[0]]; });
}

TEST(SizeFilterSteps, LargestComesLastAndLabelsMayLieFarApart) {
    constexpr double far = 4294967295;
    EXPECT_TRUE(same_voxels(run_steps(device(), row_of({7, 7, 7, 7, far, far, 0, 65536, 3, far, 65536, 3}),
                                      {"keep:max-voxels=3,largest=2"}),
                            row_of({0, 0, 0, 0, far, far, 0, 0, 3, far, 0, 3})));
}

TEST(SizeFilterSteps, NestedIslandsAndTheLargestOfEachClass) {
    EXPECT_TRUE(
        same_voxels(run_steps(device(), row_of({1, 1, 1, 1, 2, 3, 2, 1, 0, 2, 2, 0, 3, 3}), {"islands:largest=1"}),
                    row_of({1, 1, 1, 1, 1, 1, 0, 0, 0, 2, 2, 0, 3, 3})));
}

TEST(SizeFilterSteps, TheBorderIsTheRegions) {
    const Volume mask = mask_of({.size = {41, 41, 9}}, {{{20, 20, 4}, {3, 3, 3}}, {{8, 8, 4}, {3, 3, 3}}});
    EXPECT_NE(run_steps(device(), mask, {"keep:border=false"}).at({9, 9, 4}), 0);
    const Volume within = run_steps(device(), mask, {"region:x=2..39,y=2..39", "keep:border=false"});
    EXPECT_EQ(within.at({9, 9, 4}), 0);
    EXPECT_NE(within.at({20, 20, 4}), 0);
}

TEST(SizeFilterSteps, MoreLabelsThanTheFirstTableHolds) {
    const Volume labels = make_volume({.type = VoxelType::uint32, .kind = Kind::labels, .grid = {.size = {61, 51, 21}}},
                                      [](const Index3& at) {
                                          return 4096 * (1 + offset_of(at, {61, 51, 21}));
                                      });
    EXPECT_TRUE(close_to(
        run_steps(device(), labels, {"keep:border=false"}),
        [&](const Index3& at) { return is_on_border(at, labels.size()) ? 0 : labels.at(at); }, 0));
}

TEST(SizeFilterSteps, RefuseWhatCannotBeLabels) {
    EXPECT_THAT(error_of([] {
                    run_steps(device(), row_of({1, 2}, VoxelType::float32), {"keep"});
                }),
                testing::HasSubstr("must be integers"));
    EXPECT_THAT(error_of([] {
                    run_steps(device(), row_of({1, -2}, VoxelType::int16), {"keep"});
                }),
                testing::HasSubstr("negative"));
}

}  // namespace

}  // namespace voxwright::test
