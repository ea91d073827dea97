#include <csignal>

#include <gmock/gmock.h>

#include "core/atomic_file.hpp"
#include "core/compute/cache_file.hpp"
#include "core/io/files/files.hpp"
#include "tests/support/environment.hpp"

namespace voxwright::test {
namespace {

TEST(AtomicFile, LeavesOnlyTheOldFileWhenASignalEndsTheProgram) {
    // The child must share this folder, so it is forked and not started anew.
    GTEST_FLAG_SET(death_test_style, "fast");
    const TemporaryFolder folder;
    write_text(folder / "a.txt", "old");
    for (const int signal : {SIGINT, SIGHUP, SIGPIPE, SIGTERM}) {
        const auto interrupt = [&] {
            static_cast<void>(std::signal(signal, SIG_DFL));
            remove_temporary_files_on_signals();
            AtomicFile file(folder / "a.txt");
            file.write("new");
            if (folder.names().size() == 2) static_cast<void>(std::raise(signal));
        };
        EXPECT_EXIT(interrupt(), testing::KilledBySignal(signal), "");
        EXPECT_THAT(folder.names(), testing::ElementsAre("a.txt"));
        EXPECT_EQ(read_text(folder / "a.txt"), "old");
    }
}

TEST(AtomicFile, ReplacesTheTargetOfALinkOnCommitAndKeepsItsPermissions) {
    namespace fs = std::filesystem;
    const TemporaryFolder folder;
    constexpr fs::perms permissions = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
    write_text(folder / "a.txt", "old");
    fs::permissions(folder / "a.txt", permissions);
    fs::create_symlink("a.txt", folder / "link");

    AtomicFile(folder / "link").write("abandoned");
    EXPECT_EQ(read_text(folder / "a.txt"), "old");
    write_text(folder / "link", "new");
    EXPECT_EQ(read_text(folder / "a.txt"), "new");
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(fs::status(folder / "a.txt").permissions(), permissions);
    EXPECT_THAT(folder.names(), testing::UnorderedElementsAre("a.txt", "link"));
}

TEST(CacheFile, ReplacesAReadOnlyEntry) {
    const TemporaryFolder folder;
    ASSERT_TRUE(write_cache_file(folder / "entry", "old"));
    std::filesystem::permissions(folder / "entry", std::filesystem::perms::owner_read);
    EXPECT_TRUE(write_cache_file(folder / "entry", "new"));
    EXPECT_EQ(read_cache_file(folder / "entry"), "new");
}

}  // namespace
}  // namespace voxwright::test
