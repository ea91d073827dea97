#include <gmock/gmock.h>
#include <voxwright/voxwright.hpp>

#include "tests/support/environment.hpp"
#include "tests/support/slicer_files.hpp"

namespace voxwright::api {
namespace {

TEST(Library, LosesNoSegmentOfALayeredFile) {
    const test::TemporaryFolder folder;
    const std::string layered = folder / "organs.seg.nrrd";
    const Grid grid{.size = {20, 12, 10}};
    test::write_slicer_file(layered, grid, test::liver_kidney_and_tumour());
    Engine engine;
    engine.run(layered, Recipe(), folder / "copy.seg.nrrd");
    test::expect_segments(folder / "copy.seg.nrrd", test::liver_kidney_and_tumour());

    const Volume scan(VoxelType::uint8, {.size = grid.size});
    const Recipe labels = Recipe::of({"labels:file=" + layered});
    EXPECT_EQ(engine.measure(scan, labels).rows.size(), 3);
    const auto tells_the_way_out = testing::ThrowsMessage<Error>(testing::HasSubstr("@layer=1"));
    EXPECT_THAT([&] { Volume::read(layered); }, tells_the_way_out);
    EXPECT_THAT([&] { static_cast<void>(engine.run(scan, labels)); }, tells_the_way_out);

    test::write_slicer_file(layered, grid, test::liver_kidney_and_tumour(false));
    EXPECT_EQ(Volume::read(layered).at({12, 7, 3}), 3);
    EXPECT_EQ(engine.run(scan, labels).at({12, 7, 3}), 3);
}

}  // namespace
}  // namespace voxwright::api
