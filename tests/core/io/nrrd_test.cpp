#include <cmath>

#include "core/io/formats.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

class Nrrd : public testing::Test {
protected:
    Volume read(const std::string& fields, const std::string& data) {
        write_text(path_, "NRRD0004\n" + fields + "\n" + data);
        return read_volume(path_);
    }

    Grid grid_of(const std::string& fields) {
        return read("type: uint8\ndimension: 3\nsizes: 1 1 1\nencoding: raw\n" + fields, "x").header().grid;
    }

    TemporaryFolder folder_;
    std::string path_ = folder_ / "scan.nrrd";
};

TEST_F(Nrrd, WhatIsWrittenReadsBackWithItsGeometry) {
    const Grid oblique{.size = {7, 5, 3},
                       .spacing = {0.3, 0.7, 2.5},
                       .origin = {-10.25, 3, 0.1},
                       .axes = {{0.6, 0.8, 0}, {-0.8, 0.6, 0}, {0, 0, -1}},
                       .oriented = true,
                       .physical = true};
    for (const Grid& grid : {oblique, Grid{.size = {7, 5, 3}}, Grid{.size = {7, 5, 3}, .physical = true}}) {
        for (const VoxelType type : all_voxel_types) {
            for (const Kind kind : {Kind::intensity, Kind::labels}) {
                const Volume values = noise(type, grid.size);
                write_volume(path_,
                             make_volume({type, kind, grid}, [&](const Index3& voxel) { return values.at(voxel); }));
                const Volume back = read_volume(path_);
                const Grid& got = back.header().grid;
                EXPECT_TRUE(same_voxels(back, values));
                EXPECT_EQ(back.header().kind, kind);
                EXPECT_EQ(std::pair(got.oriented, got.physical), std::pair(grid.oriented, grid.physical));
                EXPECT_THAT(as_array(got.position_of({3, 5, 7})),
                            Pointwise(DoubleNear(1e-12), as_array(grid.position_of({3, 5, 7}))));
            }
        }
    }
}

TEST_F(Nrrd, SlicesComeInAnyOrderFromCompressedData) {
    const auto slice_number = [](const Index3& voxel) { return voxel[2]; };
    write_volume(path_, make_volume({.kind = Kind::labels, .grid = {.size = {1, 1, 9}}}, slice_number));
    const auto reader = open_volume(path_);
    for (const int z : {4, 8, 0, 3}) {
        std::byte slice{};
        reader->read(z, {&slice, 1});
        EXPECT_EQ(static_cast<int>(slice), z);
    }
}

TEST_F(Nrrd, OtherSpacesAndUnitsBecomeLpsMillimetres) {
    const Grid grid = grid_of(
        "space: RAS\nspace directions: (0,2000,0) (500,0,0) (0,0,250)\nspace origin: (1000,2000,3000)\n"
        "space units: \"um\" \"um\" \"um\"\n");
    EXPECT_THAT(as_array(grid.spacing), ElementsAre(2, 0.5, 0.25));
    EXPECT_THAT(as_array(grid.position_of({1, 1, 1})), ElementsAre(-1.5, -4, 3.25));
    EXPECT_TRUE(grid.oriented);
}

TEST_F(Nrrd, TheUnitIsVoxelOnlyWhereNothingSaysOtherwise) {
    EXPECT_FALSE(grid_of("").physical);
    EXPECT_FALSE(grid_of("spacings: 1 1 1\n").physical);
    EXPECT_TRUE(grid_of("spacings: 1 1 2\n").physical);
    EXPECT_TRUE(grid_of("spacings: 1 1 1\nunits: \"mm\" \"mm\" \"mm\"\n").physical);
    EXPECT_FALSE(grid_of("spacings: 1 1 2\n").oriented);
}

TEST_F(Nrrd, BigEndianTextChannelsAndWideTypes) {
    EXPECT_EQ(read("type: short\ndimension: 1\nsizes: 1\nendian: big\nencoding: raw\n", "\xff\x02").at({0, 0, 0}),
              -254);

    const Volume channels =
        read("type: int\ndimension: 3\nsizes: 2 2 1\nkinds: list domain domain\nencoding: text\n", "1 2 3 4");
    EXPECT_EQ(channels.at({1, 0, 0}), 3);
    EXPECT_THAT(channels.header().warnings, ElementsAre(HasSubstr("channel 0 was taken")));

    const Volume exact = read("type: int64\ndimension: 1\nsizes: 2\nencoding: text\n", "-5 16777217");
    EXPECT_EQ(exact.at({1, 0, 0}), 16777217);
    EXPECT_THAT(exact.header().warnings, ElementsAre());
    EXPECT_THAT(read("type: double\ndimension: 1\nsizes: 1\nencoding: text\n", "0.1").header().warnings,
                ElementsAre(HasSubstr("rounded")));
}

TEST_F(Nrrd, EveryCutOfAFileIsRefusedByName) {
    for (const Kind kind : {Kind::intensity, Kind::labels}) {
        write_volume(path_, make_volume({.kind = kind, .grid = {.size = {5, 3, 2}}},
                                        [](const Index3& voxel) { return voxel[0]; }));
        const std::string whole = read_text(path_);
        for (std::size_t length = 8; length < whole.size(); ++length) {
            write_text(path_, whole.substr(0, length));
            EXPECT_THAT(error_of([&] { read_volume(path_); }), AllOf(HasSubstr(path_), HasSubstr("cut off"))) << length;
        }
    }
}

TEST_F(Nrrd, AWrongChecksumIsNoticed) {
    write_volume(path_, Volume({.kind = Kind::labels, .grid = {.size = {5, 3, 2}}}));
    std::string bytes = read_text(path_);
    bytes[bytes.size() - 6] ^= 1;
    write_text(path_, bytes);
    EXPECT_THAT(error_of([&] { read_volume(path_); }), HasSubstr("damaged"));
}

TEST_F(Nrrd, BadHeadersNameTheirCause) {
    const auto refusal = [&](const std::string& fields) {
        return error_of([&] { read("type: uint8\ndimension: 3\n" + fields, "x"); });
    };
    const std::string small = "sizes: 1 1 1\nencoding: raw\n";
    EXPECT_THAT(refusal("sizes: 50000 50000 50000\nencoding: gzip\n"), HasSubstr("cut off"));
    EXPECT_THAT(refusal("sizes: 50000 50000 50000\nencoding: text\n"), HasSubstr("memory"));
    EXPECT_THAT(refusal("sizes: 9999999 9999999 9\nencoding: raw\n"), HasSubstr("gives an invalid size"));
    EXPECT_THAT(refusal(small + "spacings: " + std::string(2000, 'z') + "\n"), HasSubstr("too long"));
    EXPECT_THAT(refusal(small + "data file: ../elsewhere.raw\n"), HasSubstr("outside the header's folder"));
    EXPECT_THAT(refusal(small + "data file: %s%d.raw 1 1 1\n"), HasSubstr("pattern"));
    EXPECT_THAT(refusal(small + "space: LPS\nspace directions: (1,0,0) (1,0,0) (0,0,1)\n"),
                HasSubstr("three dimensions"));
    EXPECT_THAT(refusal("sizes: 1 1\nencoding: raw\n"), HasSubstr("not valid NRRD"));
}

TEST_F(Nrrd, MissingEmptyAndForeignFiles) {
    EXPECT_THAT(error_of([&] { read_volume(path_); }), AllOf(HasSubstr(path_), HasSubstr("no such file")));
    write_text(path_, "");
    EXPECT_THAT(error_of([&] { read_volume(path_); }), HasSubstr("empty"));
    write_text(path_, "1 2 3\n4 5 6\n");
    EXPECT_THAT(error_of([&] { read_volume(path_); }), HasSubstr("not a NRRD, NIfTI, TIFF, MetaImage or DICOM file"));
}

TEST_F(Nrrd, AnUnfinishedSaveLeavesTheOldFileAndNothingElse) {
    const Volume old = noise(VoxelType::int16, {3, 3, 3});
    write_volume(path_, old);
    create_volume(path_, old.header())->write(old.bytes().first(18));
    EXPECT_TRUE(same_voxels(read_volume(path_), old));
    EXPECT_THAT(folder_.names(), ElementsAre("scan.nrrd"));
}

}  // namespace
}  // namespace voxwright::test
