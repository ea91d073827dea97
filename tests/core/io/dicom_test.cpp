#include "core/io/formats.hpp"
#include "tests/support/dicom.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

class Dicom : public testing::Test {
protected:
    void add(DicomSlice slice) {
        slice.instance = ++count_;
        write_dicom(folder_ / std::to_string(count_), slice);
    }

    void add_at_heights(std::initializer_list<double> heights, int series = 1) {
        for (const double height : heights) add({.position = fmt::format(R"(0\0\{})", height), .series = series});
    }

    Volume read(const OpenOptions& options = {}) { return read_volume(folder_.path(), options); }

    TemporaryFolder folder_;
    int count_ = 0;
};

TEST_F(Dicom, SlicesGoByPositionWithTheirTrueGeometry) {
    // Sagittal, so the normal points to the patient's right. Names and numbers are in another order.
    for (const int x : {8, 12, 10}) {
        add({.position = fmt::format(R"({}\-5\30)", x),
             .orientation = R"(0\1\0\0\0\-1)",
             .intercept = std::to_string(-100 * x)});
    }
    write_text(folder_ / "notes.txt", "Not an image.");
    const Volume volume = read();
    const Grid& grid = volume.header().grid;
    EXPECT_THAT(grid.size, ElementsAre(3, 2, 3));
    EXPECT_THAT(as_array(grid.spacing), ElementsAre(0.25, 0.5, 2));
    EXPECT_THAT(as_array(grid.position_of({2, 1, 2})), Pointwise(DoubleNear(1e-9), as_array({8, -4.5, 29.5})));
    EXPECT_TRUE(grid.oriented && grid.physical);
    EXPECT_EQ(volume.header().type, VoxelType::int16);
    EXPECT_EQ(volume.at({2, 1, 0}), -1195);
    EXPECT_EQ(volume.at({1, 0, 2}), -799);
    EXPECT_THAT(volume.header().warnings, ElementsAre());
}

TEST_F(Dicom, RescaledValuesAreFloatOnlyWhereInt16WouldBeWrong) {
    add({.stored = {0, 1, 2, 3, 4, 33791}, .intercept = "-1024"});
    EXPECT_EQ(read().header().type, VoxelType::int16);
    add({.stored = {0, 1, 2, 3, 4, 33792}, .position = R"(0\0\1)", .intercept = "-1024"});
    EXPECT_EQ(read().at({2, 1, 1}), 32768);
    add({.position = R"(0\0\2)", .slope = "0.5"});
    EXPECT_EQ(read().at({1, 0, 2}), 0.5);
}

TEST_F(Dicom, UnusedHighBitsAndBigEndian) {
    add({.stored = {0x0fff, 0xa001, 0x0800, 0, 0, 0}, .bits_stored = 12, .is_signed = true, .big_endian = true});
    const Volume volume = read();
    EXPECT_THAT((std::array{volume.at({0, 0, 0}), volume.at({1, 0, 0}), volume.at({2, 0, 0})}),
                ElementsAre(-1, 1, -2048));
    EXPECT_EQ(volume.header().grid.spacing[2], 7);
}

TEST_F(Dicom, EachSliceHasItsOwnPackingAndItsOwnRescalingOrTable) {
    using enum DicomSlice::Packing;
    for (const auto packing : {none, rle, jpeg_ls, jpeg2000, floats})
        add({.position = fmt::format(R"(0\0\{})", count_),
             .intercept = std::to_string(-10 * count_),
             .packing = packing});
    add({.position = R"(0\0\5)", .lut = {9, 70, 500}});
    EXPECT_TRUE(close_to(
        read(),
        [](const Index3& at) {
            const std::int64_t stored = at[0] + 3 * at[1];
            return at[2] < 5 ? stored - 10 * at[2] : std::array{9, 70, 500}.at(std::min<std::int64_t>(stored, 2));
        },
        0));
}

TEST_F(Dicom, EachChoiceForTheUserIsAWarning) {
    add_at_heights({0, 1}, 4);
    add_at_heights({0, 1, 1, 3}, 9);
    const Volume volume = read({.regrids = false});
    EXPECT_EQ(volume.size()[2], 3);
    EXPECT_THAT(volume.header().warnings,
                ElementsAre(HasSubstr("series 9"), HasSubstr("repeat"), HasSubstr("missing")));
}

TEST_F(Dicom, ASeriesAndATimePointAreChosenAndCopiesAreNoTimePoints) {
    add_at_heights({0, 1, 2}, 4);
    for (const char* intercept : {"100", "200"}) {
        for (const char* position : {R"(0\0\0)", R"(0\0\1)"})
            add({.position = position, .intercept = intercept, .series = 9});
    }
    EXPECT_EQ(read().at({0, 0, 1}), 100);
    EXPECT_EQ(read({.time = 1}).at({0, 0, 1}), 200);
    EXPECT_THAT(error_of([&] { read({.time = 2}); }), HasSubstr("no time point 2"));
    EXPECT_THAT(error_of([&] { read({.series = "5"}); }), HasSubstr("but 9 (4 images of 3 × 2) or 4"));
    std::filesystem::copy_file(folder_ / "2", folder_ / "2 (copy)");
    EXPECT_EQ(read({.series = "4"}).size()[2], 3);
    EXPECT_EQ(read_volume(folder_ / "@series=4").size()[2], 3);
    EXPECT_EQ(read_volume(folder_.path().string() + "@series=9@time=1").at({0, 0, 1}), 200);
    EXPECT_THAT(read({.series = "4"}).header().warnings, ElementsAre(HasSubstr("series 4")));
}

TEST_F(Dicom, PaddingIsRescaledWithTheSignOfThePixels) {
    const auto padding_of = [&](const DicomSlice& slice) {
        write_dicom(folder_ / "1", slice);
        return read().header().sample.padding;
    };
    EXPECT_EQ(padding_of({}), std::nullopt);
    EXPECT_TRUE(read().header().states_kind);
    for (const bool is_explicit : {false, true}) {
        EXPECT_EQ(padding_of({.intercept = "-1024", .is_signed = true, .big_endian = is_explicit, .padding = {63536}}),
                  (ValueRange{-3024, -3024}));
    }
    EXPECT_EQ(padding_of({.padding = {63536}}), (ValueRange{63536, 63536}));
    EXPECT_EQ(padding_of({.bits_stored = 12, .is_signed = true, .padding = {2048}}), (ValueRange{-2048, -2048}));
    EXPECT_EQ(padding_of({.slope = "-2", .padding = {4, 1}}), (ValueRange{-8, -2}));
    EXPECT_EQ(padding_of({.lut = {7, 8, 9}, .padding = {1}}), (ValueRange{8, 8}));
}

TEST_F(Dicom, PaddingThatDiffersBetweenSlicesNeverCoversData) {
    add({.stored = {0, 50, 50, 50, 50, 50}, .padding = {0}});
    add({.stored = {0, 50, 50, 50, 50, 50}, .position = R"(0\0\1)", .intercept = "-9", .padding = {0}});
    EXPECT_EQ(read().header().sample.padding, (ValueRange{-9, 0}));
    add({.position = R"(0\0\2)", .intercept = "-9", .padding = {0}});
    EXPECT_EQ(read().header().sample.padding, std::nullopt);
    EXPECT_THAT(read().header().warnings, ElementsAre(HasSubstr("padding")));
}

TEST_F(Dicom, EmptyFilesAreNamed) {
    add_at_heights({0, 1});
    for (const char* name : {"IM3", "IM4", ".hidden"}) write_text(folder_ / name, "");
    EXPECT_THAT(read().header().warnings,
                ElementsAre(AllOf(HasSubstr("2 files are empty"), HasSubstr("'IM3', 'IM4'"))));
}

TEST_F(Dicom, ErrorsLeaveThePatientsIdOutOfAFilesName) {
    const Path first = folder_ / "ID4711.0001.IMA";
    write_dicom(folder_ / "ID4711.0002.IMA", {.position = R"(0\0\1)", .patient = "ID4711", .instance = 2});
    write_dicom(first, {.stored = {1, 2}, .patient = "ID4711"});
    EXPECT_THAT(error_of([&] { read(); }), HasSubstr("'*.0001.IMA' is cut off before its last pixel"));
    std::filesystem::resize_file(first, std::filesystem::file_size(first) - 3);
    EXPECT_THAT(error_of([&] { read(); }), HasSubstr("'*.0001.IMA' is cut off or damaged"));
}

TEST_F(Dicom, SeriesOfDifferentPatientsAreToldApart) {
    add({.patient = "A7", .series = 1});
    add({.patient = "B9", .series = 2});
    EXPECT_THAT(read().header().warnings, ElementsAre(testing::AllOf(HasSubstr("1 (patient A7, 1 image of 3 × 2)"),
                                                                     HasSubstr("2 (patient B9, "))));
}

TEST_F(Dicom, OneMissingSliceIsInterpolatedButAWiderGapIsPadded) {
    for (const int z : {0, 1, 3, 4, 8, 9})
        add({.position = fmt::format(R"(0\0\{})", 2 * z), .intercept = std::to_string(10 * z)});
    const Volume volume = read();
    std::vector<double> column;
    for_each_voxel({1, 1, volume.size()[2]}, [&](const Index3& voxel) {
        column.push_back(volume.at({1, 0, voxel[2]}));
    });
    EXPECT_THAT(column, ElementsAre(1, 11, 21, 31, 41, 0, 0, 0, 81, 91));
    EXPECT_EQ(volume.header().grid.spacing[2], 2);
    EXPECT_THAT(volume.header().warnings, ElementsAre(HasSubstr("missing"), HasSubstr("padded")));
}

TEST_F(Dicom, ATiltedGantryIsRegriddedSoThatEachValueKeepsItsPlace) {
    add({.position = R"(0\0\0)"});
    add({.position = R"(0\-1\4)", .intercept = "10"});
    const Volume volume = read();
    const Grid& grid = volume.header().grid;
    EXPECT_EQ(grid.axes, Grid().axes);
    const auto at = [&](const Vector3& position) {
        return volume.at(grid.voxel_nearest(grid.index_of(position)).value_or(Index3{}));
    };
    EXPECT_THAT((std::array{at({0.5, 0.5, 0}), at({0.25, -1, 4}), at({0.25, 0.5, 4})}), ElementsAre(5, 11, 0));
}

TEST_F(Dicom, ATiltedGantryKeepsItsShear) {
    add({.position = R"(0\0\0)"});
    add({.position = R"(0\3\4)"});
    const Header header = read({.regrids = false}).header();
    EXPECT_THAT(as_array(header.grid.position_of({0, 0, 1})), Pointwise(DoubleNear(1e-9), as_array({0, 3, 4})));
    EXPECT_THAT(header.warnings, ElementsAre(HasSubstr("36.9°")));
}

TEST_F(Dicom, ACutOffSliceIsNeverSkipped) {
    add_at_heights({0, 1, 2});
    const std::string whole = read_text(folder_ / "3");
    for (std::size_t length = 132; length < whole.size(); ++length) {
        write_text(folder_ / "3", whole.substr(0, length));
        EXPECT_THAT(error_of([&] { read(); }), AllOf(HasSubstr("'3'"), HasSubstr("cut off"))) << length;
    }
}

TEST_F(Dicom, AFolderWithoutImagesAndTooFewPixels) {
    EXPECT_THAT(error_of([&] { read(); }), HasSubstr("no DICOM images"));
    add({.stored = {1, 2}});
    EXPECT_THAT(error_of([&] { read(); }), HasSubstr("before its last pixel"));
}

TEST_F(Dicom, OpeningCanBeCancelled) {
    add_at_heights({0, 1});
    EXPECT_THROW(open_volume(folder_.path(), {.should_stop = [] { return true; }}), Cancelled);
}

}  // namespace
}  // namespace voxwright::test
