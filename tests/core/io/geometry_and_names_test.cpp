#include <cstring>
#include <set>

#include "app/engine/project/scene_file.hpp"
#include "core/io/formats.hpp"
#include "core/io/shear.hpp"
#include "tests/support/containers.hpp"
#include "tests/support/dicom_segments.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

class StatedInHeaders : public testing::Test {
protected:
    template <typename Number>
    void overwrite(const std::string& name, std::size_t offset, Number number) const {
        std::string bytes = read_text(folder_ / name);
        std::memcpy(&bytes[offset], &number, sizeof number);
        write_text(folder_ / name, bytes);
    }

    void expect_spacing(const std::string& name, const Vector3& spacing, const std::string& warning) const {
        const Header header = open_volume(folder_ / name)->header();
        EXPECT_THAT(as_array(header.grid.spacing), Pointwise(DoubleNear(1e-9), as_array(spacing))) << warning;
        EXPECT_THAT(paragraph_of(header.warnings), HasSubstr(warning));
        EXPECT_EQ(header.warnings.empty(), warning.empty());
    }

    /// Each slice lies half a voxel further along y than the last.
    static Grid tilted_grid(double handedness) {
        const Vector3 step{0, 0.5, 2};
        return {{6, 12, 5}, {1, 1, glm::length(step)},
                {3, 4, 5},  {{handedness, 0, 0}, {0, 1, 0}, glm::normalize(step)},
                true,       true};
    }
    static Volume flat_labels(const Grid& grid = {.size = {6, 12, 5}}) {
        return make_volume({.grid = grid}, [](const Index3& at) { return at[1] < 2 ? 0 : at[1] < 7 ? 2 : 10; });
    }

    TemporaryFolder folder_;
};

TEST_F(StatedInHeaders, AMissingSpacingOrUnitIsBorrowedWithAWarning) {
    for (const bool is_oriented : {false, true}) {
        write_volume(
            folder_ / "a.nii",
            Volume(
                {.grid = {.size = {2, 2, 2}, .spacing = {0.25, 0.5, 3}, .oriented = is_oriented, .physical = true}}));
        expect_spacing("a.nii", {0.25, 0.5, 3}, "");
        overwrite("a.nii", 254, std::int16_t{0});  // sform_code
        overwrite("a.nii", 88, 0.0F);              // pixdim[3]
        expect_spacing("a.nii", {0.25, 0.5, 0.25}, "no distance between slices");
    }
    const auto write_mha = [&](const std::string& fields) {
        write_text(folder_ / "a.mha", "NDims = 3\nDimSize = 2 2 2\nElementType = MET_UCHAR\n" + fields +
                                          "\nElementDataFile = LOCAL\nabcdefgh");
    };
    write_mha("ElementSpacing = 0.25 0.5");
    expect_spacing("a.mha", {0.25, 0.5, 0.25}, "no distance between slices");
    write_mha("ElementSpacing = 0.25 0 3");
    expect_spacing("a.mha", {0.25, 0.25, 3}, "no spacing along y");
    write_mha("ElementSpacing = 1 2 3\nDistanceUnits = um");
    expect_spacing("a.mha", {0.001, 0.002, 0.003}, "");

    const auto write_nrrd = [&](const std::string& fields) {
        write_text(folder_ / "a.nrrd",
                   "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 2 2\nencoding: raw\n" + fields + "\n\nabcdefgh");
    };
    write_nrrd("spacings: 0.25 0.5 nan");
    expect_spacing("a.nrrd", {0.25, 0.5, 0.25}, "no distance between slices");
    write_nrrd("spacings: 1 2 3\nunits: \"um\" \"um\" \"\"");
    expect_spacing("a.nrrd", {0.001, 0.002, 0.003}, "no unit for the distance between slices");
}

TEST_F(StatedInHeaders, AnalyzeTakesTheScaleAndOffsetOfSpm) {
    write_volume(folder_ / "a.nii", Volume({.grid = {.size = {2, 1, 1}}}));
    write_text(folder_ / "a.hdr", read_text(folder_ / "a.nii").substr(0, 344) + std::string(4, '\0'));
    write_text(folder_ / "a.img", "\x04\x0a");
    overwrite("a.hdr", 108, 0.0F);   // vox_offset
    overwrite("a.hdr", 112, 0.25F);  // funused1
    overwrite("a.hdr", 116, -3.0F);  // funused2
    const Volume scaled = read_volume(folder_ / "a.hdr");
    EXPECT_THAT(voxels_in<float>(scaled.bytes()), ElementsAre(-2, -0.5));
    overwrite("a.hdr", 112, 0.0F);
    EXPECT_EQ(read_volume(folder_ / "a.img").at({1, 0, 0}), 10);
}

TEST_F(StatedInHeaders, AShearedGridOfEitherHandednessIsRegridded) {
    for (const auto& [name, handedness] : {std::pair{"a.nii", 1.0}, {"b.nii.gz", -1.0}, {"c.nrrd", -1.0}}) {
        const Grid stored = tilted_grid(handedness);
        const auto ramp = [](const Vector3& position) { return dot(position, {0.3, 1.7, 5.1}); };
        write_volume(folder_ / name, make_volume({.type = VoxelType::float32, .grid = stored}, [&](const Index3& at) {
                         return ramp(stored.position_of(centre_of(at)));
                     }));
        const Volume even = read_volume(folder_ / name);
        const Grid& grid = even.header().grid;
        EXPECT_THAT(even.header().warnings, ElementsAre(HasSubstr("tilted by 14.0°, and were regridded")));
        EXPECT_EQ(grid.axes, glm::dmat3({handedness, 0, 0}, {0, 1, 0}, {0, 0, 1}));
        for (const Index3& at : {Index3{1, 5, 1}, Index3{5, 8, 4}})
            EXPECT_NEAR(even.at(at), ramp(grid.position_of(centre_of(at))), 1e-4) << name;
        const Header kept = open_volume(folder_ / name, {}, {.regrids = false})->header();
        EXPECT_LT(glm::distance(kept.grid.position_of({5, 11, 4}), stored.position_of({5, 11, 4})), 1e-5);
        EXPECT_THAT(kept.warnings, ElementsAre(HasSubstr("kept as stored")));
    }
}

TEST_F(StatedInHeaders, ShearWithinTheSlicesIsRemovedToo) {
    const auto ramp = [](const Vector3& position) { return dot(position, {0.3, 1.7, 5.1}); };
    for (const auto& [lean, depth] : {std::pair{0.3, 5}, {-0.45, 5}, {0.3, 1}}) {
        Grid stored = tilted_grid(lean > 0 ? 1 : -1);
        stored.size = {20, 12, depth};
        stored.axes[1] = glm::normalize(Vector3{lean, 1, 0});
        write_volume(folder_ / "a.nrrd",
                     make_volume({.type = VoxelType::float32, .grid = stored},
                                 [&](const Index3& at) { return ramp(stored.position_of(centre_of(at))); }));
        const Volume even = read_volume(folder_ / "a.nrrd");
        const Grid& grid = even.header().grid;
        EXPECT_THAT(even.header().warnings, testing::Contains(HasSubstr("columns are tilted")));
        EXPECT_NEAR(dot(grid.axes[0], grid.axes[1]), 0, 1e-12);
        EXPECT_TRUE(depth == 1 || !is_sheared(grid));
        EXPECT_NEAR(grid.voxel_volume(), stored.voxel_volume(), 1e-9);
        for (const Index3& corner : corner_voxels({.size = stored.size}))
            EXPECT_TRUE(grid.voxel_nearest(grid.index_of(stored.position_of(centre_of(corner)))).has_value());
        for (const Index3& at : {Index3{10, 5, depth / 2}, Index3{13, 8, depth - 1}})
            EXPECT_NEAR(even.at(at), ramp(grid.position_of(centre_of(at))), 1e-4) << lean;
        const Header kept = open_volume(folder_ / "a.nrrd", {}, {.regrids = false})->header();
        EXPECT_EQ(kept.grid.size, stored.size);
        EXPECT_THAT(kept.warnings, testing::Each(HasSubstr("kept as stored")));
    }
}

TEST_F(StatedInHeaders, RegriddingAddsNoLabelledVoxel) {
    Grid stored = tilted_grid(1);
    stored.axes[1] = glm::normalize(Vector3{0.3, 1, 0});
    write_volume(folder_ / "a.nrrd", make_volume({.kind = Kind::labels, .grid = stored},
                                                 [](const Index3& at) { return at[0] < 3 ? 2 : 10; }));
    const Volume even = read_volume(folder_ / "a.nrrd");
    for (const int label : {2, 10}) EXPECT_EQ(std::ranges::count(voxels_in<std::uint8_t>(even.bytes()), label), 180);
}

TEST_F(StatedInHeaders, AShearedMetaImageIsRegridded) {
    const Grid stored = tilted_grid(1);
    const auto ramp = [](const Vector3& position) { return dot(position, {0.3, 1.7, 5.1}); };
    const Volume volume = make_volume({.type = VoxelType::float32, .grid = stored},
                                      [&](const Index3& at) { return ramp(stored.position_of(centre_of(at))); });
    write_text(
        folder_ / "a.mha",
        fmt::format("NDims = 3\nDimSize = 6 12 5\nElementType = MET_FLOAT\nOffset = 3 4 5\nElementSpacing = 1 1 {}\n"
                    "TransformMatrix = 1 0 0 0 1 0 0 {} {}\nElementDataFile = LOCAL\n",
                    stored.spacing[2], stored.axes[2][1], stored.axes[2][2]) +
            std::string(reinterpret_cast<const char*>(volume.bytes().data()), volume.bytes().size()));
    const Volume even = read_volume(folder_ / "a.mha");
    EXPECT_THAT(even.header().warnings, ElementsAre(HasSubstr("tilted by 14.0°, and were regridded")));
    EXPECT_EQ(even.header().grid.axes, glm::dmat3(1.0));
    for (const Index3& at : {Index3{1, 5, 1}, Index3{5, 8, 4}})
        EXPECT_NEAR(even.at(at), ramp(even.header().grid.position_of(centre_of(at))), 1e-4);
    const Volume kept = read_volume(folder_ / "a.mha", {.regrids = false});
    EXPECT_TRUE(same_voxels(kept, volume));
    EXPECT_LT(glm::distance(kept.header().grid.position_of({5, 11, 4}), stored.position_of({5, 11, 4})), 1e-9);
}

TEST_F(StatedInHeaders, ShearedLabelsAreNotBlendedThoughTheFileDoesNotSayWhatTheyAre) {
    write_volume(folder_ / "a.nii", flat_labels(tilted_grid(1)));
    const Volume even = read_volume(folder_ / "a.nii");
    const auto voxels = voxels_in<std::uint8_t>(even.bytes());
    EXPECT_EQ(even.size()[1], 14);
    EXPECT_THAT(std::set(voxels.begin(), voxels.end()), ElementsAre(0, 2, 10));
}

TEST_F(StatedInHeaders, RoundedDirectionsKeepTheQformThatItkNeeds) {
    Grid grid{.size = {3, 3, 3},
              .axes = {{0.936, 0.290, -0.199}, {-0.275, 0.956, 0.098}, {0.218, -0.037, 0.975}},
              .oriented = true,
              .physical = true};
    for (int axis = 0; axis < 3; ++axis) grid.axes[axis] = glm::normalize(grid.axes[axis]);
    write_volume(folder_ / "a.nii", Volume({.grid = grid}));
    EXPECT_THAT(open_volume(folder_ / "a.nii")->header().warnings, IsEmpty());
    overwrite("a.nii", 254, std::int16_t{0});  // sform_code
    const Grid by_qform = open_volume(folder_ / "a.nii")->header().grid;
    EXPECT_TRUE(by_qform.oriented);
    EXPECT_LT(glm::distance(by_qform.position_of({2, 2, 2}), grid.position_of({2, 2, 2})), 0.003);
}

TEST_F(StatedInHeaders, ACaretLabelTableNamesTheLabels) {
    const std::string xml = R"(<?xml version="1.0" encoding="UTF-8"?> <CaretExtension> <VolumeInformation Index="0">
        <LabelTable><Label Key="0">???</Label><Label Key="10" Red="1.0" Green="0.5" Blue="0.0"><![CDATA[a <b>]]></Label>
        <Label Key="2" Red="0" Green="0" Blue="1">spleen &amp; co</Label></LabelTable>
        <VolumeType><![CDATA[Label]]></VolumeType></VolumeInformation></CaretExtension>)";
    write_nifti_with_extension(folder_ / "a.nii", flat_labels(), xml);
    const Volume labels = read_volume(folder_ / "a.nii");
    EXPECT_TRUE(same_voxels(labels, flat_labels()));
    EXPECT_EQ(labels.header().kind, Kind::labels);
    EXPECT_THAT(labels.header().names,
                ElementsAre(LabelName{2, "spleen & co", {0, 0, 1}}, LabelName{10, "a <b>", {1, 0.5, 0}}));
    write_nifti_with_extension(folder_ / "a.nii", flat_labels(), xml.substr(0, 150));
    EXPECT_THAT(open_volume(folder_ / "a.nii")->header().warnings, ElementsAre(HasSubstr("label table is damaged")));
}

TEST_F(StatedInHeaders, ItkSnapsDescriptionsNameTheLabelsBesideThem) {
    const std::string text =
        "# IDX -R- -G- -B- -A-- VIS MSH LABEL\r\n  0 0 0 0  0 0 0  \"Clear Label\"\r\n\r\n"
        "  2\t255 0 0  0.5 1 1  \"left \"big\" toe\"\r\n";
    for (const auto& [name, beside] : {std::pair{"a.nii.gz", "a.txt"}, {"b.nrrd", "b.label"}, {"c.zarr/", "c.txt"}}) {
        write_volume(folder_ / name, flat_labels());
        write_text(folder_ / beside, text);
        const auto reader = open_volume(folder_ / name);
        EXPECT_EQ(reader->header().kind, Kind::labels);
        EXPECT_THAT(reader->header().names, ElementsAre(LabelName{2, "left \"big\" toe", {1, 0, 0}}));
        EXPECT_THAT(reader->files(), testing::Contains(Path(folder_ / beside)));
        EXPECT_EQ(reader->files(), files_of_volume(folder_ / name));
    }
    write_text(folder_ / "a.txt", text + "3 255 0\n");
    EXPECT_THAT(error_of([&] { open_volume(folder_ / "a.nii.gz"); }), HasSubstr("line 5 of its label descriptions"));
    write_text(folder_ / "a.txt", "Notes on the scan\n");
    EXPECT_THAT(open_volume(folder_ / "a.nii.gz")->files(), testing::SizeIs(1));
    write_volume(folder_ / "b.nrrd", noise(VoxelType::uint8, {9, 9, 9}));
    EXPECT_EQ(open_volume(folder_ / "b.nrrd")->header().kind, Kind::intensity);
}

TEST_F(StatedInHeaders, AStoredSceneKeepsItsShearedGrid) {
    const Path scene = source_folder() / "tests/examples/scene-1.vxscene";
    if (!std::filesystem::exists(scene)) GTEST_SKIP() << scene << " is not there";
    const auto regrids = [&](const Grid& grid) {
        write_volume(folder_ / "a.nii", flat_labels(grid));
        return scene_from_text(read_text(scene), scene, folder_ / "a.nii").source.options.regrids;
    };
    EXPECT_FALSE(regrids(tilted_grid(1)));
    EXPECT_TRUE(regrids({.size = {6, 12, 5}}));
}

TEST_F(StatedInHeaders, AStoredSceneKeepsTheSlicesThatRoundedPositionsGave) {
    const Path path = source_folder() / "tests/examples/scene-1.vxscene";
    if (!std::filesystem::exists(path)) GTEST_SKIP() << path << " is not there";
    const Index3 size = scene_from_text(read_text(path), path).source.size;
    const Grid grid{.size = {size[0], size[1], size[2] - 1}, .oriented = true, .physical = true};
    write_series(folder_ / "ct", grid);
    SavedScene scene = scene_from_text(read_text(path), path, folder_ / "ct");
    EXPECT_THAT(scene.warnings, testing::Contains(testing::HasSubstr("interpolated")));
    scene.source.path = folder_ / "ct";
    scene = scene_from_text(scene_to_text(scene, folder_ / "a.vxscene"), folder_ / "a.vxscene");

    const Volume volume = read_volume(scene.source.path, scene.source.options);
    EXPECT_EQ(volume.size(), size);
    const Index3 last{2, 0, size[2] - 1};
    EXPECT_NEAR(volume.header().grid.position_of(centre_of(last)).z, static_cast<double>(size[2] - 2), 1e-9);
    EXPECT_EQ(volume.at(last), 200);
}

}  // namespace
}  // namespace voxwright::test
