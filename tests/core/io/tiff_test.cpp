#include <algorithm>
#include <fstream>
#include <numeric>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <stb/stb_image_write.h>
#include <tiffio.h>

#include "core/io/formats.hpp"
#include "tests/support/dicom.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAreArray;

class Pictures : public testing::Test {
protected:
    using Marks = std::vector<double>;

    void tiff(const std::string& name, const TiffExample& example) { write_tiff_example(folder_ / name, example); }

    /// Writes `count` flat slices with the values `mark`, `mark` + 1 and so on. The ending selects the format.
    void slices(const std::string& pattern, int count, int mark, int first_number = 0, int step = 1) {
        for (int z = 0; z < count; ++z) {
            const std::string name = fmt::format(fmt::runtime(pattern), first_number + z * step);
            const std::string path = folder_ / name;
            fs::create_directories(Path(path).parent_path());
            const std::vector<std::uint8_t> values(6, static_cast<std::uint8_t>(mark + z));
            if (name.ends_with(".tif")) tiff(name, {.marks = {mark + z}});
            if (name.ends_with(".png")) stbi_write_png(path.c_str(), 3, 2, 1, values.data(), 3);
            if (name.ends_with(".bmp")) stbi_write_bmp(path.c_str(), 3, 2, 1, values.data());
            if (name.ends_with(".jpg")) stbi_write_jpg(path.c_str(), 3, 2, 1, values.data(), 100);
        }
    }

    /// The first voxel of each slice.
    Marks marks(const std::string& name, const OpenOptions& options = {}) {
        const Volume volume = read_volume(folder_ / name, options);
        Marks found;
        for (std::int64_t z = 0; z < volume.size()[2]; ++z) found.push_back(volume.at({0, 0, z}));
        return found;
    }

    Header header(const std::string& name, const OpenOptions& options = {}) {
        return open_volume(folder_ / name, {}, options)->header();
    }
    std::vector<std::string> warnings(const std::string& name) { return sentences_of(header(name).warnings); }
    std::string refusal(const std::string& name, const OpenOptions& options = {}) {
        return error_of([&] { read_volume(folder_ / name, options); });
    }

    /// Such as "0.5 0.5 2 mm".
    std::string spacing(const std::string& name) {
        const Grid grid = header(name).grid;
        return fmt::format("{:.5g} {:.5g} {:.5g} {}", grid.spacing[0], grid.spacing[1], grid.spacing[2], grid.unit());
    }

    std::vector<std::string> files(const std::string& name) {
        std::vector<std::string> names;
        for (const Path& file : files_of_volume(folder_ / name)) names.push_back(file.filename());
        return names;
    }

    TemporaryFolder folder_;
};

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

TEST_F(Pictures, OmeXmlMayHaveAnyOrderOfAttributesPrefixesQuotesAndUnits) {
    tiff("a.tif", {{1, 2, 3},
                   "<o:OME xmlns:o='x'><o:Image><o:Pixels PhysicalSizeZ = '0.5' PhysicalSizeZUnit='&#181;m' SizeZ='3'\n"
                   "PhysicalSizeX='250' PhysicalSizeXUnit='nm' PhysicalSizeY='3000' PhysicalSizeYUnit='Å' SizeX='3' "
                   "SizeY='2' DimensionOrder='XYCZT'><o:TiffData/></o:Pixels></o:Image></o:OME>"});
    EXPECT_EQ(marks("a.tif"), (Marks{1, 2, 3}));
    EXPECT_EQ(spacing("a.tif"), "0.00025 0.0003 0.0005 mm");
    EXPECT_THAT(warnings("a.tif"), IsEmpty());
}

TEST_F(Pictures, OmePlanesGoByDimensionOrderSamplesAndTiffData) {
    const auto write = [&](const std::string& attributes, const std::string& data, int samples = 1) {
        tiff("a.tif", {.marks = {0, 1, 2, 3, 4, 5, 6, 7},
                       .description = ome_document(ome_image(attributes, data)),
                       .samples = samples});
    };
    write(R"(DimensionOrder="XYTZC" SizeZ="2" SizeC="2" SizeT="2")", "");
    EXPECT_EQ(marks("a.tif", {.channel = 1, .time = 1}), (Marks{5, 7}));
    write(R"(DimensionOrder="XYCZT" SizeZ="4" SizeC="6")", "<TiffData/>", 3);
    EXPECT_EQ(marks("a.tif", {.channel = 5}), (Marks{201, 203, 205, 207}));
    write(
        R"(DimensionOrder="XYZCT" SizeZ="3" SizeC="2")",
        R"(<TiffData IFD="7"/><TiffData IFD="2" FirstZ="1" PlaneCount="3"/><TiffData IFD="0" FirstC="1" FirstZ="2"/>)");
    EXPECT_EQ(marks("a.tif"), (Marks{7, 2, 3}));
    EXPECT_THAT(refusal("a.tif", {.channel = 1}), HasSubstr("no picture for slice 1 of channel 1"));
    write(R"(DimensionOrder="XYZCT" SizeZ="9")", "");
    EXPECT_THAT(refusal("a.tif"), HasSubstr("cut off"));
    write(R"(DimensionOrder="XYZCT" SizeZ="many")", "");
    EXPECT_THAT(refusal("a.tif"), HasSubstr("SizeZ"));
    write(R"(DimensionOrder="XYZCT" SizeZ="1000000" SizeC="1000000" SizeT="1000000")", "");
    EXPECT_THAT(refusal("a.tif"), HasSubstr("invalid size"));
}

TEST_F(Pictures, OmeImagesAreSeries) {
    for (const std::string data : {"", R"(<TiffData IFD="2" PlaneCount="3"/>)"}) {
        tiff("a.tif", {{0, 1, 2, 3, 4},
                       ome_document(ome_image(R"(DimensionOrder="XYZCT" SizeZ="2")") +
                                    ome_image(R"(DimensionOrder="XYZCT" SizeZ="3")", data, "root &amp; tip"))});
        EXPECT_EQ(marks("a.tif"), (Marks{0, 1}));
        EXPECT_THAT(warnings("a.tif"), ElementsAre(AllOf(HasSubstr("--series"), HasSubstr("root & tip"))));
        EXPECT_EQ(marks("a.tif", {.series = "1"}), (Marks{2, 3, 4}));
        EXPECT_EQ(marks("", {.series = "root & tip"}), (Marks{2, 3, 4}));
        EXPECT_THAT(refusal("a.tif", {.series = "2"}), HasSubstr("no series '2'"));
    }
}

TEST_F(Pictures, AnOmeSetOpensByItsFolderOrAnyMemberAndSurvivesRenaming) {
    const auto name = [](int z) { return fmt::format("a{}.tif", 2 - z); };
    for (int z = 0; z < 3; ++z)
        tiff(name(z), {{10 + z}, ome_document(ome_image_in_files(name), fmt::format("urn:uuid:{}", z))});
    for (const char* opened : {"", "a0.tif", "a1.tif"}) {
        EXPECT_EQ(marks(opened), (Marks{10, 11, 12}));
        EXPECT_EQ(spacing(opened), "0.001 0.001 0.002 mm");
        EXPECT_THAT(warnings(opened), IsEmpty());
        EXPECT_THAT(files(opened), UnorderedElementsAreArray({"a0.tif", "a1.tif", "a2.tif"}));
    }
    fs::rename(folder_ / "a1.tif", folder_ / "other.tif");
    EXPECT_EQ(marks(""), (Marks{10, 11, 12}));
    fs::remove(folder_ / "other.tif");
    EXPECT_THAT(refusal(""), HasSubstr("'a1.tif' of its OME-TIFF set is missing"));
}

TEST_F(Pictures, BinaryOnlyFilesAreDescribedByTheirCompanion) {
    const auto name = [](int z) { return fmt::format("a{}.tif", 2 - z); };
    write_text(folder_ / "a.companion.ome", ome_document(ome_image_in_files(name)));
    for (int z = 0; z < 3; ++z) tiff(name(z), {{10 + z}});
    EXPECT_EQ(marks(""), (Marks{10, 11, 12}));
    for (int z = 0; z < 3; ++z)
        tiff(name(z), {{20 + z}, ome_document(R"(<BinaryOnly MetadataFile="a.companion.ome"/>)")});
    for (const char* opened : {"", "a1.tif", "a.companion.ome"}) {
        EXPECT_EQ(marks(opened), (Marks{20, 21, 22}));
        EXPECT_THAT(files(opened), UnorderedElementsAreArray({"a0.tif", "a1.tif", "a2.tif", "a.companion.ome"}));
    }
    fs::remove(folder_ / "a.companion.ome");
    EXPECT_THAT(refusal("a1.tif"), HasSubstr("'a.companion.ome', which describes its planes, is missing"));
}

TEST_F(Pictures, AnOmeSetLeavesItsFolderOnlyWithConsent) {
    slices("{}.tif", 3, 5);
    tiff("in/a.tif", {{0}, ome_document(ome_image_in_files([](int z) { return fmt::format("../{}.tif", z); }))});
    tiff("in/b.tif", {{0}, ome_document(R"(<BinaryOnly MetadataFile="../a.companion.ome"/>)")});
    for (const char* name : {"in", "in/a.tif", "in/b.tif"}) EXPECT_THAT(refusal(name), HasSubstr("--allow-outside"));
    EXPECT_EQ(marks("in/a.tif", {.allows_outside = true}), (Marks{5, 6, 7}));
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

TEST_F(Pictures, AColourPaletteGivesLabelsAndAGreyOneItsLevels) {
    using namespace std::string_literals;
    for (const auto encode : {png_with_palette, bmp_with_palette}) {
        for (int z = 0; z < 3; ++z) write_text(folder_ / fmt::format("a{}", z), encode("\0\0\0\xFF\0\0\0\0\xFF"s, z));
        EXPECT_EQ(marks(""), (Marks{0, 1, 2}));
        EXPECT_EQ(header("").kind, Kind::labels);
        EXPECT_THAT(header("").names.at(1).colour, ElementsAre(0, 0, 1));
        EXPECT_THAT(warnings(""), IsEmpty());
        write_text(folder_ / "a1", encode("\0\0\0\0\0\xFF\xFF\0\0"s, 1));
        EXPECT_EQ(marks(""), (Marks{0, 2, 2}));

        for (int z = 0; z < 3; ++z)
            write_text(folder_ / fmt::format("a{}", z), encode("\x09\x09\x09\x50\x50\x50\1\1\1", z));
        EXPECT_EQ(marks(""), (Marks{9, 80, 1}));
        EXPECT_EQ(header("").kind, Kind::intensity);
        EXPECT_THAT(warnings(""), IsEmpty());
    }
}

TEST_F(Pictures, PalettesThatDisagreeAreNumberedByColourWithBlackAsBackground) {
    const std::string black(3, '\0');
    const std::string white(3, '\xFF');
    const std::string red("\xFF\0\0", 3);
    const std::string green("\0\xFF\0", 3);
    for (const auto encode : {png_with_palette, bmp_with_palette}) {
        const auto read = [&](const std::vector<std::pair<std::string, int>>& pictures) {
            for (std::size_t z = 0; z < pictures.size(); ++z)
                write_text(folder_ / fmt::format("a{}", z), encode(pictures[z].first, pictures[z].second));
            return marks("");
        };
        const std::string two = red + black;
        EXPECT_EQ(read({{black, 0}, {two, 0}, {green + two, 0}, {green + two, 2}}), (Marks{0, 1, 2, 0}));
        EXPECT_EQ(header("").kind, Kind::labels);
        EXPECT_THAT(header("").names.at(1).colour, ElementsAre(0, 1, 0));
        EXPECT_THAT(warnings(""), ElementsAre(HasSubstr("numbered by their colours")));
        EXPECT_EQ(read({{red + black, 1}, {red + black, 0}, {red + black, 1}, {red + black, 0}}), (Marks{0, 1, 0, 1}));
        EXPECT_EQ(read({{red + white, 1}, {white, 0}, {green + white, 0}, {white + red, 1}}), (Marks{0, 0, 2, 1}));
        const std::string greys = black + white;
        EXPECT_EQ(read({{greys, 1}, {black, 0}, {greys + red, 2}, {black, 0}}), (Marks{1, 0, 2, 0}));
        EXPECT_THAT(warnings(""), IsEmpty());
    }
    for (int z = 1; z < 70; ++z)
        write_text(folder_ / fmt::format("a{}", z), bmp_with_palette({static_cast<char>(z), '\0', '\0'}, 0));
    EXPECT_THAT(refusal(""), HasSubstr("different palettes"));
}

TEST_F(Pictures, OnAGridOfUnmarkedNumbersTheLastCountsTheSlices) {
    for (int t = 0; t < 5; ++t) slices(fmt::format("img_{:09}_Default_{{:03}}.tif", t), 3, 10 + 10 * t);
    EXPECT_EQ(marks(""), (Marks{10, 11, 12}));
    fs::remove(folder_ / "img_000000004_Default_002.tif");
    EXPECT_EQ(marks(""), (Marks{10, 11, 12}));
}

TEST_F(Pictures, SignsDecimalsAndTimeStampsMakeOneSequence) {
    const std::vector<std::vector<std::string>> cases{
        {"z-2", "z-1", "z0", "z1", "z2"},
        {"a--2", "a--1", "a-0", "a-1", "a-2"},
        {"at_-1.5mm", "at_-0.5mm", "at_+0.5mm", "at_+1.5mm", "at_+2.5mm"},
        {"slice-001", "slice-002", "slice-003", "slice-004", "slice-005"},
        {"a_0.0_um", "a_0.5_um", "a_1.0_um", "a_1.5_um", "a_2.0_um"},
        {"a_0", "a_0.25", "a_0.5", "a_0.75", "a_1"},
        {"v1.8", "v1.9", "v1.10", "v1.11", "v1.12"},
        {"a_20240101_120040", "a_20240101_120050", "a_20240101_120100", "a_20240101_120110", "a_20240101_120155"},
        {"125958", "125959", "130000", "130001", "130002"},
        {"2024-01-31_23-59-40", "2024-01-31_23-59-50", "2024-02-01_00-00-00", "2024-02-01_00-00-10",
         "2024-02-01_00-01-40"},
        {"1700000000", "1700000003", "1700000006", "1700000020", "1700000023"}};
    for (const auto& names : cases) {
        for (int z = 0; z < 5; ++z) tiff(fmt::format("{}/{}.tif", names[0], names[z]), {{z}});
        EXPECT_EQ(marks(names[0]), (Marks{0, 1, 2, 3, 4})) << names[0];
        EXPECT_THAT(warnings(names[0]), IsEmpty()) << names[0];
    }
    for (const std::string other : {"a-{}.tif", "a2.{}.tif"}) {
        const std::string own = other == "a-{}.tif" ? "hyphen/" : "point/";
        slices(own + (own == "hyphen/" ? "a{}.tif" : "a1.{}.tif"), 4, 10, 1);
        slices(own + other, 3, 20, 1);
        EXPECT_EQ(marks(own), (Marks{10, 11, 12, 13})) << own;
    }
    for (const int number : {1, 2, 4}) tiff(fmt::format("counted/a{}.tif", 100000 + number), {{number}});
    EXPECT_EQ(marks("counted"), (Marks{1, 2, 3, 4}));
}

TEST_F(Pictures, AShortLastStepKeepsTheStatedDistance) {
    for (const int number : {0, 10, 20, 30, 31})
        tiff(fmt::format("a{}.tif", number), {{number}, "ImageJ=1\nunit=um\nspacing=2\n", 2});
    EXPECT_EQ(marks(""), (Marks{0, 10, 20, 30, 31}));
    EXPECT_EQ(spacing(""), "0.0005 0.0005 0.002 mm");
    EXPECT_THAT(warnings(""), ElementsAre(HasSubstr("rise unevenly")));
}

TEST_F(Pictures, AWordWithinASamplesNameMakesNoPreviewOrProjection) {
    for (const std::string name : {"PP_foam", "distal_radio_ulnar", "sino_nasal"}) {
        slices(fmt::format("{0}/{0}_{{}}.tif", name), 3, 10);
        slices(name + "/dark_{}.tif", 9, 20);
        slices(name + "/mask_{}.png", 3, 30);
        slices(name + "/a_pp{}.png", 9, 40);
        slices(name + "/a_radio_{}.tif", 9, 50);
        EXPECT_EQ(marks(name), (Marks{10, 11, 12})) << name;
    }
}

TEST_F(Pictures, DicomGoesBeforeThePicturesOfItsViewer) {
    slices("logo.bmp", 1, 0);
    slices("images/help{}.png", 6, 10);
    fs::create_directory(folder_ / "DICOM");
    for (const char* name : {"DICOM/1", "DICOM/2"}) write_dicom(folder_ / name, {});
    EXPECT_EQ(header("").grid.size, header("DICOM").grid.size);
    EXPECT_EQ(marks("", {.series = "png"}).size(), 6);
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

TEST_F(Pictures, TheNumbersInNamesCountSlicesChannelsTimePointsAndSeries) {
    slices("constant/root_z{:02}_ch00.tif", 3, 10);
    EXPECT_EQ(marks("constant"), (Marks{10, 11, 12}));
    EXPECT_THAT(warnings("constant"), IsEmpty());

    for (int i = 0; i < 6; ++i) slices(fmt::format("all/s1_t{}_z{{}}_ch{}.png", i / 2, i % 2 + 1), 2, 10 * i, 9);
    EXPECT_EQ(marks("all", {.channel = 1, .time = 2}), (Marks{50, 51}));
    EXPECT_THAT(warnings("all"), ElementsAre(HasSubstr("2 channels"), HasSubstr("3 time points")));
    EXPECT_EQ(files("all").size(), 12);

    for (int i = 0; i < 2; ++i) slices(fmt::format("unmarked/a_{{}}_{}.png", i), 3, 10 * i);
    EXPECT_THAT(warnings("unmarked"), ElementsAre(HasSubstr("'a_#_1.png' (3 slices)")));
    EXPECT_EQ(marks("unmarked", {.series = "a_#_1.png"}), (Marks{10, 11, 12}));
    EXPECT_THAT(refusal("unmarked", {.series = "b"}), HasSubstr("no series 'b'"));

    for (int z = 0; z < 3; ++z) slices(fmt::format("stamped/a{}_{{}}.png", z), 1, z, 900 - z * z * 77);
    EXPECT_EQ(marks("stamped"), (Marks{0, 1, 2}));
    for (int z = 0; z < 3; ++z) slices(fmt::format("placed/at_{:.1f}mm.png", 0.5 + z * 0.5), 1, z);
    EXPECT_EQ(marks("placed"), (Marks{0, 1, 2}));

    for (int t = 0; t < 2; ++t) tiff(fmt::format("stacks/a_t{}.tif", t), {{t, t + 5}});
    EXPECT_EQ(marks("stacks", {.time = 1}), (Marks{1, 6}));
    for (int i = 0; i < 2; ++i) tiff(fmt::format("scans/a{}.tif", i), {{0, 1}});
    EXPECT_THAT(refusal("scans"), HasSubstr("holds a stack of its own"));
}

TEST_F(Pictures, AllKindsOfSlicesAreWeighedAndWhatIsPassedOverIsNamed) {
    slices("a{}.png", 3, 10);
    slices("top.tif", 1, 0);
    EXPECT_EQ(marks(""), (Marks{10, 11, 12}));
    EXPECT_THAT(warnings(""), ElementsAre(HasSubstr("skipped: 'top.tif'")));
    slices("b{}.jpg", 5, 50);
    slices("preview{}.tif", 9, 20);
    tiff("result.tif", {{1, 2, 3}});
    EXPECT_EQ(marks(""), (Marks{10, 11, 12}));
    EXPECT_THAT(warnings(""), Contains(AllOf(HasSubstr("b#.jpg"), HasSubstr("preview#.tif"), HasSubstr("result.tif"))));
    EXPECT_EQ(marks("", {.series = "jpeg"}), (Marks{50, 51, 52, 53, 54}));
    const std::string whole = read_text(folder_ / "b2.jpg");
    write_text(folder_ / "b2.jpg", whole.substr(0, whole.size() - 3));
    EXPECT_THAT(refusal("", {.series = "jpeg"}), HasSubstr("'b2.jpg' is cut off"));
}

TEST_F(Pictures, DicomGoesBeforeItsPreviewsButNotBeforeMoreSlices) {
    write_dicom(folder_ / "one.dcm", {});
    const Index3 size = header("one.dcm").grid.size;
    slices("a{}.png", 3, 10);
    EXPECT_EQ(marks(""), (Marks{10, 11, 12}));
    EXPECT_THAT(warnings(""), ElementsAre(HasSubstr("'dicom'")));
    EXPECT_EQ(header("", {.series = "dicom"}).grid.size, size);
    for (int z = 0; z < 3; ++z)
        fs::rename(folder_ / fmt::format("a{}.png", z), folder_ / fmt::format("preview{}.png", z));
    fs::copy_file(folder_ / "one.dcm", folder_ / "copy.dcm");
    EXPECT_EQ(header("").grid.size, size);
    EXPECT_THAT(warnings(""), Contains(HasSubstr("PNG pictures beside the DICOM files were passed over")));
    EXPECT_EQ(marks("", {.series = "png"}), (Marks{10, 11, 12}));
}

TEST_F(Pictures, AReconstructionGoesBeforeItsProjectionsAndTakesItsSizeFromTheLog) {
    const std::string acquisition = "[Acquisition]\r\nFilename Prefix=PP_\r\nImage Pixel Size (um)=  4.5\r\n";
    for (const std::string scan : {"flat/", "nested/"}) {
        const std::string start = scan + (scan == "flat/" ? "PP__rec" : "PP_Rec/PP__rec");
        slices(scan + "PP_{:04}.tif", 40, 100);
        write_text(folder_ / (scan + "PP_.log"), acquisition);
        EXPECT_THAT(warnings(scan), ElementsAre(HasSubstr("seem to be projections")));
        EXPECT_EQ(spacing(scan), "1 1 1 voxel");
        slices(start + "{:04}.png", 2, 10, 40);
        write_text(folder_ / (start + ".log"), acquisition + "[Reconstruction]\r\nPixel Size (um)=9,0\r\n");
        EXPECT_EQ(marks(scan), (Marks{10, 11}));
        EXPECT_EQ(spacing(scan), "0.009 0.009 0.009 mm");
        EXPECT_THAT(warnings(scan), ElementsAre(HasSubstr("'PP_#.tif' (40 projections)")));
        EXPECT_THAT(files(scan), Contains("PP__rec.log"));
    }
    slices("sparse/a_rec{}.png", 3, 0, 10, 4);
    write_text(folder_ / "sparse/a_rec.log", "[Reconstruction]\nPixel Size (um)=2\n");
    EXPECT_EQ(spacing("sparse"), "0.002 0.002 0.008 mm");
    write_text(folder_ / "sparse/a_rec.log", "[Reconstruction]\nPixel Size (um)=2\nResult Image Width (pixels)=6\n");
    EXPECT_EQ(spacing("sparse"), "1 1 1 voxel");
    EXPECT_THAT(warnings("sparse"), ElementsAre(HasSubstr("another size")));
}

TEST_F(Pictures, SlicesThatAreDecodedAheadKeepTheirOrderAndTheirErrors) {
    slices("a/{}.png", 70, 0);
    Marks expected(70);
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_EQ(marks("a"), expected);
    fs::resize_file(folder_ / "a/40.png", 40);
    EXPECT_THAT(refusal("a"), HasSubstr("'40.png' is cut off"));
}

}  // namespace

}  // namespace voxwright::test
