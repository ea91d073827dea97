#include <csignal>
#include <fstream>
#include <thread>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/io/dicom_seg/dicom_source.hpp"
#include "core/io/files/file_names.hpp"
#include "core/io/formats.hpp"
#include "core/io/zip/private_folder.hpp"
#include "tests/support/containers.hpp"
#include "tests/support/dicom.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Zip : public testing::Test {
protected:
    Zip() { fs::create_directory(content_); }

    [[nodiscard]] std::string bytes_in_format(const std::string& name) const {
        write_volume(folder_ / name, scan_);
        return read_text(folder_ / name);
    }
    [[nodiscard]] std::string refusal() const {
        return error_of([&] { read_volume(zip_); });
    }
    [[nodiscard]] std::string refusal_of(const std::vector<ZipItem>& items) const {
        write_zip(zip_, items);
        return refusal();
    }

    /// Packs the content as it is, and as a Mac would with a read-me, and expects what `name` in it gives.
    void expect_same_as_unpacked(const std::string& name) const {
        const Volume expected = read_volume(content_ / name);
        std::vector<ZipItem> wrapped = zip_items_of(content_, "study/day 1/");
        wrapped.insert(wrapped.end(), {{"README.txt", "Notes"},
                                       {"study/day 1/licence", "Terms"},
                                       {"study/.DS_Store", "?"},
                                       {"__MACOSX/study/._scan.nrrd", "NRRD0004"}});
        for (const auto& items : {zip_items_of(content_), wrapped}) {
            write_zip(zip_, items);
            const Volume found = read_volume(zip_);
            EXPECT_TRUE(same_voxels(found, expected)) << name;
            EXPECT_EQ(found.header().grid, expected.header().grid) << name;
        }
        fs::remove_all(content_);
        fs::create_directory(content_);
    }

    TemporaryFolder folder_;
    Path content_ = folder_ / "content";
    Path zip_ = folder_ / "scan.zip";
    Volume scan_ = noise(VoxelType::uint8, {5, 4, 3});
};

TEST_F(Zip, GivesWhatItsContentGives) {
    for (const char* name : {"a.nrrd", "a.nii.gz", "a.tif", "a.zarr"}) {
        write_volume(content_ / name, scan_);
        expect_same_as_unpacked(name);
    }
    write_sharded_zarr(content_);
    expect_same_as_unpacked("");
    for (int z = 0; z < 3; ++z)
        write_volume(content_ / fmt::format("s{}.tif", z), noise(VoxelType::uint8, {5, 4, 1}, z));
    expect_same_as_unpacked("");
    for (int z = 0; z < 3; ++z)
        write_dicom(content_ / fmt::format("IM{}", z), {.position = fmt::format(R"(0\0\{})", 2 * z), .instance = z});
    expect_same_as_unpacked("");
    write_text(content_ / "a.mhd",
               "NDims = 2\nDimSize = 3 2\nElementType = MET_UCHAR\nElementDataFile = a_6x1x1_uint8.raw\n");
    write_text(content_ / "a_6x1x1_uint8.raw", "abcdef");
    expect_same_as_unpacked("a.mhd");
}

TEST_F(Zip, TakesWindowsSeparatorsStoredHeadersAndRawData) {
    write_zip(zip_, {{R"(scan\a.mhd)", "\nNDims = 2\nDimSize = 3 2\nElementType = MET_UCHAR\nElementDataFile = a.raw\n",
                      ZipItem::Packing::stored},
                     {R"(scan\a.raw)", "abcdef"}});
    EXPECT_EQ(read_volume(zip_).at({2, 1, 0}), 'f');
    write_zip(zip_, {{"a.raw", "abcdef"}, {"notes", "?"}});
    EXPECT_EQ(read_volume(zip_, {.raw = RawLayout{{1, 2, 3}}}).at({0, 1, 2}), 'f');
}

TEST_F(Zip, OfSeveralVolumesOneMustBePicked) {
    write_volume(folder_ / "b.nii", noise(VoxelType::uint8, {2, 2, 2}));
    EXPECT_THAT(refusal_of({{"x/a.nrrd", bytes_in_format("a.nrrd")}, {"x/more/b.nii", read_text(folder_ / "b.nii")}}),
                HasSubstr("--series with 'a.nrrd' or 'more/b.nii'"));
    EXPECT_TRUE(same_voxels(read_volume(zip_.string() + "@series=a.nrrd"), scan_));
    EXPECT_EQ(read_volume(zip_, {.series = "more/b.nii"}).size(), (Index3{2, 2, 2}));
}

TEST_F(Zip, RefusesUnsafeAndUnreadableArchives) {
    const std::string nrrd = bytes_in_format("a.nrrd");
    for (const char* name : {"../a.nrrd", "x/../../a.nrrd", R"(..\a.nrrd)", "C:/a.nrrd"})
        EXPECT_THAT(refusal_of({{name, nrrd}}), HasSubstr("leads outside")) << name;
    EXPECT_THAT(refusal_of({{folder_ / "escaped", nrrd}}), HasSubstr("leads outside"));
    EXPECT_THAT(refusal_of({{"a.nrrd", folder_ / "a.nrrd", ZipItem::Packing::link}}), HasSubstr("symbolic link"));
    EXPECT_THAT(refusal_of({{"a.nrrd", nrrd, ZipItem::Packing::encrypted}}), HasSubstr("encrypted"));
    EXPECT_THAT(refusal_of({{"a", nrrd}, {"a/b", nrrd}}), HasSubstr("a file and a folder of the same name"));
    EXPECT_THAT(refusal_of({{"README", "Notes"}}), HasSubstr("holds no volume"));
    EXPECT_THAT(refusal_of({{"inner.zip", read_text(zip_)}}), HasSubstr("only other zips"));
}

TEST_F(Zip, RefusesDamageAndFalseOrImplausibleSizes) {
    write_zip(zip_, {{"a.nrrd", bytes_in_format("a.nrrd"), ZipItem::Packing::stored}});
    const std::string sound = read_text(zip_);
    const auto refusal_with = [&](std::size_t place, const std::string& bytes) {
        write_text(zip_, std::string(sound).replace(place, bytes.size(), bytes));
        return refusal();
    };
    const std::size_t directory = sound.rfind("PK\1\2");
    EXPECT_THAT(refusal_with(directory - 4, "oops"), HasSubstr("damaged"));
    EXPECT_THAT(refusal_with(directory + 24, {"\1\0", 2}), HasSubstr("damaged"));
    EXPECT_THAT(refusal_with(directory + 27, "\x7f"), HasSubstr("implausible"));
    write_text(zip_, sound.substr(0, sound.size() / 2));
    EXPECT_THAT(refusal(), HasSubstr("cut off"));
}

TEST_F(Zip, StandsForItsContentInMessagesFilesAndNames) {
    const std::string nrrd = bytes_in_format("a.nrrd");
    EXPECT_THAT(
        refusal_of({{"DOE_JANE/a.nrrd", nrrd.substr(0, nrrd.size() - 9)}}),
        AllOf(testing::StartsWith("Cannot read '" + zip_.string() + "': the file is cut off"), Not(HasSubstr("DOE"))));
    write_zip(zip_, {{"a.nrrd", nrrd}});
    EXPECT_THAT(open_volume(zip_)->files(), ElementsAre(zip_));
    EXPECT_THAT(files_of_volume(zip_), ElementsAre(zip_));
    EXPECT_EQ(stem_of_volume("head.ZIP"), "head");
    EXPECT_EQ(stem_of_volume("head.ome.zarr.zip"), "head");
}

TEST_F(Zip, IsUnpackedOnceWhileAnyOfItsReadersIsOpen) {
    write_dicom(content_ / "a", {});
    write_zip(zip_, zip_items_of(content_));
    const auto unpacked_file = [](const Reader& reader) { return reader.header().dicom_source->images.at(0).file; };
    auto first = open_volume(zip_);
    auto second = open_volume(zip_, {}, {.time = 0});
    const Path file = unpacked_file(*first);
    EXPECT_EQ(unpacked_file(*second), file);
    first.reset();
    EXPECT_TRUE(fs::exists(file));

    write_dicom(content_ / "a", {.intercept = "70"});
    write_zip(zip_, zip_items_of(content_));
    EXPECT_EQ(read_volume(zip_).at({0, 0, 0}), 70);
    second.reset();
    EXPECT_FALSE(fs::exists(file));
}

TEST_F(Zip, RunningOutOfRoomWhileUnpackingIsAnError) {
    // The first fails as its file is flushed, and the second while it is written.
    for (const std::size_t bytes : {2000, 2000000}) {
        write_zip(zip_, {{"a.raw", std::string(bytes, 'a')}});
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit small{1000, usual.rlim_max};
        const auto handler = std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &small);
        const std::string message = refusal();
        setrlimit(RLIMIT_FSIZE, &usual);
        static_cast<void>(std::signal(SIGXFSZ, handler));
        EXPECT_THAT(message, AllOf(HasSubstr("scan.zip': the zip could not be unpacked"), HasSubstr("more room")));
    }
}

TEST_F(Zip, IsRefusedAtOnceIfItNeedsMoreThanTheFreeDisk) {
    constexpr std::uintmax_t claimed = 0xf0000000;
    const std::uintmax_t count = fs::space(PrivateFolder().path()).available / claimed + 3;
    if (count > 150) GTEST_SKIP() << "The disk is too large to exceed without Zip64.";
    std::vector<ZipItem> items(count);
    for (std::size_t i = 0; i < count; ++i) items[i] = {std::to_string(i), "aaaaaaaaaaaaaaaaaaaa"};
    write_zip(zip_, items);
    // Each entry claims 3.75 GiB. A hole before the directory makes the zip large enough for that to be plausible.
    const std::string sound = read_text(zip_);
    std::string directory = sound.substr(sound.find("PK\1\2"));
    for (std::size_t at = 0; at != std::string::npos; at = directory.find("PK\1\2", at + 46))
        directory.replace(at + 24, 4, four_bytes(claimed));
    const std::uintmax_t start = count * claimed / 190;
    directory.replace(directory.rfind("PK\5\6") + 16, 4, four_bytes(start));
    fs::resize_file(zip_, start);
    std::ofstream(zip_, std::ios::binary | std::ios::app) << directory;
    EXPECT_THAT(refusal(), AllOf(HasSubstr("too little disk space"), HasSubstr("scan.zip")));
}

TEST(PrivateFolders, AreTheUsersAloneAndGoWithTheirOwner) {
    Path path;
    {
        const PrivateFolder folder;
        path = folder.path();
        write_text(path / "a", "a");
        EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_all);
    }
    EXPECT_FALSE(fs::exists(path));
}

TEST(PrivateFolders, AreRemovedAfterTheProcessIsKilled) {
    const TemporaryFolder notes;
    const pid_t child = fork();
    if (child == 0) {
        const PrivateFolder folder;
        write_text(folder.path() / "a", "a");
        write_text(notes / "path", folder.path().string());
        static_cast<void>(std::raise(SIGKILL));
    }
    waitpid(child, nullptr, 0);
    const Path path = read_text(notes / "path");
    for (int turn = 0; turn < 2000 && fs::exists(path); ++turn)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    EXPECT_FALSE(fs::exists(path));
}

}  // namespace
}  // namespace voxwright::test
