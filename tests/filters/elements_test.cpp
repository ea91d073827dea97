#include <cmath>
#include <map>
#include <numeric>
#include <random>

#include "core/io/formats.hpp"
#include "filters/morphology/shapes.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;

/// Offsets with their heights.
using Points = std::vector<std::pair<Index3, double>>;
/// Values that are not yet saturated.
using VoxelFunction = std::function<double(const Index3&)>;

Points points_of(const std::string& shape, const Vector3& radius, double slope = 0) {
    Points points;
    for_each_offset(
        {std::llround(std::floor(radius[0])), std::llround(std::floor(radius[1])), std::llround(std::floor(radius[2]))},
        [&](const Index3& offset) {
            Vector3 share{};
            for (int axis = 0; axis < 3; ++axis) {
                if (offset[axis] != 0) share[axis] = std::abs(centre_of(offset)[axis]) / radius[axis];
            }
            if (shape == "ball" && dot(share, share) > 1 + 1e-6) return;
            if (shape == "diamond" && share[0] + share[1] + share[2] > 1 + 1e-6) return;
            if (shape == "cross" && std::ranges::count(offset, 0) < 2) return;
            const auto steps = static_cast<double>(std::abs(offset[0]) + std::abs(offset[1]) + std::abs(offset[2]));
            points.emplace_back(offset, -slope * steps);
        });
    return points;
}

/// The definition: `sign` is 1 for dilation and -1 for erosion.
VoxelFunction morph(const VoxelFunction& input, const Header& header, const Points& points, int sign) {
    const Grid& grid = header.grid;
    const double if_empty = sign > 0 ? lowest_value(header.type) : highest_value(header.type);
    std::vector<double> results;
    for_each_voxel(grid.size, [&](const Index3& voxel) {
        double best = -infinity;
        for (const auto& [offset, height] : points) {
            const auto other = grid.voxel_nearest(centre_of(voxel) - centre_of(offset) * static_cast<double>(sign));
            if (other && sign * input(*other) + height > best) best = sign * input(*other) + height;
        }
        results.push_back(best == -infinity ? if_empty : sign * best);
    });
    return [results, size = grid.size](const Index3& voxel) { return results[offset_of(voxel, size)]; };
}

class Elements : public KernelTest {
protected:
    /// Whole numbers in float too, so that every type can be compared exactly.
    static Volume sample(const Index3& size, unsigned seed = 1) {
        const Volume values = noise(type(), size, seed);
        return make_volume(type(), size, [&](const Index3& voxel) { return std::round(values.at(voxel)); });
    }

    static void expect_operators(const Volume& input, const std::string& keys, const Points& points, bool compounds) {
        const Header& header = input.header();
        const VoxelFunction own = [&](const Index3& voxel) { return input.at(voxel); };
        const auto expect = [&](const std::string& step, const VoxelFunction& exact) {
            const Volume expected = make_volume(input.header(), [&](const Index3& voxel) {
                return std::clamp(exact(voxel), lowest_value(type()), highest_value(type()));
            });
            EXPECT_TRUE(same_voxels(run_steps(styled_device(), input, {step + ":" + keys}), expected))
                << step << ':' << keys;
        };
        const VoxelFunction dilated = morph(own, header, points, 1);
        const VoxelFunction eroded = morph(own, header, points, -1);
        expect("dilate", dilated);
        expect("erode", eroded);
        if (!compounds) return;
        const VoxelFunction opened = morph(eroded, header, points, 1);
        const VoxelFunction closed = morph(dilated, header, points, -1);
        expect("open", opened);
        expect("close", closed);
        expect("tophat", [&](const Index3& voxel) { return own(voxel) - opened(voxel); });
        expect("blackhat", [&](const Index3& voxel) { return closed(voxel) - own(voxel); });
        expect("morph-gradient", [&](const Index3& voxel) { return dilated(voxel) - eroded(voxel); });
    }

    TemporaryFolder folder_;
};

TEST_P(Elements, ShapesEqualTheirDefinition) {
    for (const Index3& size : small_sizes()) {
        const Volume input = sample(size);
        expect_operators(input, "shape=ball,radius=3.5x2x1", points_of("ball", {3.5, 2, 1}), !is_simulated());
        expect_operators(input, "shape=cone,radius=5x1x2,slope=9", points_of("cone", {5, 1, 2}, 9), !is_simulated());
        if (is_simulated()) continue;
        expect_operators(input, "shape=diamond,radius=3", points_of("diamond", {3, 3, 3}), false);
        expect_operators(input, "shape=cross,radius=64x0x7", points_of("cross", {64, 0, 7}), false);
    }
}

TEST_P(Elements, RowsWiderThanATileHaveNoSeam) {
    expect_operators(sample({2101, is_simulated() ? 2 : 5, 1}), "shape=ball,radius=19x1x0",
                     points_of("ball", {19, 1, 0}), false);
}

TEST_P(Elements, RoundIsOneElementUpToTheBorder) {
    const Index3 middle{11, 11, 4};
    const std::string keys = "shape=round,radius=10x10x3";
    const Volume point = make_volume(VoxelType::uint8, {23, 23, 9}, [&](const Index3& at) { return at == middle; });
    const Volume element = run_steps(styled_device(), point, {"dilate:" + keys});
    Points points;
    for_each_voxel(element.size(), [&](const Index3& at) {
        if (element.at(at) != 0)
            points.emplace_back(Index3{at[0] - middle[0], at[1] - middle[1], at[2] - middle[2]}, 0);
    });
    EXPECT_GT(points.size(), 1000);
    expect_operators(sample(is_simulated() ? Index3{13, 12, 4} : Index3{19, 14, 7}), keys, points, !is_simulated());
}

TEST_P(Elements, RandomElementsFromAFileSaturateOnlyAtTheEnd) {
    std::mt19937 random(5);
    for (const bool is_flat : {true, false}) {
        // Lopsided, and without its centre, so that some neighbourhoods are empty.
        Points points;
        const Volume element =
            make_volume(is_flat ? VoxelType::uint8 : VoxelType::float32, {5, 3, 3}, [&](const Index3& voxel) {
                const double height = is_flat ? 0 : static_cast<double>(random() % 7) * 50 - 200;
                if (random() % 2 == 0 || voxel == Index3{2, 1, 1}) return is_flat ? 0 : std::nan("");
                points.emplace_back(Index3{voxel[0] - 2, voxel[1] - 1, voxel[2] - 1}, height);
                return is_flat ? 7 : height;
            });
        write_volume(folder_ / "element.nrrd", element);
        for (const Index3& size : small_sizes())
            expect_operators(sample(size), "element=" + folder_ / "element.nrrd", points, true);
    }
}

TEST_P(Elements, ScalesGiveTheFirstRadiusThatChangesAVoxel) {
    const Volume input = sample(is_simulated() ? Index3{19, 3, 5} : Index3{21, 11, 9});
    const VoxelFunction own = [&](const Index3& voxel) { return input.at(voxel); };
    const double contrast = std::round(0.7 * noise_amplitude(type()));
    for (const int sign : {1, -1}) {
        std::vector<VoxelFunction> filtered;
        for (const double radius : {1.0, 2.0}) {
            const Points box = points_of("box", {radius, radius, 0});
            filtered.push_back(morph(morph(own, input.header(), box, -sign), input.header(), box, sign));
        }
        const Volume expected = make_volume(VoxelType::uint8, input.size(), [&](const Index3& voxel) {
            const auto changes = [&](int scale) { return sign * (own(voxel) - filtered[scale](voxel)) >= contrast; };
            return changes(0) ? 1 : changes(1) ? 2 : 0;
        });
        const std::string step =
            fmt::format("scales:radii=1x1x0+2x2x0,contrast={},polarity={}", contrast, sign > 0 ? "bright" : "dark");
        EXPECT_TRUE(same_voxels(run_steps(styled_device(), input, {step}), expected));
    }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Elements, KernelTest::cases(), KernelTest::case_name);

TEST(ElementKernels, AreDualIdempotentAndEqualToTheirUndecomposedSelves) {
    const TemporaryFolder folder;
    std::mt19937 random(11);
    for (int trial = 0; trial < (is_simulated() ? 2 : 20); ++trial) {
        const std::string shape = std::array{"cone", "box", "ball", "diamond", "cross"}.at(trial % 5);
        const auto length = [&] { return static_cast<double>(random() % (is_simulated() ? 6 : 12)) / 2; };
        const Vector3 radius{length(), length(), length()};
        const std::string keys =
            fmt::format(":shape={},radius={}x{}x{},slope=700", shape, radius[0], radius[1], radius[2]);
        SCOPED_TRACE(keys);
        Volume input = noise(VoxelType::int16, is_simulated() ? Index3{9, 5, 3} : Index3{23, 13, 17}, trial);
        const auto mirrored = [](const Volume& volume) {
            return make_volume(volume.header(), [&](const Index3& voxel) { return -1 - volume.at(voxel); });
        };
        const Volume dilated = run_steps(device(), input, {"dilate" + keys});
        EXPECT_TRUE(same_voxels(mirrored(run_steps(device(), mirrored(input), {"erode" + keys})), dilated));
        EXPECT_TRUE(same_voxels(run_steps(device(), input, {"open" + keys, "open" + keys}),
                                run_steps(device(), input, {"open" + keys})));

        Volume element = make_volume(VoxelType::float32, {11, 11, 11}, [](const Index3&) { return std::nan(""); });
        for (const auto& [offset, height] : points_of(shape, radius, shape == "cone" ? 700 : 0)) {
            element.set({offset[0] + 5, offset[1] + 5, offset[2] + 5}, height);
        }
        write_volume(folder / "element.nrrd", element);
        EXPECT_TRUE(same_voxels(run_steps(device(), input, {"dilate:element=" + folder / "element.nrrd"}), dilated));
    }
}

TEST(ElementKernels, MasksByTheirDistancesEqualTheSameVoxelsAsIntensities) {
    const Index3 size = is_simulated() ? Index3{37, 11, 7} : Index3{171, 45, 29};
    std::vector<std::string> elements{"ball,radius=7", "diamond,radius=9.5x11x6"};
    if (!is_simulated())
        elements.insert(elements.end(), {"ball,radius=64x9.3x4.1", "ball,radius=0x21x13", "ball,radius=5x60x0"});
    for (const KernelStyle style : {KernelStyle::cpu, KernelStyle::gpu}) {
        for (const auto& [step, share] : {std::pair("dilate", 0.001), {"erode", 0.999}}) {
            const Volume values = random_mask(VoxelType::uint8, size, share);
            const Volume plain =
                make_volume(VoxelType::uint8, size, [&](const Index3& at) { return values.at(at) != 0; });
            for (const std::string& element : elements) {
                const std::string text = fmt::format("{}:shape={}", step, element);
                EXPECT_TRUE(same_voxels(run_steps(device(style), plain, {"treat-as:kind=mask", text}),
                                        run_steps(device(), plain, {"treat-as:kind=intensity", text})))
                    << text;
            }
        }
    }
}

TEST(ElementSteps, AMaskOfAnotherValueKeepsIt) {
    const Volume ones = run_steps(device(), random_mask(VoxelType::uint8, {37, 19, 12}, 0.5), {"treat-as:kind=mask"});
    const auto of_kind = [&](Kind kind) {
        return make_volume({.kind = kind, .grid = ones.header().grid, .states_kind = true},
                           [&](const Index3& at) { return 255 * ones.at(at); });
    };
    for (const char* step : {"dilate:shape=ball,radius=7", "median:radius=2"})
        EXPECT_TRUE(same_voxels(run_steps(device(), of_kind(Kind::mask), {step}),
                                run_steps(device(), of_kind(Kind::intensity), {step})))
            << step;
}

TEST(ElementSteps, RoundLiesWithinEightPerCentOfTheBall) {
    for (double radius = 10; radius <= 64; radius += radius < 20 ? 0.125 : 1) {
        const std::vector<CentredChords> ellipses = ellipses_of_round(Vector3(radius));
        std::map<std::pair<std::int64_t, std::int64_t>, std::int64_t> widths;
        for (const auto& [y, z, x] :
             std::accumulate(ellipses.begin() + 1, ellipses.end(), ellipses[0], minkowski_sum)) {
            EXPECT_LE(glm::length(centre_of({x, y, z})), 1.08 * radius) << radius;
            widths[{y, z}] = x + 1;
        }
        for_each_offset({0, 65, 65}, [&](const Index3& row) {
            EXPECT_GT(glm::length(centre_of({widths[{row[1], row[2]}], row[1], row[2]})), 0.92 * radius) << radius;
        });
    }
}

TEST(ElementSteps, NanTakesNoPartAndInfinityDoes) {
    Volume input = noise(VoxelType::float32, {21, 7, 5});
    for_each_voxel({9, 7, 5}, [&](const Index3& voxel) { input.set(voxel, std::nan("")); });
    input.set({15, 3, 2}, infinity);
    const VoxelFunction exact =
        morph([&](const Index3& voxel) { return input.at(voxel); }, input.header(), points_of("ball", {2, 2, 2}), 1);
    EXPECT_TRUE(
        same_voxels(run_steps(device(), input, {"dilate:shape=ball,radius=2"}), make_volume(input.header(), exact)));
}

TEST(ElementSteps, BadFilesAreRefused) {
    const TemporaryFolder folder;
    const auto refusal = [&](const std::string& key, const Index3& size, double value) {
        write_volume(folder / "bad.nrrd", make_volume(VoxelType::float32, size, [&](const Index3&) { return value; }));
        return error_of([&] { run_steps(device(), phantom(), {key + folder / "bad.nrrd"}); });
    };
    EXPECT_THAT(refusal("dilate:element=", {3, 2, 3}, 0), HasSubstr("every side must be odd"));
    EXPECT_THAT(refusal("dilate:element=", {3, 3, 3}, std::nan("")), HasSubstr("is empty"));
    EXPECT_THAT(refusal("dilate:element=", {3, 3, 3}, infinity), HasSubstr("infinite"));
    EXPECT_THAT(refusal("dilate:element=", {131, 1, 1}, 0), HasSubstr("at most 129"));
    EXPECT_THAT(refusal("convolve:kernel=", {4, 3, 3}, 1), HasSubstr("every side must be odd"));
    EXPECT_THAT(refusal("convolve:kernel=", {3, 3, 3}, std::nan("")), HasSubstr("NaN"));
}

}  // namespace
}  // namespace voxwright::test
