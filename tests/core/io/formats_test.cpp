#include <cmath>
#include <fstream>
#include <numeric>

#include <gmock/gmock.h>
#include <stb/stb_image_write.h>
#include <tiffio.h>

#include "core/io/formats.hpp"
#include "core/io/raw/gzip.hpp"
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

TEST_F(Formats, EveryTypeComesBackFromEachWriterWithItsGeometryUnderAnyName) {
    const Grid grid{.size = {7, 5, 3},
                    .spacing = {0.25, 0.5, 2},
                    .origin = {-3, 40, 7.5},
                    .axes = {{0, 0.6, 0.8}, {-1, 0, 0}, {0, 0.8, -0.6}},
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
            EXPECT_THAT(as_array(back.header().grid.spacing), Pointwise(DoubleNear(1e-6), as_array(grid.spacing)));
            EXPECT_TRUE(back.header().grid.oriented);
            EXPECT_THAT(as_array(back.header().grid.position_of({6, 4, 2})),
                        Pointwise(DoubleNear(1e-5), as_array(grid.position_of({6, 4, 2}))));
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
    EXPECT_THAT(volume.header().warnings, ElementsAre(HasSubstr("were skipped"), HasSubstr("missing")));
    EXPECT_EQ(read_volume(folder_.path(), {.regrids = false}).size()[2], 4);
}

TEST_F(Formats, PngAndBmpSlicesStackByNumberAndACutOneIsRefused) {
    for (const std::string kind : {"png", "bmp"}) {
        std::filesystem::create_directory(folder_ / kind);
        const auto name_for = [&](int z) { return folder_ / fmt::format("{0}/rec{1}.{0}", kind, z + 9); };
        for (int z = 0; z < 3; ++z) {
            std::array<std::uint8_t, 6> values{};
            std::iota(values.begin(), values.end(), 6 * z);
            kind == "png" ? stbi_write_png(name_for(z).c_str(), 3, 2, 1, values.data(), 3)
                          : stbi_write_bmp(name_for(z).c_str(), 3, 2, 1, values.data());
        }
        const Volume volume = read_volume(folder_ / kind);
        EXPECT_THAT(volume.size(), ElementsAre(3, 2, 3));
        EXPECT_TRUE(close_to(
            volume,
            [](const Index3& at) {
                return offset_of(at, {3, 2, 3});
            },
            0));
        write_text(name_for(1), read_text(name_for(1)).substr(0, std::filesystem::file_size(name_for(1)) - 20));
        EXPECT_THAT(refusal(kind), HasSubstr("'rec10." + kind + "' is cut off"));
    }
}

TEST_F(Formats, AnOmeTiffGivesItsSpacingAndItsPlanesInTheirOwnOrder) {
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(TIFFOpen((folder_ / "a").c_str(), "w"), TIFFClose);
    TIFFSetField(file.get(), TIFFTAG_IMAGEDESCRIPTION,
                 R"(<?xml version="1.0"?><OME><Image><Pixels DimensionOrder="XYCZT" SizeX="1" SizeY="1" SizeZ="3" )"
                 R"(SizeC="2" SizeT="1" PhysicalSizeX="5" PhysicalSizeY="5" PhysicalSizeZ="20"/></Image></OME>)");
    for (std::uint8_t plane = 0; plane < 6; ++plane) {
        for (const ttag_t tag : {TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH, TIFFTAG_PHOTOMETRIC})
            TIFFSetField(file.get(), tag, 1);
        TIFFSetField(file.get(), TIFFTAG_BITSPERSAMPLE, 8);
        TIFFWriteEncodedStrip(file.get(), 0, &plane, 1);
        TIFFWriteDirectory(file.get());
    }
    const Volume volume = read_volume(folder_ / "a", {.channel = 1});
    EXPECT_THAT(as_array(volume.header().grid.spacing), Pointwise(DoubleNear(1e-9), as_array({0.005, 0.005, 0.02})));
    EXPECT_THAT(voxels_in<std::uint8_t>(volume.bytes()), testing::Truly([](auto values) {
                    return std::ranges::equal(values, std::array{1, 3, 5});
                }));
}

TEST_F(Formats, GzipInManyMembersIsOneStream) {
    const Volume volume = noise(VoxelType::uint8, {100, 100, 60});
    std::string packed;
    for (std::size_t first = 0; first < volume.bytes().size(); first += 3000) {
        ByteWriter member(folder_ / "member");
        member.start_packing();
        member.write(volume.bytes().subspan(first, 3000));
        member.finish();
        packed += read_text(folder_ / "member");
    }
    write_text(folder_ / "a", "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 100 100 60\nencoding: gzip\n\n" + packed);
    EXPECT_TRUE(same_voxels(read_volume(folder_ / "a"), volume));
}

TEST_F(Formats, VoxelsPastTheFourBillionthAreFound) {
    // The file is sparse, so it takes no room.
    const Path path = folder_ / "a_2048x2048x1025_uint8.raw";
    write_text(path, "");
    std::filesystem::resize_file(path, (std::int64_t{1025} << 22) - 1);
    std::ofstream(path, std::ios::app) << '\7';
    const auto reader = open_volume(path);
    std::vector<std::byte> slice(reader->header().slice_bytes());
    reader->read(1024, slice);
    EXPECT_EQ(slice.back(), std::byte{7});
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
        EXPECT_THAT(volume.header().warnings, ElementsAre());
        EXPECT_THAT(read_volume(folder_ / name).header().warnings,
                    ElementsAre(HasSubstr("channel 0 was taken"), HasSubstr("time point 0 was taken")));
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
