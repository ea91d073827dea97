#include <dcmtk/dcmdata/dcdeftag.h>

#include "core/io/dicom_seg/attributes.hpp"
#include "core/io/dicom_seg/dicom_seg_writer.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/source.hpp"
#include "tests/support/dicom_segments.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

class DicomSeg : public testing::Test {
protected:
    Volume read(const ExampleSeg& seg, const OpenOptions& options = {}) {
        write_seg(path_, seg);
        return read_volume(path_, options);
    }

    static std::vector<int> values(const Volume& volume) {
        std::vector<int> all;
        for_each_voxel(volume.size(), [&](const Index3& voxel) { all.push_back(static_cast<int>(volume.at(voxel))); });
        return all;
    }

    /// A frame at each height, with its first pixel set.
    static ExampleSeg at_heights(const std::vector<double>& heights, const DicomTexts& measures) {
        ExampleSeg seg{.columns = 1, .measures = measures};
        for (const double z : heights) seg.frames.push_back({1, {0, 0, z}, {1}});
        return seg;
    }

    /// The header of labels on an oblique scan, whose slices have a number of voxels that is no multiple of 8.
    Header labels_on_scan(const DicomTexts& texts = {}, const Index3& size = {7, 5, 6}) {
        write_series(folder_ / "ct", {size, {0.5, 0.75, 2}, {-10, 20, 5}, {{0.6, 0.8, 0}, {0, 0, -1}, {-0.8, 0.6, 0}}},
                     texts);
        Header header = open_volume(folder_ / "ct")->header();
        header.kind = Kind::labels;
        return header;
    }

    Volume round_trip(const Volume& volume) {
        write_volume(path_, volume);
        Volume back = read_volume(path_);
        EXPECT_EQ(error_of([&] { check_same_grid(back.header().grid, volume.header().grid, "They"); }), "no error");
        EXPECT_EQ(values(back), values(volume));
        return back;
    }

    TemporaryFolder folder_;
    Path path_ = folder_ / "seg.dcm";
};

TEST_F(DicomSeg, FramesGoToTheirSegmentAndPositionInAnyOrder) {
    ExampleSeg seg{
        .segments = {{1, {{"SegmentLabel", "Liver"}, {"RecommendedDisplayCIELabValue", R"(34891\53479\50166)"}}},
                     {2, {{"SegmentLabel", "Spleen"}}}},
        .frames = {{2, {1, 2, 9}, {0, 1, 1}},
                   {1, {1, 2, 3}, {1, 0, 1}},
                   {2, {1, 2, 3.0001}, {0, 1, 0}},
                   {1, {1, 2, 5}, {0, 0, 1}}}};
    using enum ExampleSeg::Packing;
    for (const auto packing : {none, padded_frames, deflated, jpeg2000}) {
        seg.packing = packing;
        const Volume volume = read(seg);
        const Header& header = volume.header();
        EXPECT_THAT(values(volume), ElementsAre(1, 2, 1, 0, 0, 1, 0, 0, 0, 0, 2, 2));
        EXPECT_EQ(header.grid, (Grid{{3, 1, 4}, {0.25, 0.5, 2}, {1, 2, 3}, glm::dmat3(1.0), true, true}));
        EXPECT_EQ(header.kind, Kind::labels);
        EXPECT_THAT(header.warnings, IsEmpty());
        ASSERT_EQ(header.names.size(), 2);
        EXPECT_EQ(header.names[1].name, "Spleen");
        EXPECT_THAT(header.names[0].colour, Pointwise(FloatNear(0.01F), {1.0F, 0.0F, 0.0F}));
    }
}

TEST_F(DicomSeg, OverlappingSegmentsKeepTheirNumbersInFurtherLayers) {
    const ExampleSeg seg{.segments = {{1, {}}, {2, {{"SegmentLabel", "Tumour"}}}, {3, {}}},
                         .frames = {{1, {}, {1, 1, 0}}, {2, {}, {0, 1, 0}}, {3, {}, {0, 0, 1}}}};
    EXPECT_THAT(values(read(seg)), ElementsAre(1, 1, 3));
    const Volume second = read(seg, {.channel = 1});
    EXPECT_THAT(values(second), ElementsAre(0, 2, 0));
    EXPECT_THAT(second.header().names, ElementsAre(testing::Field(&LabelName::name, "Tumour")));
    const Choices choices = open_volume(path_)->choices();
    EXPECT_TRUE(choices.has_layers);
    EXPECT_EQ(choices.channels, 2);
}

TEST_F(DicomSeg, FractionsCountFromAHalfInEveryCompression) {
    ExampleSeg seg{.columns = 4,
                   .bits = 8,
                   .frames = {{1, {}, {0, 49, 50, 100}}, {1, {0, 0, 2}, {100, 1, 0, 0}}},
                   .texts = {{"SegmentationType", "FRACTIONAL"}, {"MaximumFractionalValue", "100"}}};
    using enum ExampleSeg::Packing;
    for (const auto packing : {none, rle, jpeg_ls, jpeg2000}) {
        seg.packing = packing;
        const Volume volume = read(seg);
        EXPECT_THAT(values(volume), ElementsAre(0, 0, 1, 1, 1, 0, 0, 0));
        EXPECT_THAT(volume.header().warnings, ElementsAre(HasSubstr("50 of 100")));
    }
}

TEST_F(DicomSeg, ALabelMapHoldsSegmentNumbers) {
    const Volume volume =
        read({.bits = 16,
              .segments = {{0, {{"SegmentLabel", "Background"}}}, {7, {}}, {300, {}}},
              .frames = {{0, {0, 0, 2}, {7, 0, 0}}, {0, {}, {0, 300, 7}}},
              .texts = {{"SOPClassUID", "1.2.840.10008.5.1.4.1.1.66.7"}, {"SegmentationType", "LABELMAP"}}});
    EXPECT_THAT(values(volume), ElementsAre(0, 300, 7, 7, 0, 0));
    EXPECT_EQ(volume.header().names.size(), 2);
}

TEST_F(DicomSeg, NamesAreReadInTheFilesCharacterSet) {
    const std::vector<std::array<std::string, 3>> cases{{"ISO_IR 100", "L\xE4sion", "Läsion"},
                                                        {"", "L\xE4sion", "Läsion"},
                                                        {"ISO_IR 144", "\xBF\xD5", "Пе"},
                                                        {"ISO_IR 192", "肝", "肝"},
                                                        {R"(\ISO 2022 IR 87)", "\x1B$B;3ED\x1B(B", "山田"}};
    for (const auto& [character_set, stored, name] : cases) {
        const Volume volume = read({.segments = {{1, {{"SegmentLabel", stored}}}},
                                    .frames = {{1, {}, {1, 0, 0}}},
                                    .texts = {{"SpecificCharacterSet", character_set}}});
        EXPECT_EQ(volume.header().names.at(0).name, name) << character_set;
    }
}

TEST_F(DicomSeg, TheSliceSpacingIsInferredWhereItIsNotStated) {
    EXPECT_THAT(values(read(at_heights({0, 6}, {{"SliceThickness", "2"}}))), ElementsAre(1, 0, 0, 1));
    EXPECT_THAT(values(read(at_heights({0, 2, 4, 8}, {{"SliceThickness", "1"}}))), ElementsAre(1, 1, 1, 0, 1));
    EXPECT_THAT(values(read(at_heights({0, 0.33, 0.67, 1.33}, {}))), ElementsAre(1, 1, 1, 0, 1));
    const Grid scan{.spacing = {1, 1, 2}, .oriented = true};
    EXPECT_THAT(values(read(at_heights({0, 4, 8}, {{"SliceThickness", "2"}}), {.scan_grid = scan})),
                ElementsAre(1, 0, 1, 0, 1));
    const Volume thin_and_thick = read(at_heights({0, 1, 2, 5, 8, 11}, {{"SliceThickness", "1"}}));
    EXPECT_EQ(values(thin_and_thick), std::vector(12, 1));
    EXPECT_THAT(thin_and_thick.header().warnings, ElementsAre(HasSubstr("unevenly")));
}

TEST_F(DicomSeg, ShiftedFramesStayInPlace) {
    const ExampleSeg seg{.frames = {{1, {}, {1, 0, 0}}, {1, {0, 0.6, 4}, {1, 0, 0}}}};
    const Volume even = read(seg);
    EXPECT_EQ(even.header().grid.axes, glm::dmat3(1.0));
    EXPECT_EQ(
        even.at(even.header().grid.voxel_nearest(even.header().grid.index_of({0, 0.6, 4})).value_or(Index3{0, 0, 1})),
        1);
    EXPECT_EQ(std::ranges::count(values(even), 1), 2);
    const Grid tilted = read(seg, {.regrids = false}).header().grid;
    EXPECT_LT(glm::distance(tilted.position_of({0, 0, 2}), Vector3(0, 0.6, 4)), 1e-9);
    const Volume tiles = read({.frames = {{1, {}, {1, 0, 0}}, {1, {-0.25, 0.5, 0}, {1, 0, 1}}}});
    EXPECT_THAT(values(tiles), ElementsAre(0, 1, 0, 0, 1, 0, 1, 0));
    EXPECT_EQ(tiles.header().grid.origin, Vector3(-0.25, 0, 0));
}

TEST_F(DicomSeg, AFolderOpensIfItHoldsOneSegAndNoScan) {
    std::filesystem::create_directories(folder_ / "archive/series");
    write_text(folder_ / "archive/LICENSE", "Free to use");
    const ExampleSeg seg{.frames = {{1, {}, {1, 0, 1}}}};
    write_seg(folder_ / "archive/series/1-1", seg);
    EXPECT_EQ(read_volume(folder_ / "archive").header().names.at(0).name, "Liver");
    write_seg(folder_ / "archive/series/1-2", seg);
    EXPECT_THAT(error_of([&] { read_volume(folder_ / "archive"); }), HasSubstr("name one of the files"));
    write_series(folder_ / "archive/ct", {.size = {2, 2, 4}});
    EXPECT_EQ(read_volume(folder_ / "archive").size(), (Index3{2, 2, 4}));
    const OpenOptions picked{.series = "1-2"};
    EXPECT_EQ(files_of_volume(folder_ / "archive", picked), open_volume(folder_ / "archive", {}, picked)->files());
}

TEST_F(DicomSeg, DamagedFilesAreRefusedWithTheCause) {
    const auto refusal = [&](const ExampleSeg& seg) { return error_of([&] { read(seg); }); };
    const ExampleSeg::Frame frame{1, {}, {1, 0, 0}};
    EXPECT_THAT(refusal({.frames = {frame}, .texts = {{"Rows", "60000"}, {"Columns", "60000"}}}), HasSubstr("cut off"));
    EXPECT_THAT(refusal({.frames = {frame}, .texts = {{"NumberOfFrames", "3"}}}), HasSubstr("describes only 1"));
    EXPECT_THAT(refusal({.frames = {{2, {}, {1, 0, 0}}}}), HasSubstr("belongs to no segment"));
    EXPECT_THAT(refusal(at_heights({0, 2, 2e8}, {})), HasSubstr("too far apart"));
    EXPECT_THAT(refusal(at_heights({0, 2}, {{"PixelSpacing", R"(0,5\1)"}})), HasSubstr("PixelSpacing is not a valid"));
}

TEST_F(DicomSeg, ALengthBeyondTheFileIsNotBelieved) {
    const Path path = folder_ / "long.dcm";
    write_seg(path, {});
    std::string bytes = read_text(path);
    // Without its transfer syntax the file reads as implicit, and the class states 4 GB.
    bytes.at(bytes.find("1.2.840.10008.1.2.1") + 10) = 'x';
    bytes.replace(bytes.find(std::string("\x08\0\x16\0UI", 6)) + 4, 4, "\x55\xae\xe3\xff");
    write_text(path, bytes);
    EXPECT_FALSE(seg::load_until(path, DCM_SOPInstanceUID)->getDataset()->tagExists(DCM_SOPClassUID));
    EXPECT_THAT(error_of([&] { read_volume(path); }), testing::HasSubstr("damaged"));
}

TEST_F(DicomSeg, ARoundTripKeepsLabelsNamesColoursAndCodes) {
    Header header = labels_on_scan({{"SpecificCharacterSet", "ISO_IR 100"}, {"PatientName", "M\xFCller^Ida"}});
    const std::string codes =
        "TerminologyEntry:Segmentation category and type - DICOM master list~SCT^123037004^Anatomical Structure~"
        "SCT^64033007^Kidney~SCT^7771000^Left~Anatomic codes - DICOM master list~SCT^818981001^Abdomen~^^|";
    header.names = {{.label = 2, .name = "Niere", .colour = {0.9F, 0.1F, 0.3F}, .id = "kidney", .tags = codes},
                    {.label = 9, .name = "a\\b " + std::string(59, 'x') + "äöü", .colour = {0, 1, 0.5F}},
                    {.label = 300, .name = "Läsion", .colour = {0, 0, 0}}};
    const Volume back = round_trip(make_volume(header, [](const Index3& at) {
        return at[2] % 5 == 0 ? 0 : std::array{0, 2, 9, 2, 0}.at((at[0] + 3 * at[1] + at[2]) % 5);
    }));
    ASSERT_EQ(back.header().names.size(), 3);
    for (std::size_t i = 0; i < 3; ++i) {
        const LabelName& name = back.header().names[i];
        EXPECT_EQ(std::tie(name.label, name.name, name.id),
                  std::tie(header.names[i].label, header.names[i].name, header.names[i].id));
        EXPECT_THAT(name.colour, Pointwise(FloatNear(0.002F), header.names[i].colour));
    }
    EXPECT_EQ(back.header().names[0].tags, codes);
    EXPECT_THAT(dicom_values(path_, "SegmentNumber"), ElementsAre("1", "2", "3"));
    EXPECT_THAT(dicom_values(path_, "SegmentLabel"), ElementsAre("Niere", "a/b " + std::string(59, 'x'), "Läsion"));
    EXPECT_THAT(dicom_values(path_, "SpecificCharacterSet"), ElementsAre("ISO_IR 192"));
    EXPECT_THAT(dicom_values(path_, "PatientName"), ElementsAre("Müller^Ida"));
}

TEST_F(DicomSeg, ItRefersToThePatientTheStudyAndEachSourceImage) {
    const Header header = labels_on_scan({{"PatientBirthDate", "unknown"}}, {7, 5, 2});
    Volume back = round_trip(make_volume(header, [](const Index3& at) { return at[0] == 3; }));
    // A SEG made from a SEG refers to the same images.
    for (const Path& path : {path_, Path(folder_ / "copy.dcm")}) {
        if (path != path_) write_volume(path, back);
        EXPECT_THAT(dicom_values(path, "PatientID"), ElementsAre("INV-0001"));
        EXPECT_THAT(dicom_values(path, "PatientBirthDate"), ElementsAre("unknown"));
        EXPECT_THAT(dicom_values(path, "AccessionNumber"), ElementsAre(""));
        EXPECT_THAT(dicom_values(path, "StudyInstanceUID"), ElementsAre("2.25.5"));
        EXPECT_THAT(dicom_values(path, "FrameOfReferenceUID"), ElementsAre(example_frame_of_reference));
        EXPECT_THAT(dicom_values(path, "SeriesInstanceUID"), ElementsAre("2.25.6", testing::Ne("2.25.6")));
        EXPECT_THAT(dicom_values(path, "ReferencedSOPInstanceUID"),
                    ElementsAre("2.25.1000", "2.25.1001", "2.25.1000", "2.25.1001"));
        EXPECT_THAT(dicom_values(path, "SpatialLocationsPreserved"), ElementsAre("YES", "YES"));
    }
}

TEST_F(DicomSeg, AResultOnAnotherGridKeepsThatGrid) {
    const Header header = labels_on_scan().regridded({5, 3, 4}, {{1, 1, 1.75}, {0.5, 1, 0.5}});
    round_trip(make_volume(header, [](const Index3& at) { return (at[0] + at[1] + at[2]) % 3; }));
    EXPECT_THAT(dicom_values(path_, "SpatialLocationsPreserved"), Each("NO"));
}

TEST_F(DicomSeg, AnEmptyResultAndThousandsOfLabelsAreWritten) {
    const Header header = labels_on_scan({{"StudyInstanceUID", ""}, {"FrameOfReferenceUID", ""}}, {21, 19, 6});
    EXPECT_EQ(round_trip(Volume(header)).header().names.size(), 1);
    EXPECT_THAT(dicom_values(path_, "FrameOfReferenceUID"), ElementsAre(testing::Not(IsEmpty())));
    round_trip(make_volume(header, [&](const Index3& at) { return 3 * offset_of(at, header.grid.size); }));
}

TEST_F(DicomSeg, LayersAreWrittenAsOneFile) {
    Header header = labels_on_scan();
    const Volume organs = make_volume(header, [](const Index3& at) { return at[0] / 3; });
    header.names = {{1, "Tumour"}};
    const Volume tumour = make_volume(header, [](const Index3& at) { return at[1] == 2; });
    const std::array readers{reader_in_memory(organs), reader_in_memory(tumour)};
    write_dicom_seg(path_, std::array{readers[0].get(), readers[1].get()}, {});
    EXPECT_EQ(values(read_volume(path_, {.channel = 0})), values(organs));
    const Volume second = read_volume(path_, {.channel = 1});
    EXPECT_EQ(values(second), values(tumour));
    EXPECT_EQ(second.header().names.at(0).name, "Tumour");
}

TEST_F(DicomSeg, WhatCannotBeASegIsRefusedBeforeAnyVoxel) {
    const auto refusal = [&](const std::function<void(Header&)>& change) {
        Header header = labels_on_scan();
        change(header);
        return error_of([&] { create_volume(path_, header); });
    };
    EXPECT_THAT(refusal([](Header& header) { header.kind = Kind::intensity; }), HasSubstr("a mask or labels"));
    EXPECT_THAT(refusal([](Header& header) { header.dicom_source.reset(); }), HasSubstr("read from DICOM"));
    EXPECT_THAT(refusal([](Header& header) { header.grid.spacing[2] = 4; }), HasSubstr("spacing was changed"));
    EXPECT_THAT(refusal([&](Header&) { std::filesystem::remove(folder_ / "ct/999"); }), HasSubstr("no longer there"));
    EXPECT_THAT(folder_.names(), ElementsAre("ct"));
}

TEST_F(DicomSeg, UnevenFramesGoStraightOntoTheSlicesOfTheirScan) {
    ExampleSeg seg = at_heights({0, 2.5, 5, 8, 11}, {});
    for (const std::size_t empty : {0, 1, 4}) seg.frames.at(empty).values = {0};
    const Grid scan{.size = {1, 1, 6}, .spacing = {1, 1, 2.2}, .oriented = true, .physical = true};
    const Volume volume = read(seg, {.scan_grid = scan});
    EXPECT_NEAR(volume.header().grid.spacing[2], 2.2, 1e-9);
    EXPECT_THAT(values(volume), ElementsAre(0, 0, 1, 1, 1, 0));
}

}  // namespace
}  // namespace voxwright::test
