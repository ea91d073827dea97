#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "core/atomic_file.hpp"
#include "core/compute/cache_file.hpp"
#include "core/io/files/files.hpp"
#include "tests/support/environment.hpp"

namespace voxwright::test {
namespace {

TEST(AtomicFile, HasNoNameBeforeCommitSoThatAKillLeavesNothing) {
    const TemporaryFolder folder;
    const int probe = open((folder / ".").c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (probe < 0) GTEST_SKIP() << "This file system has no O_TMPFILE.";
    close(probe);

    AtomicFile file(folder / "a.txt");
    file.write("new");
    EXPECT_THAT(folder.names(), testing::IsEmpty());
    file.commit();
    EXPECT_THAT(folder.names(), testing::ElementsAre("a.txt"));
    EXPECT_EQ(read_text(folder / "a.txt"), "new");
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
