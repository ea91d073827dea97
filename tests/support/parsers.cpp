#include "tests/support/parsers.hpp"

#include <stb/stb_image_write.h>

#include "app/engine/catalogue.hpp"
#include "app/engine/project/scene_file.hpp"
#include "classify/model/model_file.hpp"
#include "core/error.hpp"
#include "core/io/formats.hpp"
#include "core/io/layered_reader.hpp"
#include "core/pipeline/compile.hpp"
#include "core/pipeline/recipe_file.hpp"
#include "render/presets.hpp"
#include "tests/support/containers.hpp"
#include "tests/support/dicom.hpp"
#include "tests/support/dicom_builder.hpp"
#include "tests/support/dicom_segments.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/slicer_files.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

namespace {

void read_scan(const Path& path) {
    const auto reader = open_all_layers(path);
    if (reader->header().bytes() > 1 << 28) throw std::logic_error("A tiny file passed for a large volume.");
    for_each_slab(reader->header(), {},
                  [&](std::int64_t first, std::span<std::byte> slices) { reader->read(first, slices); });
}

/// A missing chunk is no fault, so in Zarr a few bytes may well stand for a large volume.
void read_first_slice(const Path& path) {
    const auto reader = open_volume(path);
    std::vector<std::byte> slice(reader->header().slice_bytes() < 1 << 20 ? reader->header().slice_bytes() : 0);
    reader->read(0, slice);
}

/// For a volume of several files: each of `names` is mutated in turn, and `read` gets the whole.
void add_parts(std::map<std::string, Parser>& parsers, const Path& whole, std::initializer_list<const char*> names,
               const Parser& read) {
    for (const char* name : names) parsers[name] = [=](const Path&) { read(whole); };
}

void add_picture_examples(const Path& folder, std::map<std::string, Parser>& parsers) {
    using namespace std::string_literals;
    const auto name = [](int z) { return fmt::format("a{}.tif", z); };
    const std::string set = ome_document(ome_image_in_files(name));
    for (int z = 0; z < 3; ++z) write_tiff_example(folder / "ome" / name(z), {{z}, set});
    write_text(folder / "ome/a.companion.ome", set);
    add_parts(parsers, folder / "ome", {"ome/a0.tif"}, read_scan);
    write_tiff_example(
        folder / "imagej.tif",
        {{0, 1}, "ImageJ=1\nimages=2\nchannels=2\nunit=um\nspacing=2\ncf=0\nc0=-32768\nc1=1\nxorigin=1\n", 2});
    write_tiff_example(folder / "shaped.tif", {.marks = {0, 1, 2, 3},
                                               .description = R"({"shape": [2, 2, 2, 3], "axes": "ZCYX"})",
                                               .compression = COMPRESSION_LZW,
                                               .is_tiled = true});
    for (const char* whole : {"ome/a.companion.ome", "imagej.tif", "shaped.tif"}) parsers[whole] = read_scan;

    for (const char* kind : {"png", "bmp", "jpeg"}) std::filesystem::create_directory(folder / kind);
    for (int z = 0; z < 2; ++z) {
        write_text(folder / fmt::format("png/{}", z), png_with_palette("\0\0\0\1\2\3"s, z));
        write_text(folder / fmt::format("bmp/{}", z), bmp_with_palette("\0\0\0\1\2\3"s, z));
        stbi_write_jpg((folder / fmt::format("jpeg/{}.jpg", z)).c_str(), 3, 2, 1, "abcdef", 100);
    }
    write_text(folder / "jpeg/a.log", "[Reconstruction]\nPixel Size (um)=2\nSection to Section Step=1\n");
    add_parts(parsers, folder / "png", {"png/0"}, read_scan);
    add_parts(parsers, folder / "bmp", {"bmp/0"}, read_scan);
    add_parts(parsers, folder / "jpeg", {"jpeg/0.jpg"}, read_scan);
    // A damaged log is passed over, so the loss of its voxel size stands for a refusal.
    add_parts(parsers, folder / "jpeg", {"jpeg/a.log"}, [](const Path& path) {
        read_scan(path);
        if (open_volume(path)->header().grid.spacing != Vector3(0.002)) throw Error("The voxel size has changed.");
    });
}

void add_dicom_examples(const Path& folder, std::map<std::string, Parser>& parsers) {
    write_mosaic(folder / "mosaic.dcm",
                 csa_field("NumberOfImagesInMosaic", {"3"}) + csa_field("SliceNormalVector", {"0", "0", "1"}));
    write_enhanced_jpeg(folder / "enhanced.dcm");
    write_seg(folder / "seg.dcm", {.segments = {{1, {{"SegmentLabel", "a"}}}, {2, {}}},
                                   .frames = {{1, {}, {1, 0, 1}}, {2, {}, {1, 1, 0}}, {1, {0, 0, 4}, {0, 1, 1}}}});
    for (const char* whole : {"mosaic.dcm", "enhanced.dcm", "seg.dcm"}) parsers[whole] = read_scan;
    write_rtstruct(folder / "rtstruct.dcm", {{1, "a", {rectangle(0, 0, 3, 2.5, 0), rectangle(1, 1, 2, 2, 1)}}}, 1);
    parsers["rtstruct.dcm"] = [](const Path& path) {
        read_volume(path, {.scan_grid = Grid{.size = {5, 4, 3}, .oriented = true, .physical = true}});
    };
}

void read_and_plan_recipe(const Path& path) {
    compile(enabled_steps(recipe_named(path).entries), {source_of(DeviceVolume{{.grid = {.size = {8, 4, 3}}}})});
}

}  // namespace

std::map<std::string, Parser> write_parser_examples(const Path& folder) {
    const Header header{VoxelType::int16, Kind::labels, {.size = {5, 4, 3}, .oriented = true, .physical = true}};
    for (const char* name : {"a.nrrd", "a.seg.nrrd", "a.nii", "a.nii.gz", "a.tif"})
        write_volume(folder / name, make_volume(header, [](const Index3& at) { return at[0]; }));
    write_text(folder / "a.mha",
               "NDims = 3\nDimSize = 2 1 2\nElementSpacing = 1 2 3\nTransformMatrix = 1 0 0 0 1 0 0 0 1\nElementType = "
               "MET_UCHAR\nElementDataFile = LOCAL\nabcd");
    write_dicom(folder / "a.dcm", {});
    write_text(folder / "a_3x1x2_uint8.raw", "abcdef");
    write_zip(folder / "a.zip", {{"x/a.mha", read_text(folder / "a.mha")}, {"README", "Notes"}});
    write_nifti_with_extension(folder / "caret.nii", Volume(header),
                               R"(<CaretExtension><VolumeInformation Index="0"><LabelTable><Label Key="1" Red="1">)"
                               "<![CDATA[Bone]]></Label></LabelTable></VolumeInformation></CaretExtension>");
    write_slicer_file(folder / "layers.seg.nrrd", header.grid,
                      {{0, 1, "A", {{}, {3, 3, 3}}}, {1, 1, "B", {{}, {2, 2, 2}}}});
    // Each file so far is a whole volume.
    std::map<std::string, Parser> parsers;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) parsers[entry.path().filename()] = read_scan;

    write_volume(folder / "a.zarr", make_volume(header, [](const Index3& at) { return at[0]; }));
    add_parts(parsers, folder / "a.zarr", {"a.zarr/.zattrs", "a.zarr/0/.zarray", "a.zarr/0/0/0/0"}, read_first_slice);
    write_sharded_zarr(folder / "b.zarr");
    add_parts(parsers, folder / "b.zarr", {"b.zarr/zarr.json", "b.zarr/0/zarr.json", "b.zarr/0/c/0/0/0"},
              read_first_slice);
    write_volume(folder / "snap.nii", make_volume(header, [](const Index3& at) { return at[0]; }));
    write_text(folder / "snap.label", "# Labels\n0 0 0 0 0 0 0 \"Clear Label\"\n1 255 0 0 1 1 1 \"Bone\"\n");
    add_parts(parsers, folder / "snap.nii", {"snap.label"}, read_scan);

    add_picture_examples(folder, parsers);
    add_dicom_examples(folder, parsers);

    const Path examples = source_folder() / "tests/examples";
    if (!std::filesystem::exists(examples)) return parsers;
    const Parser read_scene = [](const Path& path) { scene_from_text(read_text(path), path); };
    const std::map<std::string, Parser> own{
        {"recipe-1.json", read_and_plan_recipe},
        {"model-1.json", [](const Path& path) { model_from_text(read_text(path), path); }},
        {"preset-1.json", [](const Path& path) { find_preset(path); }},
        {"scene-1.vxscene", read_scene},
        {"scene-2.vxscene", read_scene}};
    for (const auto& [name, parser] : own) {
        std::filesystem::copy_file(examples / name, folder / name);
        parsers[name] = parser;
    }
    write_preset(folder / "slicer.vp", find_preset("ct-bone").look);
    write_text(folder / "paraview.json",
               R"([{"Name": "a", "RGBPoints": [0, 0, 0, 0, 90, 1, 0.5, 1], "Points": [0, 0, 0.5, 0, 90, 1, 0.5, 0]}])");
    parsers["slicer.vp"] = parsers["paraview.json"] = own.at("preset-1.json");
    return parsers;
}

}  // namespace voxwright::test
