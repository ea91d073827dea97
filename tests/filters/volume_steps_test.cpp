#include <cmath>

#include "app/engine/catalogue.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/recipe_file.hpp"
#include "core/pipeline/step_text.hpp"
#include "core/statistics.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

class VolumeSteps : public KernelTest {
protected:
    using Exact = std::function<double(const Index3&)>;

    static void expect(const Volume& input, const std::string& step, VoxelType output, const Index3& size,
                       const Exact& exact) {
        const Volume expected = make_volume(output, size, [&](const Index3& voxel) {
            const double value = std::clamp(exact(voxel), lowest_value(output), highest_value(output));
            return output == VoxelType::float32 ? value : std::nearbyint(value);
        });
        EXPECT_TRUE(same_voxels(run_steps(styled_device(), input, {step}), expected)) << step;
    }

    static Statistics statistics_of(const Volume& volume) {
        Statistics statistics;
        statistics.add(volume.header().type, volume.bytes());
        return statistics;
    }

    TemporaryFolder folder_;
};

TEST_P(VolumeSteps, CombineMaskAndInvertEqualTheirDefinition) {
    for (const Index3& size : small_sizes()) {
        const Volume a = noise(type(), size);
        const Volume b = noise(type(), size, 2);
        const Volume mask = random_mask(VoxelType::int16, size, 0.5);
        write_volume(folder_ / "b.nrrd", b);
        write_volume(folder_ / "mask.nrrd", mask);
        const std::string with_b = "combine:with=" + folder_ / "b.nrrd";
        const std::string with_mask = ":with=" + folder_ / "mask.nrrd";
        expect(a, with_b, type(), size, [&](auto& voxel) { return a.at(voxel) + b.at(voxel); });
        expect(a, with_b + ",op=subtract", type(), size, [&](auto& voxel) { return a.at(voxel) - b.at(voxel); });
        expect(a, with_b + ",op=min", type(), size, [&](auto& voxel) { return std::min(a.at(voxel), b.at(voxel)); });
        expect(a, with_b + ",op=max", type(), size, [&](auto& voxel) { return std::max(a.at(voxel), b.at(voxel)); });
        expect(a, "combine" + with_mask + ",op=and", VoxelType::uint8, size,
               [&](auto& voxel) { return a.at(voxel) != 0 && mask.at(voxel) != 0 ? 1 : 0; });
        expect(a, "combine" + with_mask + ",op=or", VoxelType::uint8, size,
               [&](auto& voxel) { return a.at(voxel) != 0 || mask.at(voxel) != 0 ? 1 : 0; });

        const Statistics statistics = statistics_of(a);
        expect(a, "mask" + with_mask, type(), size,
               [&](auto& voxel) { return mask.at(voxel) != 0 ? a.at(voxel) : statistics.min; });
        expect(a, "mask" + with_mask + ",fill=-2.5", type(), size,
               [&](auto& voxel) { return mask.at(voxel) != 0 ? a.at(voxel) : -2.5; });
        EXPECT_TRUE(close_to(
            run_steps(styled_device(), a, {"invert"}),
            [&](auto& voxel) { return statistics.min + statistics.max - a.at(voxel); }, 1e-3));
    }
}

TEST_P(VolumeSteps, ConvertRoundsSaturatesAndMaps) {
    const Volume input = noise(type(), {19, 3, 5});
    for (const VoxelType to : {VoxelType::int8, VoxelType::uint32, VoxelType::float32}) {
        expect(input, fmt::format("convert:type={}", name_of(to)), to, input.size(),
               [&](auto& voxel) { return input.at(voxel); });
    }
    expect(input, "convert:type=int8,range=-100..410", VoxelType::int8, input.size(),
           [&](auto& voxel) { return (input.at(voxel) + 100) / 2 - 128; });
}

TEST_P(VolumeSteps, ConvertKeepsEveryBitWithoutDoubles) {
    const Volume input = noise(type(), {19, 3, 5});
    expect(input, "convert:type=int32", VoxelType::int32, input.size(), [&](auto& voxel) { return input.at(voxel); });
    // The range of uint32 is 65537 times that of uint16.
    expect(input, "convert:type=uint32,range=-7..65528", VoxelType::uint32, input.size(),
           [&](auto& voxel) { return (input.at(voxel) + 7) * 65537; });

    const Volume large = make_volume(VoxelType::uint32, {19, 3, 1},
                                     [](const Index3& voxel) { return 4'000'000'001 + voxel[0] + 19 * voxel[1]; });
    expect(large, "convert:type=uint8,range=4000000000..4000000510", VoxelType::uint8, large.size(),
           [&](auto& voxel) { return (large.at(voxel) - 4e9) / 2; });

    const std::array values{-3e38, -HUGE_VAL, std::nan(""), 0.0, 1e38, 3e38, HUGE_VAL};
    const std::array mapped{0, 0, 0, 102, 153, 255, 255};
    const Volume extreme = make_volume(VoxelType::float32, {7, 1, 1}, [&](auto& voxel) { return values.at(voxel[0]); });
    expect(extreme, "convert:type=uint8,range=-2e38..3e38", VoxelType::uint8, extreme.size(),
           [&](auto& voxel) { return mapped.at(voxel[0]); });
}

TEST_P(VolumeSteps, CropAndRegionPickTheirVoxels) {
    const Volume input = noise(type(), {37, 9, 5});
    expect(input, "crop:x=3..99,y=2..,z=..4", type(), {34, 7, 4}, [&](auto& voxel) {
        return input.at({voxel[0] + 3, voxel[1] + 2, voxel[2]});
    });
    expect(input, "crop:x=36..,y=8..,z=4..", type(), {1, 1, 1}, [&](auto&) { return input.at({36, 8, 4}); });
    const double lowest = statistics_of(input).min;
    expect(input, "region:x=4..25,z=1..3", type(), input.size(), [&](const Index3& voxel) {
        const bool inside = std::hypot((centre_of(voxel)[0] - 14) / 10.5, (centre_of(voxel)[1] - 4) / 4.5) <= 1 &&
                            voxel[2] >= 1 && voxel[2] < 3;
        return inside ? input.at(voxel) : lowest;
    });
}

TEST_P(VolumeSteps, ResamplingKeepsARampAndLabels) {
    const auto ramp = [](const Vector3& index) { return 2 * index[0] + 4 * index[1] + 8 * index[2]; };
    const Volume input = make_volume(type(), {19, 5, 3}, [&](const Index3& voxel) { return ramp(centre_of(voxel)); });
    const Volume finer = run_steps(styled_device(), input, {"resample:factor=2x3x1"});
    ASSERT_THAT(finer.size(), ElementsAre(38, 15, 3));
    EXPECT_TRUE(close_to(
        finer,
        [&](const Index3& voxel) {
            const auto [x, y, z] = finer.header().grid.position_of(centre_of(voxel));
            return ramp({std::clamp(x, 0.0, 18.0), std::clamp(y, 0.0, 4.0), z});
        },
        1e-4));

    const Volume values = noise(type(), {18, 6, 1});
    const Volume labels =
        make_volume({type(), Kind::labels, values.header().grid}, [&](auto& voxel) { return values.at(voxel); });
    expect(labels, "resample:factor=2x0.33x1", type(), {36, 2, 1}, [&](auto& voxel) {
        return labels.at({voxel[0] / 2, 3 * voxel[1] + 1, 0});
    });
}

INSTANTIATE_TEST_SUITE_P(Kernels, VolumeSteps, KernelTest::cases(), KernelTest::case_name);

TEST(Geometry, StaysRightThroughCropAndResampleOfAnObliqueScan) {
    const Grid grid{{40, 30, 20}, {0.5, 1, 2}, {7, -3, 11}, {{0.6, 0.8, 0}, {0, 0, -1}, {-0.8, 0.6, 0}}, true, true};
    const Volume heights = make_volume({.type = VoxelType::float32, .grid = grid}, [&](auto& voxel) {
        return dot(grid.position_of(centre_of(voxel)), {1, 2, 3});
    });
    const Volume result = run_steps(device(), heights, {"crop:x=4..36,z=3..17", "resample:spacing=1mm"});
    const Grid& regridded = result.header().grid;
    EXPECT_THAT(regridded.size, ElementsAre(16, 30, 28));
    EXPECT_THAT(as_array(regridded.position_of({-0.5, -0.5, -0.5})),
                Pointwise(DoubleNear(1e-9), as_array(grid.position_of({3.5, -0.5, 2.5}))));
    EXPECT_NEAR(result.at({8, 5, 9}), dot(regridded.position_of({8, 5, 9}), {1, 2, 3}), 1e-3);
    EXPECT_THAT(as_array(result.header().original_grid().origin), Pointwise(DoubleNear(1e-9), as_array(grid.origin)));
    EXPECT_THAT(as_array(run_steps(device(), heights, {"spacing:size=5x5x0um"}).header().grid.spacing),
                ElementsAre(0.005, 0.005, 2));
}

TEST(Resampling, SmoothsBeforeItShrinks) {
    const Volume stripes =
        make_volume(VoxelType::uint8, {60, 1, 1}, [](const Index3& voxel) { return 200 * (voxel[0] % 2); });
    EXPECT_NEAR(run_steps(device(), stripes, {"resample:factor=0.2"}).at({5, 0, 0}), 100, 1);
}

TEST(Region, BoundsLaterMasksAlsoAfterACrop) {
    const Volume mask =
        run_steps(device(), phantom(),
                  {"region:shape=box,x=10..20", "crop:x=15..", "threshold:low=-5000", "dilate", "invert", "invert"});
    EXPECT_THAT((std::array{mask.at({4, 0, 0}), mask.at({5, 0, 0})}), ElementsAre(1, 0));
}

TEST(KeptResults, AreFoundByNameAndLeftIntact) {
    const Volume scan = phantom();
    const Volume bone = run_steps(device(), scan, {"threshold:low=300", "close:shape=ball,radius=2mm"});
    const Volume masked = run_steps(
        device(), scan,
        {"threshold:low=300", "close:shape=ball,radius=2mm,as=bone", "erode", "mask:from=input,with=bone,fill=0"});
    EXPECT_TRUE(
        same_voxels(masked, make_volume(scan.header(), [&](auto& voxel) { return bone.at(voxel) * scan.at(voxel); })));

    const auto refusal = [&](const std::vector<std::string>& steps) {
        return error_of([&] { compile_for(scan, parse_steps(all_steps(), steps)); });
    };
    EXPECT_THAT(refusal({"erode:from=bone"}), HasSubstr("no earlier step keeps its result as 'bone'"));
    EXPECT_THAT(refusal({"mask:with=bone"}), HasSubstr("neither a kept result nor a file"));
    EXPECT_THAT(refusal({"erode:as=input"}), HasSubstr("taken by the original"));
    EXPECT_THAT(refusal({"crop:x=5..,as=a", "crop:from=input,x=7..", "combine:with=a"}), HasSubstr("52 × 49 × 41"));
    EXPECT_THAT(refusal({"crop:x=57.."}), HasSubstr("beyond the volume"));
    EXPECT_THAT(refusal({"resample"}), HasSubstr("either spacing= or factor="));
}

TEST(RecipeFile, AStoredOneOpensAndADamagedOneNamesItsFault) {
    const TemporaryFolder folder;
    const std::string text = R"({"format": "voxwright-recipe", "version": 1, "steps": [
        {"step": "erode", "enabled": false},
        {"step": "dilate", "radius": 1, "element": {"name": "e", "type": "float32", "size": [3, 1, 1], "values": [null, null, 5]}}]})";
    write_text(folder / "recipe.json", text);
    const Recipe recipe = enabled_steps(read_recipe(all_steps(), folder / "recipe.json").entries);
    ASSERT_EQ(recipe.size(), 1);
    EXPECT_EQ(run_recipe(device(), phantom(), recipe).at({9, 9, 9}), phantom().at({8, 9, 9}) + 5);

    const auto refusal = [&](const std::string& from, const std::string& to) {
        write_text(folder / "recipe.json", std::string(text).replace(text.find(from), from.size(), to));
        return error_of([&] { read_recipe(all_steps(), folder / "recipe.json"); });
    };
    EXPECT_THAT(refusal("erode", "melt"), HasSubstr("no step 'melt'"));
    EXPECT_THAT(refusal("\"radius\": 1", "\"radius\": 99"), HasSubstr("in step dilate, radius must be"));
    EXPECT_THAT(refusal("[3, 1, 1]", "[3, 3, 1]"), HasSubstr("number of values"));
    EXPECT_THAT(refusal("\"version\": 1", "\"version\": 3"), HasSubstr("newer version"));
}

}  // namespace
}  // namespace voxwright::test
