#include <cmath>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/io/files/file_names.hpp"
#include "core/io/files/files.hpp"
#include "core/io/formats.hpp"
#include "core/text.hpp"
#include "tests/support/particles.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

namespace {

using testing::HasSubstr;

/// Each column's cells, by its name. No cell holds a comma.
std::map<std::string, std::vector<std::string>> read_table(const Path& path) {
    const std::string text = read_text(path);
    const auto lines = split(std::string_view(text).substr(0, text.size() - 1), '\n');
    const auto names = split(lines.front(), ',');
    std::map<std::string, std::vector<std::string>> columns;
    for (std::size_t i = 0; i < names.size(); ++i) {
        auto& cells = columns[std::string(names[i])];
        for (const std::string_view line : std::span(lines).subspan(1)) cells.emplace_back(split(line, ',').at(i));
    }
    return columns;
}

class Measuring : public testing::Test {
protected:
    void SetUp() override { write_volume(scan_, grains()); }

    TemporaryFolder folder_;
    std::string scan_ = folder_ / "scan.nrrd";
    std::string table_ = folder_ / "table.csv";
};

TEST_F(Measuring, FromAScanToATableInMicrometres) {
    const Finished done = run_cli({"measure", scan_, "-o", table_, "--unit", "um", "--report", folder_ / "report.json",
                                   "spacing:size=12um", "median", "vote", "fill-holes", "split", "keep:border=false"});
    ASSERT_EQ(done.status, 0) << done.error;
    EXPECT_THAT(done.out, HasSubstr("Particles: 3\n"));
    const auto table = read_table(table_);
    EXPECT_NEAR(std::stod(table.at("equivalent_diameter_um").at(0)), 2 * 12 * 12, 6);
    EXPECT_NEAR(std::stod(table.at("centroid_x_um").at(0)), 18 * 12, 6);
    EXPECT_EQ(std::stod(table.at("volume_um3").at(0)), std::stod(table.at("voxels").at(0)) * 1728);
    EXPECT_NEAR(std::stod(table.at("mean").at(0)), 120, 3);
    const auto report = nlohmann::json::parse(read_text(folder_ / "report.json"));
    EXPECT_NEAR(report["steps"][2]["low"].get<double>(), 40, 3);
    EXPECT_EQ(report["summary"]["count"], 3);
}

TEST_F(Measuring, MorphometryWritesItsTableAndDetailsInAnyUnit) {
    const Finished done =
        run_cli({"morphometry", scan_, "-o", table_, "--unit", "um", "--measures", "topology,anisotropy", "--profile",
                 folder_ / "profile.csv", "--branches", folder_ / "branches.csv", "--distribution",
                 folder_ / "sizes.csv", "spacing:size=2um", "median", "otsu"});
    ASSERT_EQ(done.status, 0) << done.error;
    const auto table = read_table(table_);
    const auto number = [&](const char* column) { return std::stod(table.at(column).at(1)); };
    EXPECT_THAT(table.at("label"), testing::ElementsAre("0", "1"));
    EXPECT_NEAR(number("specific_surface_per_um") * number("volume_um3") / number("volume_fraction") /
                    number("surface_area_um2"),
                1, 1e-8);
    EXPECT_NEAR(number("thickness_d90_um"), 2 * 24, 3);
    EXPECT_TRUE(table.contains("connectivity_density_per_um3"));
    EXPECT_FALSE(table.contains("tortuosity_x"));
    const auto profile = read_table(folder_ / "profile.csv");
    ASSERT_EQ(std::ssize(profile.at("fraction_1")), grains().size()[2]);
    EXPECT_EQ(profile.at("position_um").at(3), "6");
    EXPECT_EQ(std::ranges::count(read_table(folder_ / "branches.csv").at("label"), "1"), number("branches"));
    EXPECT_EQ(read_table(folder_ / "sizes.csv").at("thickness_um").at(0), "4");
}

TEST_F(Measuring, MorphometryRefusesBadRequests) {
    const Finished unknown = run_cli({"morphometry", scan_, "-o", table_, "otsu", "--measures", "size"});
    EXPECT_EQ(unknown.status, 2);
    EXPECT_THAT(unknown.error, HasSubstr("tortuosity"));
    EXPECT_THAT(run_cli({"morphometry", scan_, "-o", table_}).error, HasSubstr("grey scan"));
    for (const std::string& profile : {table_, scan_})
        EXPECT_EQ(run_cli({"morphometry", scan_, "-o", table_, "otsu", "--profile", profile}).status, 2);
    EXPECT_THAT(folder_.names(), testing::ElementsAre("scan.nrrd"));
}

TEST_F(Measuring, ABatchGivesOneTableOfPhasesAndResumesOnlyWithTheSameMeasures) {
    write_volume(folder_ / "b.nrrd", grains());
    const auto batch = [&](const std::string& measures, const char* last) {
        return run_cli(
            {"batch", scan_, folder_ / "b.nrrd", "--step", "otsu", "--table", table_, "--morphometry", measures, last});
    };
    ASSERT_EQ(batch("", "--quiet").status, 0);
    EXPECT_THAT(read_table(table_).at("label"), testing::ElementsAre("0", "1", "0", "1"));
    EXPECT_THAT(batch("topology", "--resume").error, HasSubstr("Cannot resume"));
    ASSERT_EQ(batch("topology", "--quiet").status, 0);
    EXPECT_EQ(read_table(table_).at("euler").size(), 4);
}

TEST_F(Measuring, EmptyAndFullMasksAndBadInput) {
    ASSERT_EQ(run_cli({"measure", scan_, "-o", table_, "threshold:low=999"}).status, 0);
    EXPECT_TRUE(read_table(table_).at("volume_voxel3").empty());
    ASSERT_EQ(run_cli({"measure", scan_, "-o", table_, "threshold:low=0"}).status, 0);
    EXPECT_THAT(read_table(table_).at("voxels"), testing::ElementsAre(std::to_string(voxel_count(grains().size()))));

    write_volume(folder_ / "float.nrrd", noise(VoxelType::float32, {5, 4, 3}));
    const auto failure = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"measure", "-o", table_});
        const Finished done = run_cli(arguments);
        return done.status == 1 ? done.error : "";
    };
    EXPECT_THAT(failure({folder_ / "float.nrrd"}), HasSubstr("float.nrrd': This is a grey scan"));
    EXPECT_THAT(failure({scan_, "otsu", "--intensity", folder_ / "float.nrrd"}),
                HasSubstr("float.nrrd' has 5 × 4 × 3 voxels"));
    EXPECT_THAT(failure({scan_, "otsu", "--unit", "um"}), HasSubstr("no spacing"));
    EXPECT_EQ(read_table(table_).at("label").size(), 1);
}

TEST_F(Measuring, AStepThatGivesATableWorksInRunAndInARecipe) {
    ASSERT_EQ(run_cli({"measure", scan_, "-o", table_, "median", "otsu"}).status, 0);
    const std::string expected = read_text(table_);
    const std::string recipe = folder_ / "recipe.json";
    ASSERT_EQ(run_cli({"recipe", "otsu", "measure", "-o", recipe}).status, 0);
    EXPECT_EQ(run_cli({"recipe", "crop:x=1..", recipe}).out, "crop:x=1.. otsu measure\n");
    for (const char* command : {"run", "measure"}) {
        ASSERT_EQ(run_cli({command, scan_, "-o", folder_ / "again.csv", "median", "--recipe", recipe}).status, 0);
        EXPECT_EQ(read_text(folder_ / "again.csv"), expected) << command;
    }
    ASSERT_EQ(run_cli({"batch", scan_, "--step", "median", "--recipe", recipe, "--table", table_}).status, 0);
    EXPECT_EQ(read_table(table_).at("volume_voxel3"), read_table(folder_ / "again.csv").at("volume_voxel3"));
    EXPECT_EQ(run_cli({"run", scan_, "-o", folder_ / "labels.nrrd", "--recipe", recipe}).status, 2);
    EXPECT_EQ(run_cli({"batch", scan_, "--step", "otsu", "--step", "mesh", "-o", folder_ / "results"}).status, 2);
    EXPECT_THAT(
        run_cli({"run", scan_, "-o", table_, "otsu:as=a", "dilate", "measure", "measure:from=a,columns=intensity"})
            .error,
        HasSubstr("different volumes"));
    EXPECT_THAT(run_cli({"recipe", "particles"}).out, testing::StartsWith("median flatten vote:zone=0.2 "));
}

TEST_F(Measuring, PartsOfAFileAreNamedAndFurtherVolumesAddColumns) {
    const std::string file = folder_ / "two.nrrd";
    // Two channels of four voxels.
    write_text(
        file,
        "NRRD0004\ntype: uint8\ndimension: 4\nsizes: 2 4 1 1\nkinds: list domain domain domain\nencoding: ascii\n\n"
        "9 10 9 20 0 30 9 40\n");
    const Finished done = run_cli({"measure", file + "@channel=0", "-o", table_, "--also",
                                   "red=" + file + "@channel=1@time=0", "threshold:low=1"});
    ASSERT_EQ(done.status, 0) << done.error;
    EXPECT_THAT(read_table(table_).at("mean"), testing::ElementsAre("9", "9"));
    EXPECT_THAT(read_table(table_).at("red_mean"), testing::ElementsAre("15", "40"));

    ASSERT_EQ(run_cli({"run", file, "-o", folder_ / "out.nrrd", "--also", "red=" + file + "@channel=1", "crop:x=1..",
                       "threshold:from=red,low=25"})
                  .status,
              0);
    EXPECT_THAT(read_volume(folder_ / "out.nrrd").bytes(),
                testing::ElementsAre(std::byte{0}, std::byte{1}, std::byte{1}));

    EXPECT_EQ(run_cli({"run", file + "@channel=1", "-o", file}).status, 2);
    EXPECT_THAT(run_cli({"info", file + "@channel=2"}).error, HasSubstr("no channel 2"));
    EXPECT_EQ(run_cli({"info", file + "@channel=red"}).status, 2);
    EXPECT_EQ(run_cli({"run", file, "-o", folder_ / "out.nrrd", "--also", "input=" + file}).status, 2);
    EXPECT_EQ(stem_of_volume(file + "@channel=1"), "two_channel1");
}

TEST_F(Measuring, ABatchGoesOnPastAScanThatFails) {
    const TemporaryFolder other;
    write_volume(other / "scan.nrrd", grains());
    write_volume(other / "flat.nrrd", Volume({.grid = {.size = {9, 9, 9}}}));
    const std::string before = read_text(scan_);
    const Finished done =
        run_cli({"batch", scan_, other / "flat.nrrd", other / "missing.nrrd", other / "scan.nrrd", "--recipe",
                 "particles", "--table", table_, "--summary", folder_ / "summary.csv", "-o", folder_.path()});
    EXPECT_EQ(done.status, 1);
    EXPECT_THAT(done.error, testing::AllOf(HasSubstr("flat.nrrd': In step vote"), HasSubstr("missing.nrrd"),
                                           HasSubstr("2 of 4 scans failed")));
    const auto scans = read_table(table_).at("scan");
    ASSERT_EQ(scans.size(), 6);
    EXPECT_EQ(scans.back(), '"' + other / "scan.nrrd" + '"');
    EXPECT_THAT(read_table(folder_ / "summary.csv").at("count"), testing::ElementsAre("3", "3"));
    EXPECT_EQ(read_text(scan_), before);
    EXPECT_TRUE(same_voxels(read_volume(folder_ / "scan_2.nrrd"), read_volume(folder_ / "scan_3.nrrd")));
}

}  // namespace

}  // namespace voxwright::test
