#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/picture_files.hpp"

namespace voxwright::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAreArray;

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

}  // namespace
}  // namespace voxwright::test
