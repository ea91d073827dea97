#include <gmock/gmock.h>

#include "core/error.hpp"
#include "render/interop/staging.hpp"
#include "render/presets.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Histogram histogram_of(const Volume& volume) {
    return Staging().intensity(device(), upload(device(), volume))->histogram;
}

TEST(Presets, HounsfieldUnitsGetBoneAndOthersFollowTheHistogram) {
    const Look abdomen = automatic_look(histogram_of(phantom()));
    EXPECT_EQ(abdomen.transfer, find_preset("ct-bone").look.transfer);
    EXPECT_EQ(abdomen.window, (ValueRange{-160, 240}));
    const Volume head = make_volume(VoxelType::int16, {40, 9, 9}, [](const Index3& at) {
        return (at[0] < 20 ? -1000 : at[0] < 32 ? 30 : 900) + at[1];
    });
    EXPECT_EQ(automatic_look(histogram_of(head)), find_preset("ct-bone").look);
    const Histogram two = histogram_of(make_volume(
        VoxelType::uint16, {40, 9, 9}, [](const Index3& at) { return at[0] < 20 ? 9000 + at[1] : 30000 + at[1]; }));
    for (const char* name : {"mr", "micro-ct"}) {
        const TransferFunction transfer = find_preset(name).look_for(two).transfer;
        EXPECT_LT(transfer.at(9000).opacity, 0.01) << name;
        EXPECT_GT(transfer.at(30000).opacity, 0.7) << name;
    }
    EXPECT_THROW(find_preset("bones"), UsageError);
}

TEST(Presets, TheThreeForeignFormatsGiveTheSameFunction) {
    const std::string slicer =
        "1\r\n1\r\n0.9\r\n0.1\r\n0.2\r\n10\r\n4 100 0 300 0.8\r\n4 0 1 255 1\r\n8 0 0 0 0 400 1 0.5 0\r\n";
    const std::string slicer_json = R"({"volumeProperties": [{"components": [{
        "rgbTransferFunction": {"points": [{"x": 0, "color": [0, 0, 0]}, {"x": 400, "color": [1, 0.5, 0]}]},
        "scalarOpacity": {"points": [{"x": 100, "y": 0}, {"x": 300, "y": 0.8}]}}]}]})";
    const std::string paraview =
        R"([{"Name": "Warm", "RGBPoints": [0, 0, 0, 0, 400, 1, 0.5, 0], "Points": [100, 0, 0.5, 0, 300, 0.8, 0.5, 0]}])";
    for (const std::string& text : {slicer, slicer_json, "\xEF\xBB\xBF" + paraview}) {
        const TransferFunction transfer = parse_preset(text, "p").look.transfer;
        EXPECT_THAT(transfer.points,
                    ElementsAre(TransferPoint{0, {0, 0, 0}, 0}, TransferPoint{100, {0.25, 0.125, 0}, 0},
                                TransferPoint{300, {0.75, 0.375, 0}, 0.8}, TransferPoint{400, {1, 0.5, 0}, 0.8}));
        EXPECT_TRUE(transfer.gradient_points.empty());
    }
    EXPECT_EQ(parse_preset(slicer, "p").look.transfer.layer, 1);
    const Preset stepped =
        parse_preset(R"({"RGBPoints": [-1, 0, 0, 1, 1, 1, 0, 0], "Points": [-1, 0, 0.25, 1, 1, 1, 0.5, 0]})", "p");
    EXPECT_EQ(stepped.scale, Preset::Scale::range);
    EXPECT_EQ(stepped.look.transfer.at(0.24).opacity, 0);
    EXPECT_EQ(stepped.look.transfer.at(0.26).opacity, 1);
}

TEST(Presets, WhatIsExportedComesBack) {
    const TemporaryFolder folder;
    Look look = find_preset("ct-lung").look;
    look.transfer.gradient_points = {{0, 0.25}, {50, 1}};
    write_preset(folder / "a.vp", look);
    EXPECT_EQ(find_preset(folder / "a.vp").look.transfer.gradient_points, look.transfer.gradient_points);
    EXPECT_EQ(find_preset(folder / "a.vp").look.transfer.points, look.transfer.points);
    look.transfer.regions = {{{1, 2}, {3, 4}, {0.1F, 0.2F, 0.3F}, 0.4}};
    look.iso = 7.5;
    write_preset(folder / "a.json", look);
    EXPECT_EQ(find_preset(folder / "a.json").look, look);
    EXPECT_THAT(error_of([&] { write_preset(folder / "a.vp", look); }), HasSubstr("no regions"));
}

TEST(Presets, ADamagedOneIsRefusedWithItsCause) {
    const std::map<std::string, std::string> causes{
        {R"({"format": "voxwright-preset", "version": 1, "window": [0, 1], "points": []})", "two points"},
        {"{\n  \"format\": oops}", "line 2, column 13"},
        {"1\n1\n0.9\n", "nine lines"},
        {"1\n1\n1\n1\n1\n1\n2 0 0 9 1\n0\n4 0 1 1 1", "does not match its count"},
        {R"([{"RGBPoints": [0, 0, 0, 0, 9, 1, 1]}])", "four numbers"},
        {R"([{"RGBPoints": [0, 0, 0, 0, 9, 1, 1, 200]}])", "from 0 to 1"},
        {R"({"volumeProperties": [{"components": [{}]}]})", "scalarOpacity"}};
    for (const auto& entry : causes)
        EXPECT_THAT(error_of([&] { parse_preset(entry.first, "p.json"); }),
                    testing::AllOf(HasSubstr(entry.second), HasSubstr("'p.json'")));
}

}  // namespace

}  // namespace voxwright::test
