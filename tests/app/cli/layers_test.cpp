#include <nlohmann/json.hpp>

#include "core/io/formats.hpp"
#include "tests/support/process.hpp"
#include "tests/support/slicer_files.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class LayeredInput : public testing::Test {
protected:
    void SetUp() override {
        write_slicer_file(layered_, grid_, segments_);
        write_volume(scan_, make_volume({.type = VoxelType::int16, .grid = grid_},
                                        [](const Index3& at) { return (at[0] < 10 ? -500 : 500) + at[1] + at[2]; }));
    }

    static Finished succeed(const std::vector<std::string>& arguments) {
        Finished done = run_cli(arguments);
        EXPECT_EQ(done.status, 0) << done.error;
        return done;
    }

    static std::string refusal(const std::vector<std::string>& arguments) {
        const Finished done = run_cli(arguments);
        EXPECT_EQ(done.status, 1);
        return done.error;
    }

    [[nodiscard]] std::vector<double> column(const std::string& name) const {
        const std::string text = read_text(table_);
        const auto lines = split(std::string_view(text).substr(0, text.size() - 1), '\n');
        const auto names = split(lines.front(), ',');
        std::vector<double> cells;
        for (const std::string_view line : std::span(lines).subspan(1))
            cells.push_back(
                std::stod(std::string(split(line, ',').at(std::ranges::find(names, name) - names.begin()))));
        return cells;
    }

    TemporaryFolder folder_;
    Grid grid_{
        .size = {20, 12, 10}, .spacing = {0.5, 0.5, 2}, .origin = {-10, 3, 7}, .oriented = true, .physical = true};
    std::vector<BoxSegment> segments_ = liver_kidney_and_tumour();
    std::string layered_ = folder_ / "organs.seg.nrrd";
    std::string scan_ = folder_ / "scan.nrrd";
    std::string out_ = folder_ / "out.seg.nrrd";
    std::string table_ = folder_ / "table.csv";
};

TEST_F(LayeredInput, GoesInAndOutWhole) {
    succeed({"run", layered_, "-o", out_});
    expect_segments(out_, segments_);
    succeed({"run", scan_, "-o", out_, "labels:file=" + layered_});
    expect_segments(out_, segments_);
    succeed({"run", scan_, "-o", out_, "--also", "organs=" + layered_, "crop:from=organs"});
    expect_segments(out_, segments_);

    succeed({"run", layered_, "--channel", "1", "-o", out_});
    expect_segments(out_, {{0, 1, "Tumour", segments_[2].box}});
    // The input gives only the grid here, so its layers do not multiply the result.
    succeed({"run", layered_, "-o", out_, "labels:file=" + layered_ + "@layer=1"});
    expect_segments(out_, {{0, 1, "Tumour", segments_[2].box}});
}

TEST_F(LayeredInput, StepsWorkOnEveryLayer) {
    succeed({"run", layered_, "-o", out_, "erode:shape=box,radius=1"});
    for (BoxSegment& segment : segments_) {
        for (int axis = 0; axis < 3; ++axis) {
            segment.box.origin[axis] += 1;
            segment.box.size[axis] -= 2;
        }
    }
    expect_segments(out_, segments_);
}

TEST_F(LayeredInput, ALabelStandsForOneSegment) {
    for (const std::size_t index : {0, 2}) {
        succeed({"run", layered_, "-o", folder_ / "mask.nii", fmt::format("select:labels={}", index + 1)});
        EXPECT_TRUE(close_to(
            read_volume(folder_ / "mask.nii"), [&](const Index3& at) { return segments_[index].holds(at); }, 0));
    }
    const auto facts = nlohmann::json::parse(succeed({"info", layered_, "--json"}).out);
    EXPECT_EQ(facts["layers"], 2);
    EXPECT_THAT((std::array<double, 3>{facts["min"], facts["max"], facts["sum"]}), ElementsAre(0, 2, 512 + 2 * 64));
    EXPECT_EQ(facts["segments"][2], nlohmann::json::parse(R"({"label": 3, "name": "Tumour", "id": "2.25.Tumour",
                                                              "layer": 1, "label_in_layer": 1, "voxels": 27})"));
}

TEST_F(LayeredInput, TablesAndMeshesCoverEverySegment) {
    for (const char* step : {"crop", "label"}) {
        const Finished done = succeed({"measure", layered_, "-o", table_, "--intensity", scan_, step});
        EXPECT_THAT(column("label"), ElementsAre(1, 2, 3));
        EXPECT_THAT(column("voxels"), ElementsAre(512, 64, 27));
        EXPECT_THAT(column("mean"), ElementsAre(-491, 505, -492));
        // The tumour's voxels are the liver's too.
        EXPECT_THAT(done.out, HasSubstr("Volume fraction: 0.24 "));
    }
    succeed({"mesh", layered_, "-o", folder_ / "{label}_{name}.stl"});
    EXPECT_THAT(folder_.names(), testing::IsSupersetOf({"1_Liver.stl", "2_Kidney.stl", "3_Tumour.stl"}));
    succeed({"mesh", layered_ + "@layer=0", "-o", folder_ / "alone{label}.stl"});
    EXPECT_TRUE(read_text(folder_ / "1_Liver.stl") == read_text(folder_ / "alone1.stl"));
}

TEST_F(LayeredInput, AFormatWithoutLayersTakesThemOnlyIfNothingIsLost) {
    for (const char* name : {"flat.nii.gz", "flat.nrrd", "flat.tif", "flat.zarr"}) {
        const std::string error = refusal({"run", layered_, "-o", folder_ / name});
        EXPECT_THAT(error, HasSubstr("'Liver' and 'Tumour' overlap"));
        EXPECT_THAT(error, HasSubstr("Write a .seg.nrrd file, or pick one layer"));
    }
    EXPECT_THAT(refusal({"run", layered_, "-o", out_, "distance"}), HasSubstr("pick one layer"));
    EXPECT_EQ(folder_.names().size(), 2);

    segments_ = liver_kidney_and_tumour(false);
    write_slicer_file(layered_, grid_, segments_);
    succeed({"run", layered_, "-o", folder_ / "flat.nii.gz"});
    const auto label_at = [&](const Index3& at) {
        return (std::ranges::find_if(segments_, [&](const BoxSegment& own) { return own.holds(at); }) -
                segments_.begin() + 1) %
               4;
    };
    EXPECT_TRUE(close_to(read_volume(folder_ / "flat.nii.gz"), label_at, 0));
}

TEST_F(LayeredInput, AsASecondVolumeItCoversAllLayers) {
    EXPECT_THAT(refusal({"run", scan_, "-o", folder_ / "cut.nrrd", "select:from=" + layered_ + ",labels=1,as=liver",
                         "mask:from=input,with=liver"}),
                HasSubstr("pick one layer"));
    write_slicer_file(layered_, grid_, liver_kidney_and_tumour(false));
    succeed({"measure", scan_, "-o", table_, "threshold:low=-1000", "mask:with=" + layered_});
    EXPECT_THAT(column("voxels"), ElementsAre(512, 64, 27));
}

TEST_F(LayeredInput, ABatchKeepsTheLayersAndSparesItsInputs) {
    const std::string flat = folder_ / "flat.seg.nrrd";
    write_slicer_file(flat, grid_, {segments_[1]});
    const std::vector<std::string> batch{"batch",   flat,   layered_,  "-o", folder_ / "results",
                                         "--table", table_, "--resume"};
    succeed(batch);
    EXPECT_THAT(column("voxels"), ElementsAre(64, 512, 64, 27));
    expect_segments(folder_ / "results/organs.seg.nrrd", segments_);
    EXPECT_THAT(succeed(batch).error, HasSubstr("2 of 2 scans are finished"));

    EXPECT_THAT(refusal({"batch", layered_, "-o", folder_.path(), "--step", "dilate"}), HasSubstr("another folder"));
    expect_segments(layered_, segments_);
}

TEST_F(LayeredInput, SlabsAndRanksGiveTheSame) {
    grid_.size = {96, 64, 700};
    segments_[0].box.size[2] = 690;
    segments_[2].box.size[2] = 600;
    write_slicer_file(layered_, grid_, segments_);
    succeed({"run", layered_, "-o", out_, "--memory", "3M", "--report", folder_ / "report.json", "fill-holes"});
    expect_segments(out_, segments_);
    const auto report = nlohmann::json::parse(read_text(folder_ / "report.json"));
    EXPECT_EQ(report["in_slabs"], true);
    EXPECT_LE(report["peak_device_bytes"], 3 << 20);

    std::filesystem::remove(out_);
    ASSERT_EQ(run_cli_on_ranks(2, {"run", layered_, "-o", out_}).status, 0);
    expect_segments(out_, segments_);
    ASSERT_EQ(run_cli_on_ranks(2, {"measure", layered_, "-o", table_}).status, 0);
    EXPECT_THAT(column("voxels"), ElementsAre(64 * 690, 64, 9 * 600));
}

TEST_F(LayeredInput, APictureShowsEverySegmentOrSaysWhichNot) {
    const auto picture = [&](const std::string& name) {
        const Finished done =
            succeed({"render", scan_, "--labels", name, "-o", folder_ / "a.png", "--slice", "z=4", "--size", "64x64"});
        return std::pair(read_text(folder_ / "a.png"), done.error);
    };
    const std::string with_tumour = picture(layered_).first;
    EXPECT_FALSE(with_tumour == picture(layered_ + "@layer=0").first);
    segments_.push_back({2, 1, "Twin", segments_[2].box});
    write_slicer_file(layered_, grid_, segments_);
    EXPECT_THAT(picture(layered_).second, HasSubstr("cover all of it: 'Tumour'"));
}

TEST_F(LayeredInput, CroppedAndLayeredStrokesArePlacedInPatientSpace) {
    // Voxels 6 to 13 along x, the other way round.
    Grid cropped = grid_;
    cropped.size = {8, 3, 2};
    cropped.origin = grid_.position_of({13, 4, 5});
    cropped.axes[0] *= -1;
    const std::string strokes = folder_ / "strokes.seg.nrrd";
    const BoxSegment bone{1, 1, "Bone", {{0, 0, 0}, {3, 3, 2}}};
    write_slicer_file(strokes, cropped, {{0, 1, "Background", {{5, 0, 0}, {3, 3, 2}}}, bone});
    const std::string whole = folder_ / "whole.seg.nrrd";
    write_slicer_file(whole, grid_,
                      {{0, 1, "Background", {{6, 4, 5}, {3, 3, 2}}}, {0, 2, "Bone", {{11, 4, 5}, {3, 3, 2}}}});

    succeed({"segment", scan_, "--labels", whole, "-o", out_});
    const Volume expected = read_volume(out_);
    EXPECT_EQ(expected.at({12, 5, 5}), 2);
    succeed({"segment", scan_, "--labels", strokes, "-o", out_});
    EXPECT_TRUE(same_voxels(read_volume(out_), expected));

    succeed({"train", scan_, "--labels", strokes, "-o", folder_ / "model.json"});
    succeed({"run", scan_, "-o", out_, "classify:model=" + folder_ / "model.json"});
    LabelName name = bone.label_name();
    name.label = 2;
    EXPECT_THAT(read_volume(out_).header().names, ElementsAre(name));

    cropped.origin = grid_.position_of({21, 4, 5});
    write_slicer_file(strokes, cropped, {bone});
    EXPECT_THAT(refusal({"segment", scan_, "--labels", strokes, "-o", out_}),
                HasSubstr("12 of their 18 painted voxels"));
    cropped.origin = grid_.position_of({13.5, 4, 5});
    write_slicer_file(strokes, cropped, {bone});
    EXPECT_THAT(refusal({"segment", scan_, "--labels", strokes, "-o", out_}), HasSubstr("but the scan is"));
}

TEST(RenderCommand, DrawsEveryLabelThoughNoVoxelIsZero) {
    const TemporaryFolder folder;
    write_volume(folder / "phases.nrrd", make_volume({.kind = Kind::labels, .grid = {.size = {8, 8, 8}}},
                                                     [](const Index3& at) { return at[0] < 4 ? 1 : 2; }));
    const auto drawn = [&](std::vector<std::string> command) {
        command.insert(command.begin(), {"render", folder / "phases.nrrd", "-o", folder / "a.png", "--size", "32x32"});
        EXPECT_EQ(run_cli(command).error, "");
        return read_text(folder / "a.png");
    };
    EXPECT_TRUE(drawn({}) == drawn({"--hide", "3"}));
    EXPECT_FALSE(drawn({}) == drawn({"--hide", "1"}));
}

}  // namespace
}  // namespace voxwright::test
