#include <csignal>

#include <sys/resource.h>

#include "core/compute/cache_file.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/process.hpp"

namespace voxwright::test {
namespace {

/// Runs a script after a first run has filled the cache. Its `same` runs again, and compares the result.
void expect_same_results(const std::string& script, const std::string& device_choice = "cpu") {
    const TemporaryFolder folder;
    const std::string start = R"(
        unset POCL_CACHE_DIR POCL_KERNEL_CACHE
        mkdir tmp
        export XDG_CACHE_HOME=$PWD/cache TMPDIR=$PWD/tmp
        yes 'Some voxels' | head -c 4096 > scan.raw
        work() { voxwright-cli run scan.raw --raw 16x16x16,uint8 threshold:low=100 --device $device -o "$1"; }
        same() { work "again$1.nrrd" && cmp first.nrrd "again$1.nrrd"; }
        binaries() { find cache -type f \( -name program.bc -o -name '*.so' -o -name '*.bin' \) "$@"; }
        work first.nrrd
        set -x
    )";
    const Finished finished = run_shell("device=" + device_choice + start + script + "\nrmdir tmp", folder.path());
    EXPECT_EQ(finished.status, 0) << finished.out << finished.error;
}

class KernelCache : public testing::Test {
protected:
    void SetUp() override {
        const auto is_pocl = [](const DeviceInfo& info) { return info.platform == pocl_platform; };
        if (std::ranges::none_of(list_devices(), is_pocl)) GTEST_SKIP() << "PoCL is not installed.";
    }
};

TEST_F(KernelCache, PrecompilingLeavesTheFirstStepsNothingToCompileAndIsDoneOnce) {
    if (secure_getenv("VOXWRIGHT_FULL") == nullptr) GTEST_SKIP() << "It compiles every step.";
    expect_same_results(R"sh(
        voxwright-cli precompile uint8 --device cpu
        before=$(binaries | wc -l)
        voxwright-cli run scan.raw --raw 16x16x16,uint8 --device cpu -o out.nrrd gaussian:sigma=3 median otsu split
        test "$(binaries | wc -l)" = "$before"
        rm -r cache/pocl
        voxwright-cli precompile uint8 --device cpu
        test "$(binaries | wc -l)" = 0
    )sh");
}

TEST_F(KernelCache, ThatIsSoundIsKeptAlsoAfterACopy) {
    expect_same_results(R"sh(
        cp -r cache copy; rm -r cache; mv copy cache
        binaries -printf '%i %T@ %p\n' > before
        test -s before
        same
        binaries -printf '%i %T@ %p\n' | cmp before)sh");
}

TEST_F(KernelCache, ThatCannotBeMadeCostsOnlyTime) {
    expect_same_results(R"sh(
        XDG_CACHE_HOME=$PWD/scan.raw/below same
        POCL_CACHE_DIR=$PWD/scan.raw same
        POCL_CACHE_DIR= same
        XDG_CACHE_HOME= HOME=/proc same
        (unset HOME XDG_CACHE_HOME; same))sh");
}

TEST_F(KernelCache, ThatIsReadOnlyOrFullCostsOnlyTime) {
    if (run_program({"unshare", "-rm", "mount", "-t", "tmpfs", "none", "/mnt"}).status != 0)
        GTEST_SKIP() << "No file system can be mounted here.";
    expect_same_results(R"sh(
        export device; export -f work same
        for options in ro noexec size=8k nr_inodes=6; do
            unshare -rm bash -ec "mount -t tmpfs -o $options none cache; same"
        done)sh");
}

constexpr const char* cache_damages = R"sh(
    for damage in 'truncate -s 0 "$0"' 'truncate -s 900 "$0"' 'yes | head -c 9000 > "$0.new"; mv "$0.new" "$0"' \
                  'yes | head -c 600 | dd of="$0" bs=1 seek=4000 conv=notrunc status=none'; do
        binaries -exec sh -c "$damage" {} \;
        same
    done)sh";

TEST_F(KernelCache, WithDamagedBinariesCostsOnlyTime) {
    expect_same_results(cache_damages);
}

TEST_F(KernelCache, ThatIsWhollyDamagedIsRepairedForManyProcessesAtOnceAndNothingElseIsRemoved) {
    expect_same_results(R"sh(
        others='cache/pocl/kcache/AB/CD/program.bc cache/pocl/voxwright-kernels/notes/a/program.bc'
        for other in $others; do mkdir -p $(dirname $other); touch $other; done
        find cache -type f -exec truncate -s 7 {} +
        for i in 1 2 3 4; do same $i & started="$started $!"; done
        for process in $started; do wait $process; done
        ls $others
        same)sh");
}

TEST_F(KernelCache, ThatIsDamagedWhileAnotherProcessUsesItCostsOnlyTime) {
    expect_same_results(R"sh(
        exec 9< cache/pocl/voxwright-kernels/lock
        flock --shared 9
        binaries -exec truncate -s 900 {} +
        same
        find cache -type f -exec truncate -s 7 {} +
        same)sh");
}

TEST(GpuKernelCache, WithDamagedBinariesCostsOnlyTime) {
    if (!device().info().is_gpu || is_simulated()) GTEST_SKIP() << "There is no GPU.";
    expect_same_results(std::string(cache_damages) + "\nXDG_CACHE_HOME=$PWD/scan.raw/below same", "gpu");
}

TEST(CacheFile, IsWrittenWholeOrNotAtAllAndIsCheckedWhenRead) {
    const TemporaryFolder folder;
    const std::string content(5000, '\0');
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit full{100, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full);
    const bool was_written = write_cache_file(folder / "entry", content);
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    EXPECT_FALSE(was_written);
    EXPECT_THAT(folder.names(), testing::IsEmpty());

    EXPECT_TRUE(write_cache_file(folder / "entry", content));
    EXPECT_EQ(read_cache_file(folder / "entry"), content);
    std::filesystem::resize_file(folder / "entry", 4000);
    EXPECT_EQ(read_cache_file(folder / "entry"), std::nullopt);
}

}  // namespace
}  // namespace voxwright::test
