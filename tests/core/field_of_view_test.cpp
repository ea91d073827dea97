#include <random>

#include <gmock/gmock.h>

#include "core/field_of_view.hpp"

namespace voxwright::test {
namespace {

using DataTest = std::function<bool(std::int64_t x, std::int64_t y, std::int64_t z)>;

std::optional<FieldOfView> field_of(const Index3& size, const DataTest& has_data, int* looks = nullptr) {
    return FieldOfView::find(size, [&](std::int64_t z) {
        if (looks != nullptr) ++*looks;
        std::vector<bool> is_padding(size[0] * size[1]);
        for (std::int64_t i = 0; i < std::ssize(is_padding); ++i)
            is_padding[i] = !has_data(i % size[0], i / size[0], z);
        return is_padding;
    });
}

/// The voxels at which the field differs from the shape.
int count_misses(const FieldOfView& field, const DataTest& has_data) {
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
        EXPECT_EQ(count_misses(field_of({40, 30, 12}, ellipse).value(), ellipse), 0) << trial;
    }
}

TEST(FieldOfView, LooksAtFewSlicesOfAScanWithFewOutlines) {
    int looks = 0;
    const DataTest stepped = [](std::int64_t x, std::int64_t y, std::int64_t z) { return x + y > (z < 333 ? 3 : 5); };
    EXPECT_EQ(count_misses(field_of({9, 9, 1000}, stepped, &looks).value(), stepped), 0);
    EXPECT_LE(looks, 13);
}

TEST(FieldOfView, PaddingThatTheDataEncloseIsNoPartOfIt) {
    EXPECT_EQ(field_of({9, 9, 1}, [](std::int64_t x, std::int64_t y, std::int64_t) { return x != 4 || y > 5; }),
              std::nullopt);
}

}  // namespace
}  // namespace voxwright::test
