#include "core/io/formats.hpp"
#include <gmock/gmock.h>
#include <cmath>
#include "tests/support/volumes.hpp"

namespace voxwright::test {

namespace {

using testing::Contains;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

class Formats : public testing::Test {
protected:
    std::string refusal(const std::string& name, const OpenOptions& options = {}) {
        return error_of([&] { read_volume(folder_ / name, options); });
    }

    TemporaryFolder folder_;
};

TEST_F(Formats, EveryTypeComesBackFromEachWriterWithWhatGeometryItHoldsUnderAnyName) {
    const Grid grid{.size = {7, 5, 3},
                    .spacing = {0.25, 0.5, 2},
                    .origin = {-3, 40, 7.5},
                    .axes = {{{0, 0.6, 0.8}, {-1, 0, 0}, {0, 0.8, -0.6}}},
                    .oriented = true,
                    .physical = true};
    for (const VoxelType type : all_voxel_types) {
        const Volume values = noise(type, grid.size);
        const Volume volume =
            make_volume({.type = type, .grid = grid}, [&](const Index3& voxel) { return values.at(voxel); });
        for (const std::string name : {"a.nii", "a.nii.gz", "a.tif"}) {
            SCOPED_TRACE(name);
            write_volume(folder_ / name, volume);
            std::filesystem::rename(folder_ / name, folder_ / "nameless");
            const Volume back = read_volume(folder_ / "nameless");
            EXPECT_TRUE(same_voxels(back, volume));
            EXPECT_THAT(back.header().grid.spacing, Pointwise(DoubleNear(1e-6), grid.spacing));
            EXPECT_EQ(back.header().grid.oriented, name != "a.tif");
            if (name == "a.tif") continue;
            EXPECT_THAT(back.header().grid.position_of({6, 4, 2}),
                        Pointwise(DoubleNear(1e-5), grid.position_of({6, 4, 2})));
        }
    }
}

TEST_F(Formats, ALongSideTakesNifti2AndNoGeometryIsInvented) {
    const Volume line = noise(VoxelType::uint8, {40000, 1, 2});
    for (const char* name : {"a.nii", "a.tif"}) {
        write_volume(folder_ / name, line);
        EXPECT_TRUE(same_voxels(read_volume(folder_ / name), line));
        EXPECT_EQ(read_volume(folder_ / name).header().grid, line.header().grid);
    }
}

TEST_F(Formats, EveryCutOfAFileIsRefusedOrHarmless) {
    const Volume volume = noise(VoxelType::int16, {5, 4, 3});
    for (const std::string name : {"a.nii", "a.nii.gz", "a.tif"}) {
        write_volume(folder_ / name, volume);
        const std::string whole = read_text(folder_ / name);
        for (std::size_t length = 0; length < whole.size(); length += 7) {
            write_text(folder_ / "cut", whole.substr(0, length));
            EXPECT_TRUE(refusal("cut") != "no error" || same_voxels(read_volume(folder_ / "cut"), volume))
                << name << length;
        }
    }
}

TEST_F(Formats, NumberedSlicesGoByNumberPastStrayFilesAndAMissingOneIsReported) {
    for (const int number : {8, 9, 10, 12})
        write_volume(folder_ / fmt::format("rec 2_{}.tif", number),
                     make_volume(VoxelType::uint8, {3, 2, 1}, [&](const Index3&) { return number; }));
    write_volume(folder_ / "rec 2_9 (copy).tif", Volume({}));
    write_text(folder_ / "log.txt", "Not a slice.");
    const Volume volume = read_volume(folder_.path());
    EXPECT_TRUE(close_to(
        volume, [](const Index3& voxel) { return 8 + voxel[2]; }, 0));
    EXPECT_THAT(volume.header().warnings, ElementsAre(HasSubstr("passed over"), HasSubstr("missing")));
    EXPECT_EQ(read_volume(folder_.path(), {.regrids = false}).size()[2], 4);
}

TEST_F(Formats, ChannelsAndTimePointsArePickedAndNamed) {
    std::string values;
    for (char value = 0; value < 24; ++value) values += value;
    write_text(folder_ / "a.mha",
               "NDims = 4\r\nDimSize = 2 1 2 2\r\nElementSpacing = 0 nan 1 1\r\nElementNumberOfChannels = "
               "3\r\nElementType = MET_UCHAR\r\nElementDataFile = LOCAL\r\n" +
                   values);
    write_text(folder_ / "a.nrrd",
               "NRRD0004\ntype: uchar\ndimension: 5\nsizes: 3 2 1 2 2\nkinds: RGB-color space space space "
               "time\nencoding: raw\n\n" +
                   values);
    for (const char* name : {"a.mha", "a.nrrd"}) {
        const Volume volume = read_volume(folder_ / name, {.channel = 2, .time = 1});
        EXPECT_TRUE(close_to(
            volume, [](const Index3& voxel) { return 14 + 3 * voxel[0] + 6 * voxel[2]; }, 0))
            << name;
        EXPECT_FALSE(volume.header().grid.physical);
        EXPECT_THAT(volume.header().warnings,
                    ElementsAre(HasSubstr("channel 2 was taken"), HasSubstr("time point 1 was taken")));
        EXPECT_THAT(refusal(name, {.channel = 3}), HasSubstr("no channel 3"));
        EXPECT_THAT(refusal(name, {.series = "1"}), HasSubstr("no series"));
    }
}

TEST_F(Formats, AHeaderLeavesItsFolderOnlyWithConsentAndMayListItsSlices) {
    std::filesystem::create_directory(folder_ / "in");
    write_text(folder_ / "s01", "ab");
    write_text(folder_ / "s02", "cd");
    const std::string start = "NDims = 3\nDimSize = 2 1 2\nElementType = MET_UCHAR\nElementDataFile = ";
    for (const std::string& header :
         {start + "../s%02d 1 2 1\n", start + "LIST\n../s01\n../s02\n",
          std::string(
              "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 1 2\nencoding: raw\ndata file: ../s%02d 1 2 1\n")}) {
        write_text(folder_ / "in/header", header);
        EXPECT_THAT(refusal("in/header"), HasSubstr("--allow-outside"));
        EXPECT_EQ(read_volume(folder_ / "in/header", {.allows_outside = true}).at({1, 0, 1}), 'd');
    }
    write_text(folder_ / "huge.mha",
               "NDims = 3\nDimSize = 20000 20000 20000\nElementType = MET_SHORT\nCompressedData = "
               "True\nElementDataFile = LOCAL\nabc");
    EXPECT_THAT(refusal("huge.mha"), HasSubstr("cut off"));
}

TEST_F(Formats, RawDataTakesItsLayoutFromItsNameOrFromTheUser) {
    write_text(folder_ / "scan_3x1x2_uint8.raw", "\1\2\3\4\5\6");
    EXPECT_EQ(read_volume(folder_ / "scan_3x1x2_uint8.raw").at({0, 0, 1}), 4);
    const Volume volume =
        read_volume(folder_ / "scan_3x1x2_uint8.raw", {.raw = RawLayout::find_in("2x1x1,int16,big,skip=1")});
    EXPECT_EQ(volume.at({1, 0, 0}), 0x0405);
    EXPECT_THAT(volume.header().warnings, Contains(HasSubstr("last 1 bytes")));
    write_text(folder_ / "scan_2x1x2_uint8.raw", "\1\2\3\4\5\6");
    EXPECT_THAT(refusal("scan_2x1x2_uint8.raw"), HasSubstr("longer than its name"));
}

}  // namespace

}  // namespace voxwright::test
