#include <nlohmann/json.hpp>

#include "core/io/formats.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Cli : public testing::Test {
protected:
    void SetUp() override {
        write_volume(scan_, phantom());
        write_volume(strokes_, make_volume({.grid = phantom().header().grid}, [](const Index3& voxel) {
                         if (voxel[1] != 24 || voxel[2] != 20) return 0;
                         return voxel[0] < 4 || voxel[0] > 53 ? 1
                                : std::abs(voxel[0] - 34) < 6 ? 7
                                : std::abs(voxel[0] - 16) < 6 ? 3
                                                              : 0;
                     }));
    }

    static std::string succeed(const std::vector<std::string>& arguments) {
        const Finished finished = run_cli(arguments);
        EXPECT_EQ(finished.status, 0) << finished.error;
        return finished.out;
    }

    static void expect_refusal(const std::vector<std::string>& arguments, int status, const std::string& cause) {
        const Finished finished = run_cli(arguments);
        EXPECT_EQ(finished.status, status) << finished.error;
        EXPECT_THAT(finished.error, HasSubstr(cause));
        EXPECT_EQ(std::ranges::count(finished.error, '\n'), 1) << finished.error;
        EXPECT_EQ(finished.out, "");
    }

    json report() const { return json::parse(read_text(report_)); }

    TemporaryFolder folder_;
    std::string scan_ = folder_ / "scan.nrrd";
    std::string strokes_ = folder_ / "strokes.nrrd";
    std::string out_ = folder_ / "out.nrrd";
    std::string png_ = folder_ / "out.png";
    std::string report_ = folder_ / "report.json";
};

TEST_F(Cli, InfoGivesGeometryAndSumsWithoutADevice) {
    const Grid grid{{3, 2, 1}, {0.5, 2, 3}, {1, -2, 3}, {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}, true, true};
    write_volume(scan_, make_volume({.type = VoxelType::float32, .grid = grid}, [](const Index3& voxel) {
                     return voxel[1] == 1 ? std::nan("") : 1.5 * static_cast<double>(voxel[0]) - 1;
                 }));
    const Finished finished = run_cli({"info", scan_, "--json"}, {"OCL_ICD_VENDORS=" + folder_ / "none"});
    EXPECT_EQ(json::parse(finished.out), json::parse(R"({
        "size": [3, 2, 1], "type": "float32", "kind": "intensity", "spacing": [0.5, 2, 3], "unit": "mm",
        "oriented": true, "origin_lps": [1, -2, 3], "direction_lps": [0, 0, 1, 1, 0, 0, 0, 1, 0],
        "min": -1, "max": 2, "sum": 1.5, "warnings": []})"));
    EXPECT_THAT(succeed({"info", scan_, "--kind", "labels"}), HasSubstr("float32, labels"));
}

TEST_F(Cli, RunAppliesStepsInOrderAndReportsThem) {
    const std::vector<std::string> steps{"gaussian:sigma=1mm", "threshold:low=300", "open", "label"};
    succeed({"run", scan_, steps[0], "-o", out_, steps[1], steps[2], "--repeat", "3", steps[3], "--report", report_});
    const Volume result = read_volume(out_);
    EXPECT_TRUE(same_voxels(result, run_steps(device(), phantom(), steps)));
    EXPECT_EQ(result.header().grid, phantom().header().grid);
    EXPECT_EQ(result.header().kind, Kind::labels);
    EXPECT_EQ(report()["device"], device().info().name);
    EXPECT_GE(report()["peak_device_bytes"], result.header().bytes());
    EXPECT_EQ(report()["steps"][1]["step"], "threshold");
    EXPECT_GT(report()["steps"][1]["ms"], 0);
    EXPECT_EQ(report()["steps"][3]["components"], 1);
}

TEST_F(Cli, SegmentEqualsTrainAndThenClassify) {
    succeed({"segment", scan_, "--labels", strokes_, "-o", out_, "--features", "paper"});
    const Volume labels = read_volume(out_);
    EXPECT_THAT((std::array{labels.at({2, 3, 4}), labels.at({18, 20, 17}), labels.at({34, 22, 22})}),
                ElementsAre(0, 3, 7));

    const std::string model = folder_ / "model.json";
    succeed({"train", scan_, "--labels", strokes_, "-o", model, "--features", "paper"});
    succeed({"run", scan_, "-o", out_, "classify:model=" + model});
    EXPECT_TRUE(same_voxels(read_volume(out_), labels));

    succeed({"train", scan_, "--labels", strokes_, scan_, "--labels", strokes_, "-o", model, "--rounds", "2",
             "--report", report_});
    EXPECT_EQ(report()["steps"][0]["samples"], 2 * 29);
    EXPECT_EQ(json::parse(read_text(model))["classes"][1]["trees"].size(), 2);
}

TEST_F(Cli, RenderDrawsAtTheSizeAskedWithNoDisplay) {
    succeed({"render", scan_, "-o", png_, "--size", "121x77", "--report", report_});
    Picture picture = read_png(png_);
    ASSERT_EQ(std::pair(picture.width, picture.height), std::pair(121, 77));
    EXPECT_LT(picture.at(45, 38)[0], 20);
    EXPECT_GT(picture.at(66, 38)[0], 120);
    EXPECT_GT(report()["frame_ms"], 0);

    succeed({"render", scan_, "-o", png_, "--size", "121x77", "--preset", "ct-skin", "--view", "posterior"});
    EXPECT_GT(read_png(png_).at(45, 38)[0], 120);

    succeed({"render", scan_, "-o", png_, "--size", "57x49", "--slice", "z=20", "threshold:low=300"});
    picture = read_png(png_);
    EXPECT_GT(picture.at(34, 24)[2], picture.at(34, 24)[0] + 40);
    EXPECT_EQ(picture.at(15, 24)[2], picture.at(15, 24)[0]);
}

TEST_F(Cli, ATurntableIsNumberedPicturesOrAMovieOfExactlyThatSize) {
    const std::vector<std::string> turn{"render",  scan_,         "--size", "121x77", "--mode",
                                        "raycast", "--turntable", "4",      "-o"};
    const auto with = [&](const std::vector<std::string>& rest) {
        std::vector<std::string> words = turn;
        words.insert(words.end(), rest.begin(), rest.end());
        return words;
    };
    succeed(with({folder_ / "turn.png", "--transparent"}));
    EXPECT_EQ(read_png(folder_ / "turn_0000.png").at(70, 38)[3], 255);
    EXPECT_EQ(read_png(folder_ / "turn_0002.png").at(70, 38)[3], 0);

    const std::string movie = folder_ / "-a: b.mp4";
    expect_refusal(with({movie, "--transparent"}), 2, "cannot be transparent");
    const Finished missing = run_cli(with({movie}), {"PATH=/nowhere"});
    EXPECT_EQ(missing.status, 1);
    EXPECT_THAT(missing.error, HasSubstr("ffmpeg was not found"));
    EXPECT_EQ(folder_.names().size(), 6);

    if (run_program({"ffmpeg", "-version"}).status != 0) GTEST_SKIP() << "ffmpeg is not installed";
    succeed(with({movie}));
    const std::string frames =
        run_program({"ffmpeg", "-i", "file:" + movie, "-f", "rawvideo", "-pix_fmt", "gray", "-"}).out;
    ASSERT_EQ(frames.size(), 4 * 121 * 77);
    EXPECT_GT(static_cast<unsigned char>(frames[38 * 121 + 66]), 120);
}

TEST_F(Cli, RenderTakesASceneAndFollowsItsKeyframes) {
    const Path examples = source_folder() / "tests/examples";
    if (!std::filesystem::exists(examples)) GTEST_SKIP() << "the source tree is not here";
    succeed({"render", examples / "scene-1.vxscene", "-o", png_, "--size", "60x60"});
    EXPECT_THAT(read_png(png_).at(40, 30), ElementsAre(255, testing::AnyOf(127, 128), 64, 255));
    succeed({"render", examples / "scene-1.vxscene", "-o", png_, "--size", "60x60", "--keyframes", "--fps", "1"});
    EXPECT_EQ(read_png(beside(png_, "_0000.png")).pixels, read_png(png_).pixels);
    EXPECT_EQ(read_png(beside(png_, "_0002.png")).at(40, 30)[0], 0);

    std::filesystem::copy_file(examples / "scene-1.vxscene", folder_ / "moved");
    expect_refusal({"render", folder_ / "moved", "-o", png_}, 1, "The scene needs a volume of");
    expect_refusal({"render", folder_ / "moved", "-o", png_}, 1, "Name the right one with --volume");
    succeed({"render", folder_ / "moved", "-o", png_, "--size", "60x60", "--volume", examples / "scan.nrrd"});
}

TEST_F(Cli, AnOutputReplacesItsInputOnlyWhenAsked) {
    std::filesystem::create_symlink(scan_, folder_ / "link.nrrd");
    expect_refusal({"run", scan_, "-o", folder_ / "link.nrrd", "invert"}, 2, "--overwrite");
    EXPECT_TRUE(same_voxels(read_volume(scan_), phantom()));
    succeed({"run", scan_, "-o", scan_, "invert", "--overwrite"});
    EXPECT_FALSE(same_voxels(read_volume(scan_), phantom()));
}

TEST_F(Cli, StepsAndDevicesDescribeThemselves) {
    EXPECT_EQ(json::parse(succeed({"steps", "gaussian", "--json"}))["parameters"][0]["default"], "1");
    EXPECT_EQ(json::parse(succeed({"steps", "--json"}))[0]["name"], "dilate");
    EXPECT_THAT(succeed({"steps", "label"}), HasSubstr("connectivity=26"));
    const json devices = json::parse(succeed({"devices", "--json"}));
    EXPECT_EQ(devices["devices"][device().info().index]["chosen"], true);
    EXPECT_EQ(devices["opengl"]["route"], "host copy");
}

TEST_F(Cli, TheReferenceOfStepsIsUpToDate) {
    const Path page = source_folder() / "docs" / "steps.md";
    if (!std::filesystem::exists(source_folder())) GTEST_SKIP() << "the sources are not on this machine";
    EXPECT_EQ(read_text(page), succeed({"steps", "--markdown"}))
        << "Run: voxwright-cli steps --markdown > docs/steps.md";
}

TEST_F(Cli, WrongUsageExitsWithTwo) {
    expect_refusal({"run", scan_, "-o", out_, "blur"}, 2, "blur");
    expect_refusal({"run", scan_, "-o", out_, "dilate:radius=-2"}, 2, "radius");
    expect_refusal({"run", scan_, "-o", out_, "classify"}, 2, "it needs a trained model; choose a file for model=");
    expect_refusal({"run", scan_, "-o", folder_ / "out.xyz"}, 2, ".nrrd");
    expect_refusal({"run", scan_}, 2, "--output");
    expect_refusal({"run", scan_, "-o", out_, "--memory", "much"}, 2, "much");
    expect_refusal({"run", scan_, "-o", out_, "--repeat", "0"}, 2, "--repeat");
    expect_refusal({"render", scan_, "-o", png_, "--size", "0x9"}, 2, "--size");
    expect_refusal({"render", scan_, "-o", png_, "--size", "16385x9"}, 2, "from 1 to 16384");
    expect_refusal({"render", scan_, "-o", png_, "--clip", "1,2,3"}, 2, "--clip takes 6 numbers");
    expect_refusal({"render", scan_, "-o", png_, "--occlusion", "--mode", "slicing"}, 2, "--mode raycast");
    expect_refusal({"render", scan_, "-o", png_, "--occlusion", "--shadows"}, 2, "without shadows");
    expect_refusal({"render", scan_, "-o", folder_ / "still.mp4"}, 2, "turntable, keyframes or time points");
    expect_refusal({"render", scan_, "-o", png_, "--slice", "z=41"}, 2, "--slice");
    expect_refusal({"train", scan_, scan_, "--labels", strokes_, "-o", out_}, 2, "its own --labels");
    expect_refusal({"filter"}, 2, "filter");
    EXPECT_THAT(folder_.names(), UnorderedElementsAre("scan.nrrd", "strokes.nrrd"));
}

TEST_F(Cli, AFailureExitsWithOneAndLeavesTheOldOutput) {
    write_text(out_, "earlier");
    const std::string other = folder_ / "other.nrrd";
    expect_refusal({"run", other, "-o", out_}, 1, other);
    expect_refusal({"run", scan_, "-o", folder_ / "no/folder.nrrd"}, 1, "no/folder.nrrd");
    expect_refusal({"run", scan_, "-o", out_, "--memory", "300K", "gaussian"}, 1, "only 300.0 KiB");
    expect_refusal({"run", scan_, "-o", out_, "classify:model=" + scan_}, 1, "not valid JSON");
    expect_refusal({"segment", scan_, "--labels", scan_, "-o", out_}, 1, "from 1 to 255");
    write_volume(other, noise(VoxelType::uint8, {3, 3, 3}));
    expect_refusal({"segment", scan_, "--labels", other, "-o", out_}, 1, "3 × 3 × 3");
    Header shifted = read_volume(strokes_).header();
    shifted.grid.origin[0] = 5;
    write_volume(other, Volume(shifted));
    expect_refusal({"segment", scan_, "--labels", other, "-o", out_}, 1, "another grid");
    EXPECT_EQ(read_text(out_), "earlier");
    EXPECT_EQ(folder_.names().size(), 4);
}

TEST_F(Cli, WithoutOpenClItSaysWhatToInstall) {
    const Finished finished = run_cli({"run", scan_, "-o", out_}, {"OCL_ICD_VENDORS=" + folder_ / "none"});
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.error, HasSubstr("pocl-opencl-icd"));
}

TEST_F(Cli, WarningsGoToStandardErrorUnlessQuiet) {
    EXPECT_THAT(run_cli({"run", scan_, "-o", out_, "erode:radius=0.5"}).error, HasSubstr("one voxel"));
    EXPECT_EQ(run_cli({"run", scan_, "-o", out_, "erode:radius=0.5", "--quiet"}).error, "");
}

}  // namespace
}  // namespace voxwright::test
