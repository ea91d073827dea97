#include <cmath>

#include "core/io/formats.hpp"
#include "tests/support/dicom_segments.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class RtStruct : public testing::Test {
protected:
    Volume read(const std::vector<ExampleRoi>& rois, int image_count = 0) {
        write_rtstruct(path_, rois, image_count);
        return read_volume(path_, {.scan_grid = grid_});
    }

    /// A square that covers the voxel (2, 2), at each height.
    static ExampleRoi column(const std::vector<double>& heights) {
        ExampleRoi roi;
        for (const double z : heights) roi.contours.push_back(rectangle(1.5, 1.5, 2.5, 2.5, z));
        return roi;
    }

    static std::string profile(const Volume& volume) {
        std::string digits;
        for (std::int64_t z = 0; z < volume.size()[2]; ++z) digits += std::to_string(std::lround(volume.at({2, 2, z})));
        return digits;
    }

    static bool within(const Index3& at, int low, int high) {
        return std::min(at[0], at[1]) >= low && std::max(at[0], at[1]) <= high;
    }

    TemporaryFolder folder_;
    Path path_ = folder_ / "rs.dcm";
    Grid grid_{.size = {10, 9, 12}, .oriented = true, .physical = true};
};

TEST_F(RtStruct, HolesAreLeftByNestedContoursAndByKeyholes) {
    const auto outer = rectangle(0.5, 0.5, 7.5, 7.5, 3);
    const auto inner = rectangle(2.5, 2.5, 5.5, 5.5, 3);
    const std::vector keyhole{outer[0], outer[1], outer[2], outer[3], outer[0],
                              inner[0], inner[3], inner[2], inner[1], inner[0]};
    for (const auto& contours : {std::vector{outer, inner}, std::vector<std::vector<Vector3>>{keyhole}}) {
        const Volume volume = read({{4, "Wall", contours}});
        EXPECT_TRUE(close_to(
            volume, [](const Index3& at) { return at[2] == 3 && within(at, 1, 7) && !within(at, 3, 5) ? 4 : 0; }, 0));
        EXPECT_THAT(volume.header().names, ElementsAre(LabelName{4, "Wall", {1, 0.4F, 0}}));
        EXPECT_THAT(volume.header().warnings, IsEmpty());
    }
}

TEST_F(RtStruct, AContourThroughVoxelCentresIncludesThem) {
    const Volume volume =
        read({{.contours = {{{4, 1, 0}, {7, 4, 0}, {4, 7, 0}, {1, 4, 0}}, rectangle(2, 2, 5, 5, 1), {{8, 8, 2}}}}});
    const auto expected = [](const Index3& at) {
        return (at[2] == 0 && std::abs(at[0] - 4) + std::abs(at[1] - 4) <= 3) || (at[2] == 1 && within(at, 2, 5)) ||
               at == Index3{8, 8, 2};
    };
    EXPECT_TRUE(close_to(volume, expected, 0));
}

TEST_F(RtStruct, APlaneIsAsThickAsTheSlicesThatItWasDrawnOn) {
    EXPECT_EQ(profile(read({column({2, 3, 4, 6, 10})})), "001110100010");
    EXPECT_EQ(profile(read({column({2, 8})})), "001000001000");
    EXPECT_EQ(profile(read({column({2, 5, 8})}, 12)), "001001001000");
    // The scan is finer, lies between the planes, is coarser, has thin and thick slices, and lacked an image.
    const Volume on_finer_scan = read({column({2, 5, 8})});
    EXPECT_EQ(profile(on_finer_scan), "011111111100");
    EXPECT_THAT(on_finer_scan.header().warnings, ElementsAre(HasSubstr("nearest plane")));
    EXPECT_EQ(profile(read({column({2.5, 3.5, 4.5})})), "001110000000");
    EXPECT_EQ(profile(read({column({1.75, 2, 2.25, 2.5, 2.75, 3})})), "001100000000");
    EXPECT_EQ(profile(read({column({0, 1, 2, 5, 8, 11})})), "111111111111");
    EXPECT_EQ(profile(read({column({1, 2, 3, 5, 6})}, 11)), "011111100000");
}

TEST_F(RtStruct, ContoursAreFilledAtAnyAngleToTheScan) {
    ExampleRoi box;
    for (int z = -3; z <= 3; ++z) box.contours.push_back(rectangle(-2.3, -3.1, 3.7, 1.9, z));
    const glm::dmat3 oblique{{0.6, 0.8, 0}, {-0.64, 0.48, 0.6}, {0.48, -0.36, 0.8}};
    for (const glm::dmat3& axes :
         {oblique, glm::dmat3(oblique[2], oblique[0], oblique[1]), glm::dmat3(0, 1, 0, 0, 0, -1, -1, 0, 0),
          glm::dmat3(0, 0, 1, 1, 0, 0, 0, 1, 0), glm::dmat3(1, 0, 0, 0, 1, 0, 0, 0, -1)}) {
        grid_ = {{21, 19, 15}, {0.71, 0.83, 1.07}, {}, axes, true, true};
        grid_.origin = -grid_.position_of({10.13, 9.21, 7.17});
        const auto is_inside = [&](const Index3& at) {
            const Vector3 point = grid_.position_of(centre_of(at));
            return point.x > -2.3 && point.x < 3.7 && point.y > -3.1 && point.y < 1.9 && std::abs(point.z) < 3.5;
        };
        EXPECT_TRUE(close_to(read({box}), is_inside, 0));
    }
}

TEST_F(RtStruct, ContoursOfAnObliqueScanFillItsSlices) {
    grid_ = {{10, 9, 4}, {0.7, 0.9, 3}, {5, -8, 2}, {{0.6, 0.8, 0}, {-0.64, 0.48, 0.6}, {0.48, -0.36, 0.8}},
             true,       true};
    ExampleRoi roi{.contours = {rectangle(1.5, 1.5, 4.5, 4.5, 2)}};
    for (Vector3& point : roi.contours.front()) point = glm::round(grid_.position_of(point) * 100.0) / 100.0;
    const Volume volume = read({roi});
    EXPECT_TRUE(close_to(
        volume, [](const Index3& at) { return at[2] == 2 && within(at, 2, 4); }, 0));
    EXPECT_THAT(volume.header().warnings, IsEmpty());
}

TEST_F(RtStruct, OverlappingRoisGoToLayersAndWhatIsSkippedIsSaid) {
    const Volume first = read({column({1, 2, 3}),
                               {2, "Unused"},
                               {3, "Isocentre", {{{1, 1, 1}}}, "POINT"},
                               {0, "Tumour", column({2}).contours}});
    EXPECT_EQ(profile(first), "011100000000");
    EXPECT_THAT(first.header().warnings, Contains(HasSubstr("without contours were skipped: 'Unused'")));
    EXPECT_THAT(first.header().warnings, Contains(HasSubstr("skipped in: 'Isocentre'")));
    const Volume second = read_volume(path_, {.channel = 1, .scan_grid = grid_});
    EXPECT_EQ(profile(second), "002000000000");
    EXPECT_EQ(second.header().names.at(0).name, "Tumour");
}

TEST_F(RtStruct, ContoursOutsideTheScanAreTold) {
    EXPECT_THAT(read({column({10, 11, 12, 13})}).header().warnings, ElementsAre(HasSubstr("50% of the contours'")));
    EXPECT_THAT(read({column({100, 101})}).header().warnings, ElementsAre(HasSubstr("wholly outside")));
}

TEST_F(RtStruct, ItIsRefusedWithoutAScanInPatientSpaceOrWithoutClosedContours) {
    EXPECT_THAT(error_of([&] {
                    read({{1, "Line", {{{0, 0, 0}, {1, 1, 0}}}, "OPEN_PLANAR"}});
                }),
                HasSubstr("without a closed contour"));
    EXPECT_THAT(error_of([&] { read_volume(path_); }), HasSubstr("labels:file="));
    EXPECT_THAT(error_of([&] { read_volume(folder_.path()); }), HasSubstr("labels:file="));
    grid_.oriented = false;
    EXPECT_THAT(error_of([&] { read({column({1})}); }), HasSubstr("the scan states none"));
}

}  // namespace
}  // namespace voxwright::test
