#include <fstream>

#include "core/io/files/file_names.hpp"
#include "core/io/files/output_guard.hpp"
#include "core/io/formats.hpp"
#include "core/io/picture/movie.hpp"
#include "core/io/subvolume.hpp"
#include "tests/support/dicom.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class GuardedFiles : public testing::Test {
protected:
    std::vector<std::string> files_of(const std::string& name) const {
        const std::vector<Path> files = subvolume_of(open_volume(folder_ / name), {{.size = {1, 1, 1}}})->files();
        EXPECT_EQ(files, files_of_volume(folder_ / name));
        std::vector<std::string> names;
        names.reserve(files.size());
        for (const Path& file : files) names.push_back(file.lexically_relative(folder_.path()));
        return names;
    }

    void write_slices(int count) const {
        fs::create_directory(folder_ / "slices");
        for (int z = 0; z < count; ++z)
            write_volume(folder_ / fmt::format("slices/{}.tif", z), noise(VoxelType::uint8, {3, 2, 1}));
    }

    TemporaryFolder folder_;
    Volume scan_ = noise(VoxelType::uint8, {3, 2, 2});
};

TEST_F(GuardedFiles, AHeaderListsItsDataFiles) {
    for (const char* name : {"s01.raw", "s02.raw"}) write_text(folder_ / name, "abcdef");
    for (const char* files : {"s%02d.raw 2 1 -1", "LIST\ns01.raw\ns02.raw"}) {
        write_text(folder_ / "a.nhdr", fmt::format("NRRD0004\ntype: uint8\ndimension: 3\nsizes: 3 2 2\nencoding: raw\n"
                                                   "data file: {}\n",
                                                   files));
        EXPECT_THAT(files_of("a.nhdr"), UnorderedElementsAre("a.nhdr", "s01.raw", "s02.raw"));
    }
    write_text(folder_ / "a.mhd", "NDims = 2\nDimSize = 3 2\nElementType = MET_UCHAR\nElementDataFile = s01.raw\n");
    EXPECT_THAT(files_of("a.mhd"), UnorderedElementsAre("a.mhd", "s01.raw"));

    write_volume(folder_ / "a.nii", scan_);
    std::string bytes = read_text(folder_ / "a.nii");
    write_text(folder_ / "a.img", bytes);
    write_text(folder_ / "a.hdr", bytes.replace(344, 3, "ni1"));
    for (const char* name : {"a.hdr", "a.img"}) EXPECT_THAT(files_of(name), UnorderedElementsAre("a.hdr", "a.img"));
}

TEST_F(GuardedFiles, AFolderListsItsSlices) {
    write_slices(2);
    write_text(folder_ / "slices/notes.txt", "No slice.");
    EXPECT_THAT(files_of("slices"), UnorderedElementsAre("slices/0.tif", "slices/1.tif"));

    fs::create_directories(folder_ / "ct/other");
    write_dicom(folder_ / "ct/a", {});
    write_dicom(folder_ / "ct/other/b", {.series = 2});
    write_text(folder_ / "ct/table.csv", "label\n");
    EXPECT_THAT(files_of("ct"), UnorderedElementsAre("ct/a", "ct/other/b"));

    write_volume(folder_ / "a.zarr", scan_);
    EXPECT_THAT(files_of("a.zarr"), testing::IsSupersetOf({"a.zarr", "a.zarr/.zattrs", "a.zarr/0/0/0/0"}));
}

TEST_F(GuardedFiles, AnEmptySliceIsNamed) {
    write_slices(2);
    write_text(folder_ / "slices/2.tif", "");
    EXPECT_THAT(open_volume(folder_ / "slices")->header().warnings, testing::ElementsAre(HasSubstr("'2.tif'")));
}

TEST_F(GuardedFiles, TheGuardSeesThroughLinks) {
    write_slices(2);
    write_volume(folder_ / "a.zarr", scan_);
    write_volume(folder_ / "slices/result.nrrd", scan_);
    fs::create_symlink(folder_ / "slices/0.tif", folder_ / "soft.nrrd");
    fs::create_hard_link(folder_ / "slices/1.tif", folder_ / "hard.nrrd");
    OutputGuard guard(files_of_volume(folder_ / "slices"));
    guard.protect(files_of_volume(folder_ / "a.zarr/0"));
    for (const char* name : {"slices/0.tif", "soft.nrrd", "hard.nrrd", "a.zarr", "a.zarr/"})
        EXPECT_THROW(guard.check(folder_ / name), UsageError) << name;
    for (const char* name : {"slices/result.nrrd", "new.nrrd", "slices"}) EXPECT_NO_THROW(guard.check(folder_ / name));
}

TEST_F(GuardedFiles, NoWriterReplacesWhatIsReadOnly) {
    for (const char* name : {"a.nrrd", "a.seg.nrrd", "a.nii.gz", "a.tif", "a.zarr"}) {
        const Path path = folder_ / name;
        write_volume(path, scan_);
        fs::permissions(fs::is_directory(path) ? path / ".zattrs" : path, fs::perms::owner_read);
        EXPECT_THAT(error_of([&] { write_volume(path, Volume(scan_.header())); }), HasSubstr("read-only"));
        EXPECT_TRUE(same_voxels(read_volume(path), scan_));
    }
    const Path movie = folder_ / "a.mp4";
    write_text(movie, "earlier");
    {
        AtomicFile begun(movie);
        fs::permissions(movie, fs::perms::owner_read);
        EXPECT_THAT(error_of([&] { begun.commit(); }), HasSubstr("read-only"));
    }
    EXPECT_THAT(error_of([&] { create_movie(movie, 2, 2, 1); }), HasSubstr("read-only"));
    EXPECT_EQ(folder_.names().size(), 6);
}

TEST_F(GuardedFiles, AnInputThatChangesIsReported) {
    const Path path = folder_ / "a.nrrd";
    const std::array<std::function<void()>, 4> changes{
        [&] { write_volume(path, scan_); }, [&] { fs::resize_file(path, 20); }, [&] { fs::remove(path); },
        [&] { fs::last_write_time(path, fs::last_write_time(path) + std::chrono::seconds(1)); }};
    for (const auto& change : changes) {
        write_volume(path, scan_);
        const auto reader = open_volume(path);
        change();
        EXPECT_THAT(error_of([&] { reader->read(0, Volume(scan_).bytes().first(6)); }), HasSubstr("a.nrrd' changed"));
    }

    // A slice that has been read already.
    write_slices(12);
    const auto reader = open_volume(folder_ / "slices");
    std::array<std::byte, 6> slice{};
    for (int z = 0; z < 11; ++z) reader->read(z, slice);
    std::ofstream(folder_ / "slices/0.tif", std::ios::app) << "more";
    EXPECT_THAT(error_of([&] { reader->read(11, slice); }), HasSubstr("0.tif' changed"));
    EXPECT_THROW(reader->check_unchanged(), Error);
}

TEST_F(GuardedFiles, TextTakesOnlyANameThatSuitsIt) {
    write_dicom(folder_ / "IM0001", {});
    write_dicom(folder_ / "1.2.840.1", {});
    write_text(folder_ / "voxels", std::string(9, '\0'));
    write_text(folder_ / "earlier", "label,voxels\n");
    write_text(folder_ / "a_3x2x1_uint8.csv", "label,voxels\n");
    fs::create_directory(folder_ / "ct");
    fs::create_symlink(folder_ / "IM0001", folder_ / "link.csv");
    for (const char* name :
         {"a.nrrd", "a.NII.GZ", "a.json", "a.xlsx", "a.vxscene", "IM0001", "1.2.840.1", "voxels", "ct", "link.csv"})
        EXPECT_THROW(check_text_name(folder_ / name, TextFormat::csv), UsageError) << name;
    for (const char* name : {"a.CSV", "a.txt", "table", "core_7.9um", "earlier", "a_3x2x1_uint8.csv", "/dev/null"})
        EXPECT_NO_THROW(check_text_name(folder_ / name, TextFormat::csv)) << name;
    EXPECT_THROW(check_text_name(folder_ / "a.csv", TextFormat::json), UsageError);
}

TEST_F(GuardedFiles, AStemLosesOnlyARealEnding) {
    for (const char* name : {"head.nii.gz", "head.seg.nrrd", "head.ome.TIFF", "head.zarr/", "head"})
        EXPECT_EQ(stem_of_volume(folder_ / name), "head");
    for (const char* name : {"core_7.9um", "1.2.840.1"}) EXPECT_EQ(stem_of_volume(folder_ / name), name);
    EXPECT_EQ(stem_of_volume("core_7.9um.tif"), "core_7.9um");
}

}  // namespace
}  // namespace voxwright::test
