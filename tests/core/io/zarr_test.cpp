#include <nlohmann/json.hpp>

#include "core/io/formats.hpp"
#include "core/io/subvolume.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;

class Zarr : public testing::Test {
protected:
    void change(const std::string& file, const json& patch) const {
        json stored = json::parse(read_text(path_ / file));
        stored.update(patch);
        write_text(path_ / file, stored.dump());
    }

    TemporaryFolder folder_;
    Path path_ = folder_ / "scan.zarr";
};

TEST_F(Zarr, KeepsVoxelsGeometryAndNames) {
    for (const VoxelType type : all_voxel_types) {
        const Volume voxels = noise(type, {131, 135, 35});
        const Header header{
            .type = type,
            .kind = Kind::labels,
            .grid = {voxels.size(), {0.5, 0.25, 2}, {-3, 4, 5}, {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}, true, true},
            .names = {{2, "liver \"é\"", {1, 0.5, 0}}}};
        write_volume(path_, make_volume(header, [&](const Index3& at) { return voxels.at(at); }));
        const Volume back = read_volume(path_);
        EXPECT_TRUE(same_voxels(back, voxels));
        EXPECT_EQ(std::tie(back.header().grid, back.header().kind, back.header().names),
                  std::tie(header.grid, header.kind, header.names));
    }
    EXPECT_THAT(folder_.names(), testing::ElementsAre("scan.zarr"));
}

TEST_F(Zarr, ThePyramidHoldsMeansAndGivesOverviews) {
    const auto ramp = [](const Vector3& at) { return 2 * at[0] + 4 * at[1] - 6 * at[2]; };
    write_volume(path_,
                 make_volume(VoxelType::int16, {259, 70, 67}, [&](const Index3& at) { return ramp(centre_of(at)); }));
    const json levels = json::parse(read_text(path_ / ".zattrs"))["multiscales"][0]["datasets"];
    ASSERT_EQ(levels.size(), 3);
    EXPECT_EQ(levels[2]["coordinateTransformations"][1]["translation"], json({1.5, 1.5, 1.5}));
    // The overview must do without the finest level.
    write_text(path_ / "0/0/0/0", "damaged");
    const std::shared_ptr<Reader> reader = open_volume(path_);
    const Volume overview =
        read_all(*subvolume_of(reader, Subvolume::of(reader->header().grid, {.size = {259, 70, 67}}, 20000)));
    EXPECT_EQ(overview.size(), (Index3{64, 17, 16}));
    EXPECT_TRUE(close_to(
        overview, [&](const Index3& at) { return ramp(overview.header().grid.position_of(centre_of(at))); }, 0));
}

TEST_F(Zarr, SubvolumesOfEveryFormatHoldTheVoxelsInTheMiddleOfTheirCells) {
    const Volume scan = noise(VoxelType::uint16, {140, 133, 40});
    for (const char* name : {"a.zarr", "a.nrrd", "a.nii.gz", "a.tif"}) {
        write_volume(folder_ / name, scan);
        const std::shared_ptr<Reader> reader = open_volume(folder_ / name);
        const Box box{{101, 90, 11}, {37, 43, 29}};
        EXPECT_TRUE(same_voxels(read_all(*subvolume_of(reader, {box})), cut_out(scan, box))) << name;
        EXPECT_TRUE(close_to(
            read_all(*subvolume_of(reader, {box, {3, 1, 5}})),
            [&](const Index3& at) {
                return scan.at({102 + 3 * at[0], 90 + at[1], 13 + 5 * at[2]});
            },
            0))
            << name;
        EXPECT_THAT(error_of([&] {
                        subvolume_of(reader, {{{101, 0, 0}, {40, 1, 1}}});
                    }),
                    HasSubstr("does not lie within"));
    }
}

TEST_F(Zarr, ReadsChannelsInFortranOrderWithAFillValue) {
    fs::create_directory(path_);
    write_text(path_ / ".zarray", R"({"zarr_format": 2, "shape": [2, 1, 2, 3], "chunks": [2, 1, 2, 2], "dtype": ">i2",
        "compressor": null, "fill_value": -7, "order": "F", "filters": null})");
    write_text(path_ / "0.0.0.0", std::string("\0\1\0\2\0\3\0\4\0\5\0\6\0\7\1\0", 16));
    const Volume second = read_volume(path_, {.channel = 1});
    EXPECT_THAT(voxels_in<std::int16_t>(second.bytes()), testing::ElementsAre(2, 6, -7, 4, 256, -7));
    EXPECT_THAT(read_volume(path_).header().warnings, testing::ElementsAre(HasSubstr("channel 0 was taken")));
}

TEST_F(Zarr, RefusesWhatItCannotReadOrMayNotReplace) {
    const auto refusal = [&](const char* file, const json& patch) {
        write_volume(path_, noise(VoxelType::uint8, {5, 4, 3}));
        change(file, patch);
        return error_of([&] { read_volume(path_); });
    };
    EXPECT_THAT(refusal("0/.zarray", {{"compressor", {{"id", "lzma"}}}}), HasSubstr("'lzma'"));
    EXPECT_THAT(refusal("0/.zarray", {{"dtype", "<f2"}}), HasSubstr("'<f2'"));
    EXPECT_THAT(refusal("0/.zarray", {{"chunks", {9999, 9999, 9999}}}), HasSubstr("its chunks must hold"));
    EXPECT_THAT(refusal("0/.zarray", {{"chunks", {3, 4, 2}}}), HasSubstr("is damaged"));
    EXPECT_THAT(refusal(".zattrs", json::parse(R"({"multiscales": [{"datasets": [{"path": "../other"}]}]})")),
                HasSubstr("outside"));

    fs::remove_all(path_);
    fs::create_directory(path_);
    write_text(path_ / "zarr.json", "{}");
    EXPECT_THAT(error_of([&] { read_volume(path_); }), HasSubstr("holds no image"));
    EXPECT_THAT(error_of([&] { write_volume(path_, Volume({})); }), HasSubstr("not just one Zarr image"));
    EXPECT_TRUE(fs::exists(path_ / "zarr.json"));
    write_volume(folder_ / "own.zarr", Volume({}));
    write_volume(folder_ / "own.zarr/labels.zarr", Volume({}));
    EXPECT_THAT(error_of([&] { write_volume(folder_ / "own.zarr", Volume({})); }),
                HasSubstr("not just one Zarr image"));
}

TEST_F(Zarr, AxesGoByTheirNames) {
    const Volume stored = noise(VoxelType::uint8, {5, 4, 3});
    write_volume(path_, stored);
    change(".zattrs", json::parse(R"({"multiscales": [{"axes": ["x", "y", "z"], "datasets": [{"path": "0"}]}]})"));
    const Volume turned = read_volume(path_);
    ASSERT_EQ(turned.size(), (Index3{3, 4, 5}));
    EXPECT_TRUE(close_to(
        turned,
        [&](const Index3& at) {
            return stored.at({at[2], at[1], at[0]});
        },
        0));
}

TEST_F(Zarr, LengthsInVoxelsStaySoThereAndInNrrd) {
    for (const char* name : {"a.zarr", "a.nrrd"}) {
        write_volume(folder_ / name, Volume({.grid = {.spacing = {2, 2, 2}}}));
        EXPECT_EQ(read_volume(folder_ / name).header().grid, (Grid{.spacing = {2, 2, 2}})) << name;
    }
}

TEST_F(Zarr, AnUnfinishedWriteLeavesTheOldFolderWhole) {
    const Volume old = noise(VoxelType::uint8, {5, 4, 40});
    write_volume(path_, old);
    create_volume(path_, old.header())->write(noise(VoxelType::uint8, old.size(), 2).bytes());
    EXPECT_TRUE(same_voxels(read_volume(path_), old));
    EXPECT_THAT(folder_.names(), testing::ElementsAre("scan.zarr"));
}

}  // namespace
}  // namespace voxwright::test
