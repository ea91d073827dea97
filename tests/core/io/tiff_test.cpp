#include <fmt/format.h>
#include <gmock/gmock.h>
#include <tiffio.h>

#include "tests/support/picture_files.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(Pictures, CompressedAndTiledPagesOfEitherByteOrderAreRead) {
    for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS}) {
        for (int variant = 0; variant < 8; ++variant) {
            tiff("a.tif", {.marks = {0, 1000},
                           .samples = 3,
                           .is_planar = (variant & 1) != 0,
                           .compression = compression,
                           .is_tiled = (variant & 2) != 0,
                           .is_sloped = true,
                           .width = 19,
                           .height = 35,
                           .mode = (variant & 4) != 0 ? "wb8" : "wl"});
            const Volume volume = read_volume(folder_ / "a.tif", {.channel = 2});
            EXPECT_THAT(volume.size(), ElementsAre(19, 35, 2));
            EXPECT_TRUE(close_to(
                volume, [](const Index3& at) { return 200 + at[0] + 20 * at[1] + 1000 * at[2]; }, 0))
                << compression << ' ' << variant;
        }
    }
}

TEST_F(Pictures, ImageJsCalibrationGivesTheValues) {
    const auto write = [&](const std::string& lines) {
        tiff("a.tif", {{31768, 32778}, "ImageJ=1.54f\nimages=2\nslices=2\n" + lines});
    };
    write("cf=0\nc0=-32768.0\nc1=1.0\nvunit=Gray Value\n");
    EXPECT_EQ(marks("a.tif"), (Marks{-1000, 10}));
    EXPECT_EQ(header("a.tif").type, VoxelType::int16);
    write("cf=0\nc0=-16000\nc1=0.5\nzeroclip=true\n");
    EXPECT_EQ(marks("a.tif"), (Marks{0, 389}));
    write("cf=1\nc0=1\nc1=0\nc2=1.0E-6\n");
    EXPECT_NEAR(marks("a.tif")[0], 1010.2058, 1e-3);
    write("cf=12\nc0=1\nc1=2\n");
    EXPECT_EQ(marks("a.tif"), (Marks{31768, 32778}));
    EXPECT_THAT(warnings("a.tif"), ElementsAre(HasSubstr("as stored")));
    write("cf=0\nc0=x\nc1=2\n");
    EXPECT_THAT(refusal("a.tif"), HasSubstr("'c0' is not a number"));
}

TEST_F(Pictures, EveryPixelOfALargeSignedSliceIsCalibrated) {
    tiff("a.tif", {.marks = {32000},
                   .description = "ImageJ=1\ncf=0\nc0=-32768\nc1=1\n",
                   .is_sloped = true,
                   .width = 19,
                   .height = 45});
    EXPECT_TRUE(close_to(
        read_volume(folder_ / "a.tif"), [](const Index3& at) { return at[0] + 20 * at[1] - 768; }, 0));
}

TEST_F(Pictures, ImageJHasAUnitForEachAxisAndAnOrigin) {
    tiff("a.tif", {{0, 1}, "ImageJ=1.54f\nunit=\\u00B5m\nyunit=mm\nzunit=nm\nspacing=50\nxorigin=4\nzorigin=-2\n", 2});
    EXPECT_EQ(spacing("a.tif"), "0.0005 0.5 5e-05 mm");
    EXPECT_LT(glm::distance(header("a.tif").grid.origin, Vector3(-0.002, 0, 0.0001)), 1e-12);
    EXPECT_THAT(warnings("a.tif"), IsEmpty());
}

TEST_F(Pictures, NoSpacingIsGuessedInSilence) {
    const auto ome = [](const std::string& sizes) {
        return ome_document(ome_image(R"(DimensionOrder="XYZCT" SizeZ="2" )" + sizes));
    };
    const std::vector<std::tuple<std::string, double, int, std::string, std::string>> cases{
        {"ImageJ=1\nunit=inch\n", 100, RESUNIT_INCH, "1 1 1 voxel", "100 dpi"},
        {"ImageJ=1\nunit=inch\n", 2540, RESUNIT_INCH, "0.01 0.01 0.01 mm", "pixel spacing was used"},
        {"ImageJ=1\nunit=cm\n", 1000, RESUNIT_CENTIMETER, "0.01 0.01 0.01 mm", "pixel spacing was used"},
        {"ImageJ=1\nunit=micron\n", 4, RESUNIT_NONE, "0.00025 0.00025 0.001 mm", "ImageJ's default"},
        {"ImageJ=1\nunit=mm\nzunit=ell\nspacing=3\n", 2, RESUNIT_NONE, "0.5 0.5 0.5 mm", "'ell'"},
        {"ImageJ=1\nspacing=3\n", 1, RESUNIT_NONE, "1 1 1 voxel", "no known unit"},
        {"", 118.11, RESUNIT_CENTIMETER, "1 1 1 voxel", "300 dpi"},
        {"", 2540, RESUNIT_INCH, "1 1 1 voxel", "0.01 mm"},
        {ome(R"(PhysicalSizeX="2" PhysicalSizeZ="5")"), 0, RESUNIT_NONE, "0.002 0.002 0.005 mm", "along y"},
        {ome(R"(PhysicalSizeZ="5")"), 0, RESUNIT_NONE, "1 1 1 voxel", "Only the distance"},
        {ome(R"(PhysicalSizeX="2" PhysicalSizeY="2" PhysicalSizeZ="0")"), 0, RESUNIT_NONE, "0.002 0.002 0.002 mm",
         "pixel spacing was used"}};
    for (const auto& [description, resolution, unit, right, warning] : cases) {
        tiff("a.tif", {{0, 1}, description, resolution, unit});
        EXPECT_EQ(spacing("a.tif"), right) << description;
        EXPECT_THAT(warnings("a.tif"), Contains(HasSubstr(warning))) << description;
    }
}

TEST_F(Pictures, PlanesMayFollowASinglePageWithoutTags) {
    for (const char* description : {"ImageJ=1\nimages=3\nslices=3\n", R"({"shape": [3, 2, 3], "truncated": true})"}) {
        tiff("a.tif", {.marks = {7}, .description = description, .mode = "wb"});
        // libtiff puts the page at byte 8 and its tags next, so move the planes to the end and point there.
        std::string file = read_text(folder_ / "a.tif");
        const std::string offsets = std::string("\1\x11\0\4", 4) + four_bytes(1, true);
        file.replace(file.find(offsets) + offsets.size(), 4, four_bytes(file.size(), true));
        for (int i = 0; i < 18; ++i) file += {'\1', static_cast<char>(i / 6)};
        write_text(folder_ / "a.tif", file);
        EXPECT_EQ(marks("a.tif"), (Marks{256, 257, 258}));
        write_text(folder_ / "a.tif", file.substr(0, file.size() - 1));
        EXPECT_THAT(refusal("a.tif"), HasSubstr("cut off"));
    }
}

TEST_F(Pictures, TifffilesShapeAndAxesOrderThePages) {
    const auto write = [&](const std::string& json) { tiff("a.tif", {{0, 1, 2, 3, 4, 5}, json}); };
    write(R"({"shape": [3, 2, 2, 3], "axes": "ZCYX"})");
    EXPECT_EQ(marks("a.tif", {.channel = 1}), (Marks{1, 3, 5}));
    write(R"({"axes": "TZCYXS", "shape": [2, 3, 1, 2, 3, 1]})");
    EXPECT_EQ(marks("a.tif", {.time = 1}), (Marks{3, 4, 5}));
    write(R"({"shape": [3, 2, 2, 3]})");
    EXPECT_EQ(marks("a.tif"), (Marks{0, 2, 4}));
    EXPECT_THAT(warnings("a.tif"), Contains(HasSubstr("Z=3, C=2")));
    write(R"({"shape": [2, 3, 2, 3], "axes": "ZYXC"})");
    const Volume volume = read_volume(folder_ / "a.tif");
    EXPECT_THAT(volume.size(), ElementsAre(2, 3, 2));
    EXPECT_TRUE(close_to(
        volume, [](const Index3& at) { return at[1] + 3 * at[2]; }, 0));
    // Slices that were appended one by one, and the description of other pictures.
    for (const char* json : {R"({"shape": [2, 3]})", R"({"shape": [3, 2, 9, 9], "axes": "ZCYX"})"}) {
        write(json);
        EXPECT_EQ(marks("a.tif"), (Marks{0, 1, 2, 3, 4, 5}));
    }
    tiff("a.tif", {.description = R"({"shape": [3, 2, 3], "axes": "ZYX"})", .samples = 3, .is_planar = true});
    EXPECT_EQ(marks("a.tif"), (Marks{0, 100, 200}));
}

TEST_F(Pictures, Int8IsWrittenAsInt16SinceImageJHasNoSignedBytes) {
    const Volume volume = make_volume(VoxelType::int8, {2, 1, 1}, [](const Index3& at) { return 255 * at[0] - 128; });
    write_volume(folder_ / "a.tif", volume);
    EXPECT_TRUE(same_voxels(read_volume(folder_ / "a.tif"), volume));
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(TIFFOpen((folder_ / "a.tif").c_str(), "r"), TIFFClose);
    std::array<std::int16_t, 2> values{};
    EXPECT_EQ(TIFFReadEncodedStrip(file.get(), 0, values.data(), sizeof values), 4);
    EXPECT_THAT(values, ElementsAre(-128, 127));
}

TEST_F(Pictures, AResolutionMayBeInMillimetresOrMicrometres) {
    using namespace std::string_literals;
    for (const auto& [mode, entry] :
         {std::pair("wl", "\x28\1\3\0\1\0\0\0"s), std::pair("wb8", "\1\x28\0\3\0\0\0\0\0\0\0\1\0"s)}) {
        tiff("a.tif", {.resolution = 20, .resolution_unit = RESUNIT_INCH, .mode = mode});
        // libtiff does not write these units.
        std::string file = read_text(folder_ / "a.tif");
        for (const auto& [code, right] :
             {std::pair('\4', "0.05 0.05 0.05 mm"), std::pair('\5', "5e-05 5e-05 5e-05 mm")}) {
            file.at(file.find(entry) + entry.size()) = code;
            write_text(folder_ / "a.tif", file);
            EXPECT_EQ(spacing("a.tif"), right) << mode;
        }
    }
}

TEST_F(Pictures, APageWithSeveralSlicesIsRefusedByName) {
    tiff("a.tif", {.depth = 5});
    EXPECT_THAT(refusal("a.tif"), HasSubstr("5 slices in one page (ImageDepth)"));
}

}  // namespace
}  // namespace voxwright::test
