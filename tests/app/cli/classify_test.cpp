#include <cmath>
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/io/files/files.hpp"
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
    std::vector<LabelName> names_{{2, "Bône:=\\ \nspace: RAS", {1, 0.5, 0.25}, false, "bone", "Note:a|"},
                                  {5, "background", {0, 0, 1}}};
};

TEST_F(Classifying, NamesProbabilitiesTablesAndMeshesComeOut) {
    const std::string labels = folder_ / "labels.seg.nrrd";
    const Finished done = run_cli({"segment", scan_, "--labels", strokes_, "-o", labels, "--probabilities",
                                   folder_ / "shares.nrrd", "--folds", "3"});
    ASSERT_EQ(done.status, 0) << done.error;
    EXPECT_THAT(done.out, testing::ContainsRegex("Accuracy over 3 folds: (99|100)"));
    const Volume result = read_volume(labels);
    EXPECT_THAT(result.header().names, testing::ElementsAre(names_.front()));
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

TEST_F(Classifying, TheBackgroundIsTheChosenClassOrTheNamedOneOrAmongUnnamedOnesTheLowest) {
    const Volume strokes = read_volume(strokes_);
    const auto classes = [&](const std::vector<LabelName>& names, const std::vector<std::string>& more) {
        const std::string file = folder_ / (names.empty() ? "own.nrrd" : "own.seg.nrrd");
        write_volume(file, make_volume({.kind = Kind::labels, .grid = strokes.header().grid, .names = names},
                                       [&](const Index3& at) { return strokes.at(at); }));
        std::vector<std::string> words{"segment", scan_, "--labels", file, "-o", folder_ / "l.nrrd", "--rounds", "2"};
        words.insert(words.end(), more.begin(), more.end());
        const Finished done = run_cli(words);
        if (done.status != 0) return done.error;
        const Volume labels = read_volume(folder_ / "l.nrrd");
        const std::set<std::byte> found(labels.bytes().begin(), labels.bytes().end());
        return fmt::format("{} {}{}", static_cast<int>(*found.begin()), static_cast<int>(*found.rbegin()), done.error);
    };
    EXPECT_EQ(classes(names_, {}), "0 2");
    EXPECT_EQ(classes({{2, "Bone"}, {5, "Rest"}}, {}), "2 5");
    EXPECT_EQ(classes({{2, "Bone"}, {5, "Rest", {}, true}}, {}), "0 2");
    EXPECT_THAT(classes({}, {}),
                testing::AllOf(testing::StartsWith("0 5"), HasSubstr("the lowest, 2, is the background")));
    EXPECT_EQ(classes({}, {"--background", "5"}), "0 2");
    EXPECT_EQ(classes(names_, {"--background", "none"}), "2 5");
    EXPECT_THAT(classes({}, {"--background", "3"}), HasSubstr("no such class"));
}

TEST_F(Classifying, SecondFilesPassOnTheWarningsOfTheirReaders) {
    const Index3 size = phantom().size();
    std::string text =
        fmt::format("NRRD0004\ntype: uint8\ndimension: 4\nsizes: {} 2\nencoding: raw\n\n", fmt::join(size, " "));
    text += std::string(voxel_count(size) / 2, '\1');
    text += std::string(2 * voxel_count(size) - voxel_count(size) / 2, '\2');
    const std::string two = folder_ / "two.nrrd";
    write_text(two, text);
    const std::string out = folder_ / "out.nrrd";
    for (const std::vector<std::string>& words :
         {std::vector<std::string>{"run", scan_, "-o", out, "mask:with=" + two},
          {"run", scan_, "-o", out, "labels:file=" + two},
          {"segment", scan_, "-o", out, "--labels", two, "--rounds", "1"},
          {"measure", scan_, "-o", folder_ / "t.csv", "otsu", "--intensity", two}}) {
        EXPECT_THAT(run_cli(words).error, testing::ContainsRegex("two.nrrd'.*time point")) << words.back();
    }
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
