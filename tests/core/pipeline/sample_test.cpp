#include "app/engine/catalogue.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/step_text.hpp"
#include "filters/measure/measure.hpp"
#include "tests/support/particles.hpp"

namespace voxwright::test {
namespace {

using testing::ElementsAre;

Table sample_table(Device& on, const Volume& scan, std::vector<std::string> steps, const std::string& measured = "") {
    steps.push_back("measure:columns=quick" + (measured.empty() ? "" : ",intensity=" + measured));
    return *reports_of(on, scan, steps).back().result.as<Table>();
}

/// Solid at 200, with pores at 100 for x from 2 to 3, 8 to 9 and 14 to 15, and a far brighter holder from 16 on.
Volume porous_core(const std::optional<ValueRange>& padding = {}) {
    Header header{.type = VoxelType::int16, .grid = {.size = {20, 6, 1}}};
    header.sample.padding = padding;
    return make_volume(header, [](const Index3& at) {
        if (at[0] >= 16) return 3000;
        return at[0] % 6 / 2 == 1 && at[1] / 2 == 1 ? 100 : 200;
    });
}

class SampleKernels : public testing::TestWithParam<KernelStyle> {
protected:
    void SetUp() override {
        write_volume(roi_, make_volume(VoxelType::uint8, {20, 6, 1}, [](const Index3& at) { return at[0] < 16; }));
    }

    Device& on_ = device(GetParam());
    TemporaryFolder folder_;
    std::string roi_ = folder_ / "roi.nrrd";
};

TEST_P(SampleKernels, ThresholdsAndFractionsReferToAMaskARegionOrWhatIsNotPadding) {
    const auto expect_solid = [](const Table& table, const char* sample) {
        EXPECT_DOUBLE_EQ(table.fraction.value_or(VolumeFraction{}).value, 84.0 / 96) << sample;
        EXPECT_THAT(table.values("voxels"), ElementsAre(84)) << sample;
        EXPECT_EQ(table.fraction.value_or(VolumeFraction{}).sample, sample);
    };
    expect_solid(sample_table(on_, porous_core(), {"mask:fill=0,with=" + roi_, "otsu"}), "mask");
    expect_solid(sample_table(on_, porous_core(), {"region:shape=box,x=..16", "otsu"}), "region");
    expect_solid(sample_table(on_, porous_core({{3000, 3000}}), {"otsu"}), "volume without padding");
    expect_solid(sample_table(on_, porous_core({{3000, 3000}}), {"threshold:low=150"}), "volume without padding");
}

TEST_P(SampleKernels, WhatAMaskRemovedIsNoPoreAndItsEdgeIsABorderOnlyIfAsked) {
    for (const auto& [border, pores] : {std::pair{"false", 3}, {"true", 2}}) {
        for (const auto& segment : {std::vector<std::string>{"threshold:high=150"}, {"otsu", "invert"}}) {
            std::vector steps{fmt::format("mask:border={},with={}", border, roi_)};
            steps.insert(steps.end(), segment.begin(), segment.end());
            EXPECT_EQ(std::ranges::count(sample_table(on_, porous_core(), steps).values("touches_border"), 0), pores);
            steps.emplace_back("keep:border=false");
            const Table kept = sample_table(on_, porous_core(), steps);
            EXPECT_EQ(kept.rows(), pores);
            EXPECT_DOUBLE_EQ(kept.fraction.value_or(VolumeFraction{}).value, 12.0 / 96);
        }
    }
}

TEST_P(SampleKernels, TheCornersOfAStraightenedScanLieBeyondABorderButHideNoLabel) {
    // Each stored row of 8 voxels begins two voxels further along than the last.
    Header header{.kind = Kind::mask, .grid = {.size = {16, 5, 1}}};
    header.sample.bounds = {{.to_box = {{1, 0, 0, 0}, {-2, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}, .size = {8, 5, 1}}};
    const Volume dots = make_volume(header, [](const Index3& at) {
        return at[1] == 2 && (at[0] == 1 || at[0] == 4 || at[0] == 7 || at[0] == 11 || at[0] == 13);
    });
    const Table table = sample_table(on_, dots, {});
    EXPECT_THAT(table.values("centroid_x"), ElementsAre(1, 4, 7, 11, 13));
    EXPECT_THAT(table.values("touches_border"), ElementsAre(1, 1, 0, 1, 1));
    EXPECT_DOUBLE_EQ(table.fraction.value_or(VolumeFraction{}).value, 3.0 / 40);
}

TEST_P(SampleKernels, AFormerRegionHoldsTheSameVoxelsAsTheRegion) {
    const Header plain{.kind = Kind::mask, .grid = {.size = {37, 30, 6}}};
    for (const bool is_cylinder : {false, true}) {
        Header with_region = plain;
        with_region.region = plain.region_of({{3, 2, 1}, {30, 25, 4}}, is_cylinder);
        Header former = plain;
        former.sample.bounds = with_region.bounds_with_region();
        const auto inverse_of_empty = [&](const Header& header) {
            const Table table = sample_table(on_, Volume(header), {"invert"});
            return std::pair{table.values("voxels"), table.values("centroid_x")};
        };
        EXPECT_EQ(inverse_of_empty(former), inverse_of_empty(with_region));
    }
}

INSTANTIATE_TEST_SUITE_P(Styles, SampleKernels, testing::Values(KernelStyle::cpu, KernelStyle::gpu),
                         [](const auto& style) { return style.param == KernelStyle::cpu ? "cpu" : "gpu"; });

TEST(Sample, FiltersSeeTheTrueValuesBeyondARegion) {
    const Volume scan = grains();
    for (std::vector<std::string> steps :
         {std::vector<std::string>{"gaussian:sigma=2"}, {"threshold:high=80", "erode", "median"}}) {
        steps.emplace_back("region");
        const Volume last = run_steps(device(), scan, steps);
        std::ranges::rotate(steps, steps.end() - 1);
        EXPECT_TRUE(same_voxels(run_steps(device(), scan, steps), last));
    }
}

TEST(Sample, ComponentsDoNotJoinOutsideARegion) {
    const Volume arch =
        make_volume(VoxelType::uint8, {9, 5, 1}, [](const Index3& at) { return at[1] == 4 || at[0] % 8 == 0; });
    EXPECT_EQ(sample_table(device(), arch, {"region:shape=box,y=..4", "threshold:low=1", "label"}).rows(), 2);
}

TEST(MeasuredValues, TakesTheScanAsItWasReadUnlessAKeptResultIsNamed) {
    const std::vector<std::string> steps{"invert:as=inverted", "threshold:from=input,high=150", "crop:x=6..12",
                                         "spacing:size=2mm"};
    EXPECT_THAT(sample_table(device(), porous_core(), steps, "inverted").values("mean"), ElementsAre(3000));
    EXPECT_THAT(sample_table(device(), porous_core(), {"invert", "crop:x=6..12", "threshold:low=2950"}).values("mean"),
                ElementsAre(100));
}

}  // namespace
}  // namespace voxwright::test
