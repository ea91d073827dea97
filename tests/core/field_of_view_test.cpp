#include <random>

#include <gmock/gmock.h>

#include "core/field_of_view.hpp"

namespace voxwright::test {
namespace {

using DataTest = std::function<bool(std::int64_t x, std::int64_t y, std::int64_t z)>;

std::optional<FieldOfView> field_of(const Index3& size, const DataTest& has_data) {
    return FieldOfView::find(size, [&](std::int64_t z, std::span<std::uint8_t> is_data) {
        for (std::int64_t i = 0; i < std::ssize(is_data); ++i)
            is_data[i] = has_data(i % size[0], i / size[0], z) ? 1 : 0;
    });
}

/// The voxels at which the field differs from the shape.
int count_misses(const std::optional<FieldOfView>& found, const DataTest& has_data) {
    if (!found) return INT32_MAX;
    const FieldOfView& field = *found;
    int misses = 0;
    for (std::int64_t z = 0; z < field.size[2]; ++z) {
        const auto hull = std::ranges::upper_bound(*field.hulls, z, {}, &SliceHull::first_slice);
        const auto rows = std::prev(hull)->rows(field.size[1]);
        for (std::int64_t y = 0; y < field.size[1]; ++y) {
            for (std::int64_t x = 0; x < field.size[0]; ++x)
                misses += (x >= rows[y][0] && x <= rows[y][1]) != has_data(x, y, z) ? 1 : 0;
        }
    }
    return misses;
}

TEST(FieldOfView, HoldsAnyConvexShapeExactly) {
    std::mt19937 random(7);
    std::uniform_real_distribution<double> number(0, 1);
    for (int trial = 0; trial < 200; ++trial) {
        // A leaning ellipse that grows from nothing, or is as thin as a line.
        const Vector3 centre{40 * number(random), 30 * number(random), 2 * number(random) - 1};
        const Vector3 scale{2 * number(random), std::pow(30, number(random)) / 10, 4 * number(random)};
        const DataTest ellipse = [&](std::int64_t x, std::int64_t y, std::int64_t z) {
            const Vector3 at = centre_of({x, y, z});
            return std::hypot((at[0] - centre[0]) * scale[0], (at[1] - centre[1] + centre[2] * at[0]) * scale[1]) <
                   scale[2] * at[2];
        };
        EXPECT_EQ(count_misses(field_of({40, 30, 12}, ellipse), ellipse), 0) << trial;
    }
}

TEST(FieldOfView, SlicesInARowShareAHullAndNoneIsMissed) {
    const DataTest stepped = [](std::int64_t x, std::int64_t y, std::int64_t z) { return x + y > (z == 333 ? 3 : 5); };
    const auto field = field_of({9, 9, 1000}, stepped);
    EXPECT_EQ(count_misses(field, stepped), 0);
    EXPECT_EQ(field ? field->hulls->size() : 0, 3);
}

TEST(FieldOfView, AScanWithoutPaddingHasNone) {
    EXPECT_EQ(field_of({9, 9, 2}, [](std::int64_t, std::int64_t, std::int64_t) { return true; }), std::nullopt);
}

TEST(FieldOfView, ABoreLeavesEachSliceItsOwnHull) {
    const auto field = field_of({40, 40, 5}, [](std::int64_t x, std::int64_t y, std::int64_t z) {
                           return x > z && (x / 4 != 5 || y / 4 != 5);
                       }).value_or(FieldOfView());
    ASSERT_TRUE(field.encloses_padding);
    EXPECT_EQ(field.hulls->size(), 5);
}

TEST(FieldOfView, AnOutlineThatIsNotConvexKeepsNoProfile) {
    // A block with a nose in some slices.
    const auto field = field_of({40, 40, 20}, [](std::int64_t x, std::int64_t y, std::int64_t z) {
                           return x > 5 && x < 35 && y < (x == 20 && z > 8 && z < 14 ? 20 + z : 20);
                       }).value_or(FieldOfView());
    ASSERT_TRUE(field.encloses_padding);
    EXPECT_THAT(*field.hulls, testing::ElementsAre(SliceHull{0, {{6, 0}, {34, 0}, {34, 19}, {20, 32}, {6, 19}}}));
}

}  // namespace
}  // namespace voxwright::test
