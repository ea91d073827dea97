#include <dcmtk/dcmjpeg/djrploss.h>

#include "tests/support/dicom_builder.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class DicomContent : public DicomFiles {
protected:
    /// Three slices of 2 by 1 pixels, with the values 0 to 7 along the rows of the whole.
    Path add_mosaic(const std::string& csa_fields, E_TransferSyntax syntax = EXS_LittleEndianExplicit) {
        Path path = next_path();
        write_mosaic(path, csa_fields, syntax);
        return path;
    }

    static DicomTagTexts bytes_as(const std::string& colours, int samples) {
        return {{DCM_PhotometricInterpretation, colours},
                {DCM_SamplesPerPixel, std::to_string(samples)},
                {DCM_BitsAllocated, "8"},
                {DCM_BitsStored, "8"},
                {DCM_HighBit, "7"}};
    }
};

TEST_F(DicomContent, NumbersMayBeOfUnknownTypeOrPaddedWithNul) {
    for (const E_TransferSyntax syntax : {EXS_LittleEndianExplicit, EXS_LittleEndianImplicit}) {
        DicomImageFile image;
        image.put_unknown(DCM_RescaleSlope, "3\0"s);
        image.put_unknown(DCM_RescaleIntercept, " -10");
        image.put_unknown(DCM_PixelSpacing, "0.25\\0.75\0"s);
        image.put_unknown(DCM_Rows, "\2\0"s);
        image.save(folder_ / "a", syntax);
        EXPECT_THAT(column(), ElementsAre(-7));
        EXPECT_THAT(as_array(read().header().grid.spacing), ElementsAre(0.75, 0.25, 1));
    }
}

TEST_F(DicomContent, ANumberThatDoesNotParseIsAnError) {
    for (const auto& [tag, text] : DicomTagTexts{{DCM_RescaleSlope, "1,5"},
                                                 {DCM_RescaleIntercept, "none"},
                                                 {DCM_PixelSpacing, R"(0.5\x)"},
                                                 {DCM_ImagePositionPatient, R"(0\0)"},
                                                 {DCM_ImageOrientationPatient, R"(1\0\0\0\1\O)"},
                                                 {DCM_SliceThickness, "2mm"},
                                                 {DCM_NumberOfFrames, "1A"}}) {
        clear();
        add(0, 1);
        const Path bad = add(1, 1, {{tag, text}});
        EXPECT_THAT(refusal(), AllOf(HasSubstr(DcmTag(tag).getTagName()), HasSubstr(bad.filename().string())));
    }
}

TEST_F(DicomContent, ANumberThatOnlySortsMattersOnceItIsNeeded) {
    add(0, 1, {{DCM_EchoNumbers, "x"}});
    add(1, 2);
    EXPECT_THAT(column(), ElementsAre(1, 2));
    add(1, 3);
    EXPECT_THAT(refusal(), HasSubstr("EchoNumbers"));
}

TEST_F(DicomContent, ASlopeOfZeroEmptiesOnlyAnEmissionSlice) {
    for (const auto& [modality, value] : {std::pair("CT", 7), {"PT", 0}}) {
        clear();
        add(0, 7, {{DCM_Modality, modality}, {DCM_RescaleSlope, "0"}});
        add(1, 8, {{DCM_Modality, modality}, {DCM_RescaleSlope, "1"}});
        EXPECT_THAT(column(), ElementsAre(value, 8));
        EXPECT_THAT(warnings(), HasSubstr("slope is 0 in 1 of the 2 slices"));
    }
}

TEST_F(DicomContent, ADoseIsScaledByItsGridScalingAlone) {
    DicomImageFile image({{DCM_SOPClassUID, UID_RTDoseStorage},
                          {DCM_RescaleSlope, "1"},
                          {DCM_DoseGridScaling, "0.25"},
                          {DCM_GridFrameOffsetVector, R"(0\-3\-6)"}});
    image.set_frames({1, 2, 3});
    image.save(next_path());
    EXPECT_THAT(column(), ElementsAre(0.75, 0.5, 0.25));
    EXPECT_EQ(read().header().grid.origin[2], -6);
}

TEST_F(DicomContent, AMosaicIsUnpackedAlongItsOwnNormal) {
    const std::string count = csa_field("Other", {"1", ""}) + csa_field("NumberOfImagesInMosaic", {"3   \0"s});
    add_mosaic(count + csa_field("SliceNormalVector", {"0", "0", "-1.0"}), EXS_LittleEndianImplicit);
    const Volume volume = read();
    EXPECT_THAT(volume.size(), ElementsAre(2, 1, 3));
    EXPECT_THAT(column(), ElementsAre(4, 2, 0));
    EXPECT_EQ(volume.at({1, 0, 1}), 3);
    EXPECT_THAT(as_array(volume.header().grid.origin), ElementsAre(0.5, 0.25, -6));
    EXPECT_EQ(warnings(), "");
    clear();
    add_mosaic(count);
    add_mosaic(count);
    EXPECT_THAT(column({.time = 1}), ElementsAre(0, 2, 4));
    EXPECT_THAT(warnings(), HasSubstr("mirrored"));
    clear();
    add_mosaic("");
    EXPECT_THAT(refusal(), HasSubstr("mosaic"));
}

TEST_F(DicomContent, Monochrome1KeepsItsValuesAndIsMarked) {
    add(0, 70, {{DCM_PhotometricInterpretation, "MONOCHROME1"}});
    EXPECT_THAT(column(), ElementsAre(70));
    EXPECT_TRUE(read().header().is_inverted);
    EXPECT_THAT(warnings(), HasSubstr("white"));
}

TEST_F(DicomContent, YbrBecomesRedGreenAndBlue) {
    // The last pixel is (200, 100, 50).
    const std::vector<std::tuple<std::string, int, std::vector<Uint8>>> cases{
        {"YBR_FULL", 0, {0, 128, 128, 0, 128, 128, 0, 128, 128, 124, 86, 182}},
        {"YBR_FULL", 1, {0, 0, 0, 124, 128, 128, 128, 86, 128, 128, 128, 182}},
        {"YBR_FULL_422", 0, {0, 0, 128, 128, 9, 124, 86, 182}}};
    for (const auto& [colours, planar, bytes] : cases) {
        DicomImageFile image(bytes_as(colours, 3));
        DicomImageFile::put(image.dataset(), {{DCM_PlanarConfiguration, std::to_string(planar)}});
        image.dataset().putAndInsertUint8Array(DCM_PixelData, bytes.data(), bytes.size());
        image.save(folder_ / "a");
        const auto last = [&](int channel) { return read({.channel = channel}).at({1, 1, 0}); };
        EXPECT_THAT((std::array{last(0), last(1), last(2)}), ElementsAre(200, 100, 50)) << colours << planar;
    }
}

TEST_F(DicomContent, PartialYbrIsStretchedToTheFullRange) {
    DicomImageFile image(bytes_as("YBR_PARTIAL_422", 3));
    const std::array<Uint8, 8> bytes{16, 235, 128, 128, 16, 123, 91, 175};
    image.dataset().putAndInsertUint8Array(DCM_PixelData, bytes.data(), bytes.size());
    image.save(next_path());
    const auto colour = [&](const Index3& at) {
        return std::array{read({.channel = 0}).at(at), read({.channel = 1}).at(at), read({.channel = 2}).at(at)};
    };
    EXPECT_THAT(colour({0, 0, 0}), ElementsAre(0, 0, 0));
    EXPECT_THAT(colour({1, 0, 0}), ElementsAre(255, 255, 255));
    EXPECT_THAT(colour({1, 1, 0}), ElementsAre(200, 101, 50));
}

TEST_F(DicomContent, JpegIsDecodedWithOrWithoutLoss) {
    write_enhanced_jpeg(next_path());
    EXPECT_THAT(column(), ElementsAre(7, 300, 40000));
    clear();
    DicomImageFile image(bytes_as("MONOCHROME2", 1));
    const std::array<Uint8, 4> bytes{0, 60, 130, 255};
    image.dataset().putAndInsertUint8Array(DCM_PixelData, bytes.data(), bytes.size());
    image.save_as_jpeg(next_path(), EXS_JPEGProcess1, DJ_RPLossy(100));
    for (const int i : {0, 1, 2, 3}) EXPECT_NEAR(read().at({i % 2, i / 2, 0}), bytes.at(i), 2);
}

TEST_F(DicomContent, TextIsConvertedFromItsCharacterSet) {
    for (const auto& [set, stored, text] :
         {std::tuple("ISO_IR 100",
                     "Sch\xe4"
                     "del",
                     "Schädel"),
          {"",
           "Sch\xe4"
           "del",
           "Schädel"},
          {"ISO_IR 192",
           "Sch\xe4"
           "del",
           "Schädel"},
          {"", "Schädel", "Schädel"},
          {"ISO_IR 144", "\xbc\xde\xd7\xd3", "Мозг"},
          {"GB18030", "\xcd\xb7", "头"},
          {R"(\ISO 2022 IR 87)", "\x1b$B;3\x1b(B", "山"},
          {R"(ISO 2022 IR 13\ISO 2022 IR 87)", "\xc4\xb3\x1b$B;3\x1b(J\x1b)I\xc4 1", "ﾄｳ山ﾄ 1"},
          {"", "a\nb", "a b"}}) {
        clear();
        add(0, 1);
        add(0, 2,
            {{DCM_SeriesInstanceUID, "2.25.2"}, {DCM_SpecificCharacterSet, set}, {DCM_SeriesDescription, stored}});
        EXPECT_THAT(warnings(), HasSubstr(text));
        EXPECT_THAT(column({.series = text}), ElementsAre(2));
    }
}

TEST_F(DicomContent, ADicomdirInAnySpellingStandsForItsFolder) {
    add(0, 1);
    add(1, 2);
    for (const char* name : {"dicomdir", "Dicomdir", "DICOMDIR.;1"}) {
        DicomImageFile index({{DCM_SOPClassUID, UID_MediaStorageDirectoryStorage}});
        index.dataset().findAndDeleteElement(DCM_PixelData);
        index.save(folder_ / name);
        EXPECT_EQ(read_volume(folder_ / name).size()[2], 2) << name;
    }
}

TEST_F(DicomContent, APreambleMayHoldAnything) {
    const Path path = add(0, 9);
    for (const std::string& start :
         {"\x5c\x01\0\0"s, "II*\0"s, "NRRD0004\n"s, "\x89PNG\r\n\x1a\n"s, "NDims = 3\n"s, "PK\3\4"s, "\x1f\x8b\x08"s}) {
        write_text(path, read_text(path).replace(0, start.size(), start));
        EXPECT_EQ(read_volume(path).at({0, 0, 0}), 9);
        EXPECT_THAT(column(), ElementsAre(9));
    }
}

TEST_F(DicomContent, StrayFilesThatBeginLikeDicomSpoilNothing) {
    add(0, 1);
    add(1, 2);
    const std::string attributes = "\x08\0\x05\0\2\0\0\0ab\x08\0\x08\0\x40\0\0\0cdefgh"s;
    for (const std::string& stray :
         {"\2\0\0\0\6\0\0\0\0\2\0\0\0\2\0\0"s, attributes, std::string(128, 'x') + "DICM is a word"}) {
        write_text(folder_ / "viewer.idx", stray);
        EXPECT_THAT(column(), ElementsAre(1, 2));
    }
    const TemporaryFolder other;
    write_text(other / "a_4x3x2_uint8.raw", attributes);
    EXPECT_EQ(read_volume(other / "a_4x3x2_uint8.raw").at({2, 0, 0}), 5);
}

TEST_F(DicomContent, ACutOffFileFailsOnlyItsOwnSeries) {
    add(0, 1);
    add(1, 2);
    add(0, 3, {{DCM_SeriesInstanceUID, "2.25.2"}, {DCM_SeriesNumber, "2"}});
    const Path cut = folder_ / "ID4711.dcm";
    std::filesystem::rename(add(1, 4, {{DCM_SeriesInstanceUID, "2.25.2"}, {DCM_PatientID, "ID4711"}}), cut);
    std::filesystem::resize_file(cut, std::filesystem::file_size(cut) - 3);
    EXPECT_THAT(column(), ElementsAre(1, 2));
    EXPECT_THAT(warnings(), AllOf(HasSubstr("'*.dcm' is cut off"), Not(HasSubstr("ID4711"))));
    EXPECT_THAT(error_of([&] { read({.series = "2"}); }), HasSubstr("'*.dcm' is cut off"));
}

TEST_F(DicomContent, ACutOffSliceIsToldWithoutAPreambleOrWithinIt) {
    add(0, 1);
    const Path path = add(1, 2);
    const std::string whole = read_text(path);
    write_text(path, whole.substr(132, whole.size() - 135));
    EXPECT_THAT(refusal(), HasSubstr("'002' is cut off"));
    write_text(path, whole.substr(0, 100));
    EXPECT_THAT(warnings(), HasSubstr("'002'"));
}

TEST_F(DicomContent, SegmentationsBesideAScanNeverDisplaceIt) {
    add(0, 1);
    add(1, 2);
    DicomImageFile segments({{DCM_SOPClassUID, UID_SegmentationStorage}, {DCM_SeriesInstanceUID, "2.25.2"}});
    segments.set_frames({1, 1, 1, 1, 1});
    segments.save(folder_ / "seg");
    DicomImageFile contours({{DCM_SOPClassUID, UID_RTStructureSetStorage}});
    contours.dataset().findAndDeleteElement(DCM_PixelData);
    contours.save(folder_ / "rtstruct");
    EXPECT_THAT(column(), ElementsAre(1, 2));
    EXPECT_EQ(warnings(), "");
    for (const char* name : {"seg", "rtstruct"}) std::filesystem::resize_file(folder_ / name, 401);
    EXPECT_THAT(column(), ElementsAre(1, 2));
}

}  // namespace
}  // namespace voxwright::test
