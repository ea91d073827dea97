#include <nlohmann/json.hpp>

#include "core/io/formats.hpp"
#include "core/io/own_format.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

class CompareCommand : public testing::Test {
protected:
    /// Each of two labels is a slab of four voxels along x, from `start` on.
    void write(const char* name, Header header, std::int64_t start, const std::array<double, 2>& labels) {
        header.grid = {.size = {14, 6, 5}, .spacing = {2, 1, 1}, .physical = true};
        write_volume(folder_ / name, make_volume(header, [&](const Index3& at) {
                         return at[0] >= start && at[0] < start + 8 ? labels.at((at[0] - start) / 4) : 0;
                     }));
    }

    Json compared(const char* a, const char* b) {
        const Finished done = run_cli({"compare", folder_ / a, folder_ / b, "--json"});
        EXPECT_EQ(done.status, 0) << done.error;
        return Json::parse(done.out).at("labels");
    }

    TemporaryFolder folder_;
};

TEST_F(CompareCommand, PrintsEachLabelOfEitherFile) {
    write("a.nii", {}, 1, {1, 2});
    write("b.nii", {}, 2, {1, 3});
    const Json rows = compared("a.nii", "b.nii");
    ASSERT_EQ(rows.size(), 3);
    EXPECT_EQ(rows[0]["dice"], 0.75);
    EXPECT_EQ(rows[0]["hausdorff_95"], 2);
    EXPECT_EQ(
        rows[2],
        Json::parse(
            R"({"label": 3, "dice": 0, "hausdorff_95": null, "mean_surface_distance": null, "volume_a": 0, "volume_b": 240})"));
    EXPECT_THAT(run_cli({"compare", folder_ / "a.nii", folder_ / "b.nii"}).out, testing::HasSubstr("0.75"));
}

TEST_F(CompareCommand, MatchesSegmentsByNameAndMasksWhateverTheirValue) {
    write("a.seg.nrrd", {.kind = Kind::labels, .names = {{1, "Liver"}, {2, "Spleen"}}}, 1, {1, 2});
    write("b.seg.nrrd", {.kind = Kind::labels, .names = {{1, "spleen"}, {2, "liver"}}}, 1, {2, 1});
    for (const Json& row : compared("a.seg.nrrd", "b.seg.nrrd")) EXPECT_EQ(row["dice"], 1);
    write("ones.nii", {}, 1, {1, 1});
    write("white.nii", {}, 1, {255, 255});
    EXPECT_EQ(compared("white.nii", "ones.nii").at(0)["dice"], 1);
}

TEST_F(CompareCommand, AFileThatIsCroppedToItsLabelsHidesNoneOfTheOther) {
    const Grid whole{.size = {90, 80, 200}, .spacing = {2, 1, 1}, .oriented = true, .physical = true};
    Grid part = whole;
    part.size = {4, 5, 100};
    part.origin = whole.position_of({20, 30, 40});
    write_volume(folder_ / "part.nrrd",
                 make_volume({.kind = Kind::labels, .grid = part}, [](const Index3&) { return 1; }));
    write_volume(folder_ / "whole.nrrd", make_volume({.kind = Kind::labels, .grid = whole}, [](const Index3& at) {
                     if (at == Index3{89, 0, 199}) return 2;
                     return at[0] >= 16 && at[0] < 24 && at[1] >= 30 && at[1] < 35 && at[2] >= 40 && at[2] < 140 ? 1
                                                                                                                 : 0;
                 }));
    Json expected = compared("whole.nrrd", "part.nrrd");
    ASSERT_EQ(expected.size(), 2);
    EXPECT_NEAR(expected[0]["dice"], 2.0 / 3, 1e-6);
    EXPECT_EQ(expected[0]["volume_a"], 8000);
    for (Json& row : expected) std::swap(row["volume_a"], row["volume_b"]);
    for (const char* memory : {"1G", "8M"}) {
        const Finished done =
            run_cli({"compare", folder_ / "part.nrrd", folder_ / "whole.nrrd", "--json", "--memory", memory});
        ASSERT_EQ(done.error, "");
        EXPECT_EQ(Json::parse(done.out).at("labels"), expected) << memory;
    }
}

TEST_F(CompareCommand, ATiffExportStaysWhereItWasInThePatient) {
    const Grid flipped{{14, 6, 5}, {2, 1, 0.5}, {10.1, -3, 7}, {-1, 0, 0, 0, 0.6, 0.8, 0, -0.8, 0.6}, true, true};
    write_volume(folder_ / "a.tif", make_volume({.kind = Kind::labels, .grid = flipped},
                                                [](const Index3& at) { return at[0] < 4 ? 1 : 0; }));
    const Grid read = read_volume(folder_ / "a.tif").header().grid;
    EXPECT_TRUE(read.oriented);
    EXPECT_EQ(read.origin, flipped.origin);
    EXPECT_EQ(read.axes, flipped.axes);
    ASSERT_EQ(run_cli({"run", folder_ / "a.tif", "-o", folder_ / "turned.nrrd", "reslice:x=1+0+0,y=0+0.6+0.8"}).status,
              0);
    EXPECT_EQ(compared("a.tif", "turned.nrrd").at(0)["dice"], 1);
}

TEST_F(CompareCommand, RefusesAGreyScanInEitherPlace) {
    write("a.nii", {}, 1, {1, 2});
    write_volume(folder_ / "scan.nrrd", phantom());
    for (const auto& [a, b] : {std::pair("a.nii", "scan.nrrd"), {"scan.nrrd", "a.nii"}})
        EXPECT_THAT(run_cli({"compare", folder_ / a, folder_ / b}).error, testing::HasSubstr("grey scan"));
}

TEST(MeshCommand, TakesAnIsoValueAndATriangleCountAndStaysWithinItsMemory) {
    const TemporaryFolder folder;
    write_volume(folder / "scan.nrrd", phantom());
    const Finished done = run_cli({"mesh", folder / "scan.nrrd", "--iso", "-400", "--triangles", "500", "--smooth", "5",
                                   "-o", folder / "body.stl"});
    ASSERT_EQ(done.status, 0) << done.error;
    EXPECT_EQ(std::filesystem::file_size(folder / "body.stl"), 84 + 50 * 500);
    EXPECT_THAT(run_cli({"mesh", folder / "scan.nrrd", "--triangles", "2", "-o", folder / "x.stl"}).error,
                testing::HasSubstr("--triangles must be"));

    write_volume(folder / "noise.nrrd", noise(VoxelType::uint8, {64, 64, 64}));
    EXPECT_THAT(
        run_cli({"mesh", folder / "noise.nrrd", "--iso", "128", "--memory", "16M", "-o", folder / "x.stl"}).error,
        testing::HasSubstr("do not fit the memory"));
}

}  // namespace
}  // namespace voxwright::test
