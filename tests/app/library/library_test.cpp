#include <cmath>

#include <gmock/gmock.h>
#include <voxwright/voxwright.hpp>

#include "core/io/files/files.hpp"
#include "tests/support/environment.hpp"

namespace voxwright::api {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Two bright cubes, of 6 and of 4 voxels a side.
Volume cubes(std::int64_t depth = 20) {
    Volume volume(VoxelType::int16, {.size = {30, 24, depth}, .spacing = {0.5, 0.5, 2}, .is_physical = true});
    for (std::int64_t i = 0; i < 216; ++i) volume.set({3 + i % 6, 4 + i / 6 % 6, 5 + i / 36}, 800);
    for (std::int64_t i = 0; i < 64; ++i) volume.set({20 + i % 4, 14 + i / 4 % 4, 12 + i / 16}, 900);
    return volume;
}

std::vector<double> column_of(const Table& table, const char* name) {
    std::vector<double> cells(table.rows.size());
    const auto column = std::ranges::find(table.columns, name) - table.columns.begin();
    std::ranges::transform(table.rows, cells.begin(), [&](const auto& row) { return row.at(column); });
    return cells;
}

TEST(Library, FiltersAndMeasuresInMemoryAndFromFileToFile) {
    const test::TemporaryFolder folder;
    for (const std::int64_t memory : {0, 5 << 20}) {
        Engine engine("", memory);
        const Volume scan = cubes(3000);
        const Recipe recipe = Recipe::of({"threshold:low=500", "label"});
        const Volume labels = engine.run(scan, recipe);
        EXPECT_EQ(labels.kind(), Kind::labels);
        EXPECT_EQ(labels.type(), VoxelType::uint32);
        const Table table = engine.measure(labels, &scan);
        EXPECT_THAT(column_of(table, "volume"), testing::ElementsAre(108, 32));
        EXPECT_THAT(column_of(table, "mean"), testing::ElementsAre(800, 900));

        scan.write(folder / "scan.nii");
        EXPECT_THAT(engine.run(folder / "scan.nii", recipe, folder / "labels.zarr"), testing::IsEmpty());
        EXPECT_TRUE(std::ranges::equal(Volume::read(folder / "labels.zarr").bytes(), labels.bytes()));
    }
}

TEST(Library, GivesTheTableOfARecipe) {
    const test::TemporaryFolder folder;
    Engine engine;
    EXPECT_THAT(column_of(engine.measure(cubes(), Recipe::of({"threshold:low=500"})), "mean"),
                testing::ElementsAre(800, 900));
    const Recipe own = Recipe::of({"threshold:low=500", "measure:columns=intensity"});
    EXPECT_THAT(engine.measure(cubes(), own).columns,
                testing::ElementsAre("label", "scan_mean", "scan_sd", "scan_min", "scan_max"));
    cubes().write(folder / "scan.nrrd");
    engine.run(folder / "scan.nrrd", own, folder / "table.csv");
    EXPECT_THAT(read_text(folder / "table.csv"), HasSubstr("\n2,900,0,900,900\n"));
}

TEST(Library, TrainsAModelForOtherScans) {
    const test::TemporaryFolder folder;
    PaintedScan painted{cubes(), Volume(VoxelType::uint8, cubes().geometry())};
    for (std::int64_t x = 0; x < 30; ++x) {
        for (std::int64_t z = 2; z < 14; ++z) painted.strokes.set({x, 6, z}, painted.scan.at({x, 6, z}) > 0 ? 2 : 1);
    }
    Engine engine;
    engine.train({&painted, 1}, folder / "model.json");
    const Volume labels =
        engine.run(cubes(), Recipe::of({"median:radius=0", "classify:model=" + folder / "model.json"}));
    EXPECT_EQ(labels.at({21, 15, 13}), 2);
    EXPECT_EQ(labels.at({12, 20, 3}), 0);
    EXPECT_THAT(labels.warnings(), testing::Contains(HasSubstr("median")));
}

TEST(Library, EveryFailureIsThePublicError) {
    Volume volume = cubes();
    volume.set({0, 0, 0}, 1e9);
    EXPECT_EQ(volume.at({0, 0, 0}), 32767);
    EXPECT_THAT([&] { volume.set({30, 0, 0}, 1); }, ThrowsMessage<Error>(HasSubstr("outside")));
    EXPECT_THAT([] { Volume(VoxelType::uint8, {.size = {0, 1, 1}}); }, ThrowsMessage<Error>(HasSubstr("each axis")));
    EXPECT_THAT([] { Volume::read("/no/such.nrrd"); }, ThrowsMessage<Error>(HasSubstr("/no/such.nrrd")));
    EXPECT_THAT([] { Recipe::of({"blur"}); }, ThrowsMessage<Error>(HasSubstr("no step 'blur'")));
    EXPECT_THAT([] { Engine("99"); }, ThrowsMessage<Error>(HasSubstr("no OpenCL device '99'")));
    EXPECT_THAT([] { Engine().train({}, "unwritten.json"); }, ThrowsMessage<Error>(HasSubstr("class")));
    const Volume other = cubes(21);
    EXPECT_THAT([&] { return Engine().measure(volume, &other); },
                ThrowsMessage<Error>(HasSubstr("The intensities are")));
}

TEST(Library, KeepsVolumesOnTheDeviceFromCallToCall) {
    Engine engine;
    const Volume host = cubes();
    const DeviceVolume scan = engine.upload(host);
    const Recipe bright = Recipe().then("threshold", {{"low", "500"}}).then(Recipe::of({"label"}));
    const auto labels = std::get<DeviceVolume>(engine.run(scan, bright).value);
    EXPECT_TRUE(std::ranges::equal(engine.download(labels).bytes(), engine.run(host, bright).bytes()));

    const auto table = std::get<Measurements>(engine.run(labels, Recipe::of({"measure"}), "um").value);
    const auto column = [&](const char* heading) {
        return *std::ranges::find(table.columns, heading, &Column::heading);
    };
    EXPECT_THAT(column("volume_um3").values, testing::ElementsAre(108e9, 32e9));
    EXPECT_THAT(column("mean").values, testing::ElementsAre(800, 900));
    EXPECT_EQ(std::get<std::vector<Surface>>(engine.run(labels, Recipe::of({"mesh"})).value).size(), 2);

    const Picture picture =
        engine.render(scan, {.width = 60, .height = 48, .slice = "z=6"}, Recipe().then("labels", {{"file", labels}}));
    ASSERT_EQ(picture.pixels.size(), 60 * 48);
    EXPECT_TRUE(
        std::ranges::any_of(picture.pixels, [](const auto& pixel) { return std::abs(pixel[0] - pixel[2]) > 20; }));

    std::vector<std::byte> too_few(7);
    EXPECT_THROW(engine.download(labels, too_few), UsageError);
    EXPECT_THROW(static_cast<void>(Recipe().then("gaussian", {{"sigma", labels}})), UsageError);
    EXPECT_THROW(static_cast<void>(engine.read("no such.nrrd")), FileError);
}

}  // namespace
}  // namespace voxwright::api
