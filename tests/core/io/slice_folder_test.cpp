#include <numeric>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/dicom.hpp"
#include "tests/support/picture_files.hpp"

namespace voxwright::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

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
