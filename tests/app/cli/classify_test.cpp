#include <cmath>

#include <gmock/gmock.h>

#include "core/io/files.hpp"
#include "core/io/formats.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

namespace {

using testing::HasSubstr;

class Classifying : public testing::Test {
protected:
    void SetUp() override {
        const Volume scan = phantom();
        write_volume(scan_, scan);
        write_volume(strokes_, make_volume({.kind = Kind::labels, .grid = scan.header().grid, .names = names_},
                                           [&](const Index3& at) {
                                               if (at[1] % 8 != 0 || at[2] % 10 != 0) return 0;
                                               return scan.at(at) > 500 ? 2 : 5;
                                           }));
    }

    TemporaryFolder folder_;
    std::string scan_ = folder_ / "scan.nrrd";
    std::string strokes_ = folder_ / "strokes.seg.nrrd";
    std::vector<LabelName> names_{{2, "Bône:=\\ \nspace: RAS", {1, 0.5, 0.25}}, {5, "background", {0, 0, 1}}};
};

TEST_F(Classifying, NamesProbabilitiesTablesAndMeshesComeOut) {
    const std::string labels = folder_ / "labels.seg.nrrd";
    const Finished done = run_cli({"segment", scan_, "--labels", strokes_, "-o", labels, "--probabilities",
                                   folder_ / "shares.nrrd", "--folds", "3"});
    ASSERT_EQ(done.status, 0) << done.error;
    EXPECT_THAT(done.out, testing::ContainsRegex("Accuracy over 3 folds: (99|100)"));
    const Volume result = read_volume(labels);
    EXPECT_EQ(result.header().names, names_);
    EXPECT_EQ(result.header().grid, read_volume(scan_).header().grid);
    // The reader takes the first channel.
    const Volume bone = read_volume(folder_ / "shares.nrrd");
    for_each_voxel(bone.size(), [&](const Index3& at) { ASSERT_EQ(bone.at(at) >= 0.5, result.at(at) == 2); });

    EXPECT_THAT(run_cli({"measure", labels, "-o", folder_ / "table.csv"}).out, HasSubstr("Particles: 1\n"));
    ASSERT_EQ(run_cli({"mesh", labels, "-o", folder_ / "class_{label}.stl"}).status, 0);
    EXPECT_FALSE(std::filesystem::exists(folder_ / "class_5.stl"));
    const std::size_t triangles = (std::filesystem::file_size(folder_ / "class_2.stl") - 84) / 50;
    ASSERT_EQ(run_cli({"mesh", labels, "-o", folder_ / "all.ply"}).status, 0);
    EXPECT_THAT(read_start(folder_ / "all.ply", 400), HasSubstr(fmt::format("element face {}\n", triangles)));
    EXPECT_GT(triangles, 1000);
}

TEST_F(Classifying, AModelTellsOfOtherStepsBeforeIt) {
    const std::string step = "classify:model=" + folder_ / "model.json";
    ASSERT_EQ(run_cli({"train", scan_, "--labels", strokes_, "-o", folder_ / "model.json"}).status, 0);
    EXPECT_EQ(run_cli({"run", scan_, "-o", folder_ / "labels.nrrd", "crop:x=3..50", step}).error, "");
    EXPECT_THAT(run_cli({"run", scan_, "-o", folder_ / "labels.nrrd", "median", step}).error,
                HasSubstr("trained after no step, but here it follows 'median'"));
}

}  // namespace

}  // namespace voxwright::test
