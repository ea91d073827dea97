#include <array>
#include <cstring>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/support/dicom_builder.hpp"
#include "tests/support/picture_files.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Optional;

/// Such as "DAPI 0 0 1; GFP".
std::string channels_of_file(const Path& path) {
    std::vector<std::string> all;
    for (const Choices::Channel& channel : open_volume(path)->choices().channel_details)
        all.push_back(channel.name + (channel.colour ? fmt::format(" {:.2g}", fmt::join(*channel.colour, " ")) : ""));
    return fmt::format("{}", fmt::join(all, "; "));
}

std::optional<double> time_step_of_file(const Path& path) {
    return open_volume(path)->choices().seconds_between_times;
}

constexpr const char* red_green_and_blue = "Red 1 0 0; Green 0 1 0; Blue 0 0 1";

class StatedDetails : public Pictures {
protected:
    Path nrrd(const std::string& fields) {
        write_text(folder_ / "a.nrrd", "NRRD0004\ntype: uchar\ndimension: 4\nencoding: raw\n" + fields + "\n\nabcdef");
        return folder_ / "a.nrrd";
    }

    /// An ImageJ file of two channels with lookup tables, which follow an entry of another type.
    void write_luts(const char* mode, const std::array<std::array<int, 3>, 2>& colours, std::uint32_t lut_bytes = 768) {
        tiff("a.tif", {.marks = {0, 1}, .description = "ImageJ=1\nimages=2\nchannels=2\n", .mode = mode});
        const bool is_big = mode[1] == 'b';
        std::string bytes;
        for (const std::size_t word : {0x494a494a, 0x72616e67, 1, 0x6c757473, 2}) bytes += four_bytes(word, is_big);
        bytes += "rang";
        for (const auto& colour : colours) {
            for (int i = 0; i < 768; ++i) bytes += static_cast<char>(colour.at(i / 256) * (i % 256));
        }
        const std::array<std::uint32_t, 4> sizes{20, 4, 768, lut_bytes};
        const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(TIFFOpen((folder_ / "a.tif").c_str(), "r+"), TIFFClose);
        std::string name = "ImageJ";
        const std::array<TIFFFieldInfo, 2> fields{
            {{50838, TIFF_VARIABLE2, TIFF_VARIABLE2, TIFF_LONG, FIELD_CUSTOM, 1, 1, name.data()},
             {50839, TIFF_VARIABLE2, TIFF_VARIABLE2, TIFF_BYTE, FIELD_CUSTOM, 1, 1, name.data()}}};
        TIFFMergeFieldInfo(file.get(), fields.data(), fields.size());
        TIFFSetField(file.get(), 50838, static_cast<std::uint32_t>(sizes.size()), sizes.data());
        TIFFSetField(file.get(), 50839, static_cast<std::uint32_t>(bytes.size()), bytes.data());
        TIFFRewriteDirectory(file.get());
    }
};

TEST_F(StatedDetails, NrrdKeepsTheUnitWhileTheValuesHaveIt) {
    const auto after_round_trip = [&](const Header& own) {
        write_volume(folder_ / "a.nrrd", Volume(own));
        return header("a.nrrd").value_unit;
    };
    EXPECT_EQ(after_round_trip({.value_unit = "µmol/ml"}), "µmol/ml");
    EXPECT_EQ(after_round_trip({.value_unit = "a\nspacings: 1"}), "a spacings: 1");
    EXPECT_EQ(after_round_trip({.quantity = "gradient", .value_unit = "HU"}), "");
    EXPECT_EQ(after_round_trip({.kind = Kind::mask, .value_unit = "HU"}), "");
    EXPECT_EQ(open_volume(nrrd("sizes: 1 2 1 3\nsample units: \"PPM\""))->header().value_unit, "PPM");
}

TEST_F(StatedDetails, NrrdAxesTellColoursAndTime) {
    EXPECT_EQ(channels_of_file(nrrd("sizes: 3 2 1 1\nkinds: RGB-color domain domain domain")), red_green_and_blue);
    EXPECT_EQ(channels_of_file(nrrd("sizes: 3 2 1 1\nkinds: 3-vector domain domain domain")), "");
    const std::string timed = "sizes: 1 2 1 3\nvoxwright_kind:=labels\nspacings: 1 1 1 40\n";
    EXPECT_THAT(time_step_of_file(nrrd(timed + R"(units: "" "" "" "ms")")), Optional(DoubleNear(0.04, 1e-9)));
    EXPECT_EQ(marks("a.nrrd", {.time = 2}), Marks{'e'});
    EXPECT_EQ(header("a.nrrd", {.time = 2}).kind, Kind::labels);
    EXPECT_EQ(time_step_of_file(nrrd(timed + R"(units: "" "" "" "")")), std::nullopt);
    EXPECT_EQ(open_volume(nrrd("sizes: 3 2 1 1\nkinds: list domain domain domain\naxis 0 index type:=numeric"))
                  ->choices()
                  .times,
              3);
    EXPECT_EQ(marks("a.nrrd", {.time = 2}), Marks{'c'});
    EXPECT_EQ(marks("a.nrrd", {.channel = 2}), Marks{'c'});
}

TEST_F(StatedDetails, NiftiLabelsHaveTimePointsWhoseStepNeedsAUnit) {
    write_volume(folder_ / "a.nii", make_volume({.kind = Kind::labels, .grid = {.size = {1, 1, 6}}},
                                                [](const Index3& at) { return at[2]; }));
    std::string bytes = read_text(folder_ / "a.nii");
    const auto step_with = [&](float step, char units) {
        const std::array<std::int16_t, 5> sizes{4, 1, 1, 2, 3};
        std::memcpy(&bytes[40], sizes.data(), sizeof sizes);
        std::memcpy(&bytes[92], &step, sizeof step);
        bytes[123] = units;
        write_text(folder_ / "a.nii", bytes);
        return time_step_of_file(folder_ / "a.nii");
    };
    EXPECT_THAT(step_with(2.5F, 2 + 8), Optional(2.5));
    EXPECT_THAT(step_with(50, 2 + 16), Optional(DoubleNear(0.05, 1e-9)));
    EXPECT_EQ(step_with(0, 2 + 8), std::nullopt);
    EXPECT_EQ(step_with(50, 2), std::nullopt);
    EXPECT_EQ(marks("a.nii", {.time = 2}), (Marks{4, 5}));
    EXPECT_EQ(header("a.nii", {.time = 2}).kind, Kind::labels);
}

TEST_F(StatedDetails, OmeXmlNamesAndColoursItsChannels) {
    const auto write = [&](const std::string& attributes, const std::string& channels) {
        tiff("a.tif",
             {{0, 1, 2, 3},
              ome_document(ome_image(R"(DimensionOrder="XYCZT" SizeC="2" SizeT="2" )" + attributes, channels))});
        return folder_ / "a.tif";
    };
    EXPECT_EQ(
        channels_of_file(write("", R"(<Channel Name="DAPI" Color="65535"/><Channel Fluor="Cy5" Color="-16711681"/>)")),
        "DAPI 0 0 1; Cy5 1 0 1");
    EXPECT_EQ(channels_of_file(write("", R"(<Channel Name="a" Color="-1"/><Channel Name="b" Color="-1"/>)")), "a; b");
    EXPECT_EQ(channels_of_file(write("", R"(<Channel Name="only one" Color="x"/>)")), "");
    EXPECT_THAT(time_step_of_file(write(R"(TimeIncrement="3")", "")), Optional(3));
    EXPECT_THAT(time_step_of_file(write(R"(TimeIncrement="3" TimeIncrementUnit="min")", "")), Optional(180));
}

TEST_F(StatedDetails, ImageJHasLookupTablesAFrameIntervalAndAUnit) {
    for (const char* mode : {"wl", "wb"}) {
        write_luts(mode, {{{0, 1, 1}, {1, 0, 0}}});
        EXPECT_EQ(channels_of_file(folder_ / "a.tif"), " 0 1 1;  1 0 0") << mode;
    }
    write_luts("wl", {{{0, 1, 1}, {1, 0, 0}}}, 9999);
    EXPECT_EQ(channels_of_file(folder_ / "a.tif"), "");
    const std::string stack =
        "ImageJ=1\nchannels=2\nframes=2\nmode=composite\nfinterval=20\ntunit=msec\nvunit=\\u00B5Gy\nc0=0\nc1=2\n";
    tiff("a.tif", {{0, 1, 2, 3}, stack + "cf=0\n"});
    EXPECT_EQ(channels_of_file(folder_ / "a.tif"), " 1 0 0;  0 1 0");
    EXPECT_THAT(time_step_of_file(folder_ / "a.tif"), Optional(DoubleNear(0.02, 1e-9)));
    EXPECT_EQ(header("a.tif").value_unit, "µGy");
    tiff("a.tif", {{0, 1, 2, 3}, stack + "cf=12\n"});
    EXPECT_EQ(header("a.tif").value_unit, "");
    tiff("a.tif", {{0}, "ImageJ=1\ncf=0\nc0=-32768\nc1=1\nvunit=Gray Value\n"});
    EXPECT_EQ(header("a.tif").value_unit, "");
}

TEST_F(StatedDetails, ColourPicturesAreRedGreenAndBlue) {
    tiff("a.tif", {.samples = 3});
    EXPECT_EQ(channels_of_file(folder_ / "a.tif"), red_green_and_blue);
    tiff("a.tif", {.samples = 4});
    EXPECT_EQ(channels_of_file(folder_ / "a.tif"), "");
    std::filesystem::create_directory(folder_ / "png");
    for (const char* name : {"png/1.png", "png/2.png"}) stbi_write_png((folder_ / name).c_str(), 1, 1, 3, "abc", 3);
    EXPECT_EQ(channels_of_file(folder_ / "png"), red_green_and_blue);
}

TEST_F(StatedDetails, OmeZarrHasChannelsAndATimeScale) {
    std::filesystem::create_directories(folder_ / "a.zarr/0");
    write_text(folder_ / "a.zarr/.zgroup", R"({"zarr_format": 2})");
    write_text(folder_ / "a.zarr/0/.zarray",
               R"({"shape": [2, 2, 1, 1], "chunks": [1, 1, 1, 1], "dtype": "|u1", "compressor": null})");
    const auto write = [&](const std::string& omero) {
        write_text(folder_ / "a.zarr/.zattrs",
                   R"({"multiscales": [{"axes": [{"name": "t", "unit": "millisecond"}, "c", "y", "x"],
            "datasets": [{"path": "0", "coordinateTransformations": [{"scale": [2, 1, 1, 1]}]}],
            "coordinateTransformations": [{"scale": [50, 1, 1, 1]}]}], "omero": )" +
                       omero + "}");
        return folder_ / "a.zarr";
    };
    EXPECT_EQ(channels_of_file(
                  write(R"({"channels": [{"label": "GFP", "color": "00FF80"}, {"label": "b", "color": "red"}]})")),
              "GFP 0 1 0.5; b");
    EXPECT_THAT(time_step_of_file(folder_ / "a.zarr"), Optional(DoubleNear(0.1, 1e-9)));
    for (const char* damaged : {"7", R"({"channels": [1, {"label": 2}]})"})
        EXPECT_EQ(channels_of_file(write(damaged)), "");
}

using DicomDetails = DicomFiles;

TEST_F(DicomDetails, UnitsAreSpeltAsUsersWriteThem) {
    const std::vector<std::pair<DicomTagTexts, std::string>> cases{
        {{{DCM_Modality, "CT"}, {DCM_RescaleIntercept, "-1024"}}, "HU"},
        {{{DCM_Modality, "CT"}, {DCM_RescaleIntercept, "0"}, {DCM_RescaleType, "MGML"}}, "mg/ml"},
        {{{DCM_Modality, "CT"}, {DCM_RescaleIntercept, "0"}, {DCM_RescaleType, "US"}}, ""},
        {{{DCM_Modality, "CT"}}, ""},
        {{{DCM_Modality, "PT"}, {DCM_Units, "BQML"}, {DCM_RescaleType, "US"}}, "Bq/ml"},
        {{{DCM_Modality, "RTDOSE"}, {DCM_DoseUnits, "GY"}}, "Gy"},
        {{{DCM_Modality, "MR"}, {DCM_RescaleType, "cm/s"}}, "cm/s"},
        {{{DCM_Modality, "MR"}, {DCM_RescaleType, "normalized"}}, ""}};
    for (const auto& [texts, unit] : cases) {
        clear();
        for (const int z : {0, 1, 3}) add(z, 1, texts);
        EXPECT_EQ(read().header().value_unit, unit);
    }
}

TEST_F(DicomDetails, EchoesAreNamedAndColoursAreRedGreenAndBlue) {
    for (const char* echo : {"1", "2"}) add(0, 1, {{DCM_EchoNumbers, echo}});
    EXPECT_EQ(channels_of_file(folder_.path()), "echo 1; echo 2");
    DicomImageFile image(
        {{DCM_PhotometricInterpretation, "RGB"}, {DCM_SamplesPerPixel, "3"}, {DCM_Columns, "1"}, {DCM_Rows, "1"}});
    image.save(folder_ / "rgb");
    EXPECT_EQ(channels_of_file(folder_ / "rgb"), red_green_and_blue);
}

TEST_F(DicomDetails, OnlyEvenlySpacedTimesGiveAStep) {
    const auto step_of = [&](const DcmTagKey& tag, std::initializer_list<int> times) {
        clear();
        for (const int time : times) {
            for (const int z : {0, 1}) add(z, 1, {{tag, std::to_string(time + z)}});
        }
        return time_step_of_file(folder_.path());
    };
    EXPECT_THAT(step_of(DCM_TriggerTime, {0, 41, 80}), Optional(DoubleNear(0.04, 1e-9)));
    EXPECT_THAT(step_of(DCM_AcquisitionTime, {105950, 110000, 110010}), Optional(10));
    EXPECT_EQ(step_of(DCM_FrameReferenceTime, {1000, 2000, 9000}), std::nullopt);
    EXPECT_EQ(step_of(DCM_InstanceNumber, {10, 20, 30}), std::nullopt);
}

TEST(RealPairs, OfferTheirChannelsAndTimePoints) {
    const Path pairs = shared_data() / "pairs";
    if (!std::filesystem::exists(pairs)) GTEST_SKIP();
    EXPECT_EQ(channels_of_file(pairs / "two_channels.tif"), " 0 1 0;  0 0 1");
    const Choices echo = open_volume(pairs / "echo_11_frames.nii.gz")->choices();
    EXPECT_THAT((std::array{echo.channels, echo.times}), ElementsAre(1, 11));
}

}  // namespace
}  // namespace voxwright::test
