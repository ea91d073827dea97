#include <fstream>

#include "core/compute/host_memory.hpp"
#include "core/compute/memory_budget.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

constexpr std::int64_t one_mib = 1 << 20;

TEST(MemoryBudget, LeavesRoomByDefaultAndIsSharedAmongProcesses) {
    const DeviceInfo card{.is_gpu = true, .memory_bytes = 8192 * one_mib};
    EXPECT_EQ(default_memory_budget(card), 6144 * one_mib);
    EXPECT_EQ(default_memory_budget(card, 4), 1536 * one_mib);
    EXPECT_EQ(largest_memory_budget(card), card.memory_bytes);
    EXPECT_LE(device().memory().budget, device().info().memory_bytes / 4 * 3);
}

class CgroupLimits : public testing::Test {
protected:
    void put(const std::string& name, const std::string& text) const {
        std::filesystem::create_directories(Path(root_ / name).parent_path());
        std::ofstream(root_ / name) << text << '\n';
    }
    [[nodiscard]] std::int64_t left() const { return cgroup_memory_left(memory_cgroups(root_.path())); }

private:
    TemporaryFolder root_;
};

TEST_F(CgroupLimits, OfVersion2IncludeTheParentsAndNotThePageCache) {
    EXPECT_GT(left(), std::int64_t{1} << 50);
    put("proc/self/mountinfo", "35 24 0:30 / /sys/fs/cgroup rw shared:9 - cgroup2 cgroup2 rw,nsdelegate");
    put("proc/self/cgroup", "0::/job/step");
    put("sys/fs/cgroup/job/step/memory.max", "max");
    EXPECT_GT(left(), std::int64_t{1} << 50);
    put("sys/fs/cgroup/job/memory.max", "9000");
    put("sys/fs/cgroup/job/memory.current", "8000");
    put("sys/fs/cgroup/job/memory.stat", "anon 1000\ninactive_file 4000\nactive_file 3000");
    EXPECT_EQ(left(), 8000);
    put("sys/fs/cgroup/job/step/memory.high", "5000");
    EXPECT_EQ(left(), 5000);
}

TEST_F(CgroupLimits, OfVersion1AreFoundInAContainer) {
    put("proc/self/mountinfo", "40 36 0:36 /docker/a /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory");
    put("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/docker/a/task\n0::/");
    put("sys/fs/cgroup/memory/task/memory.limit_in_bytes", "9223372036854771712");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9000");
    put("sys/fs/cgroup/memory/memory.usage_in_bytes", "3000");
    put("sys/fs/cgroup/memory/memory.stat", "inactive_file 5\ntotal_inactive_file 1000");
    EXPECT_EQ(left(), 7000);
    put("sys/fs/cgroup/memory/task/memory.limit_in_bytes", "2000");
    EXPECT_EQ(left(), 2000);
}

TEST(MemoryBudget, UnderUlimitALargeVolumeIsDoneInSlabsWithTheSameResult) {
    if (device().info().is_gpu) GTEST_SKIP() << "A GPU's driver takes more address space than these limits allow.";
    const TemporaryFolder folder;
    // Two threads, since each takes address space.
    const Finished finished = run_shell(R"(
        export POCL_MAX_PTHREAD_COUNT=2
        yes 'Some voxels of a scan' | head -c 268435456 > scan.raw
        work() { voxwright-cli run scan.raw --raw 1024x1024x256,uint8 convert:type=float32 threshold:low=100 "$@"; }
        work -o whole.nii
        for limit in '-v 1500000' '-d 1000000'; do
            for memory in '' '--memory 100G'; do
                (ulimit $limit; work -o slabs.nii --report report.json $memory)
                grep -q '"in_slabs": true' report.json
                cmp whole.nii slabs.nii
            done
        done)",
                                        folder.path());
    EXPECT_EQ(finished.status, 0) << finished.out << finished.error;
}

TEST(RefusedMemory, IsTakenFromIdleBuffersFirst) {
    Device own(device().info(), {.spare_bytes = 64 * one_mib, .refuses_beyond_bytes = 8 * one_mib});
    const std::int64_t budget = own.memory().budget;
    own.allocate(6 * one_mib);
    EXPECT_NO_THROW(own.allocate(7 * one_mib));
    EXPECT_EQ(own.memory().budget, budget);
}

TEST(RefusedMemory, LowersTheBudgetToWhatWasAvailableAndLeavesTheDeviceUsable) {
    Device own(device().info(), {.memory_budget = 100 * one_mib, .refuses_beyond_bytes = 8 * one_mib});
    const Buffer held = own.upload(std::vector<int>(one_mib / 4, 7));
    EXPECT_THROW(own.allocate(90 * one_mib), OutOfMemory);
    EXPECT_EQ(own.memory().in_use, one_mib);
    EXPECT_LE(own.memory().budget, 8 * one_mib);
    EXPECT_GT(own.memory().budget, 7 * one_mib);
    EXPECT_EQ(own.download<int>(own.allocate_cleared(6 * one_mib), 1).front(), 0);
    EXPECT_EQ(own.download<int>(held, 1).front(), 7);
    own.restore_memory_budget();
    EXPECT_EQ(own.memory().budget, 100 * one_mib);
}

TEST(RefusedMemory, BeyondTheLargestBufferLeavesTheBudget) {
    Device own(device().info(), {.memory_budget = 4 * one_mib, .largest_buffer_bytes = one_mib});
    EXPECT_EQ(own.memory().largest_buffer, one_mib);
    EXPECT_THROW(own.allocate(one_mib + 1), OutOfMemory);
    EXPECT_EQ(own.memory().budget, 4 * one_mib);
}

}  // namespace
}  // namespace voxwright::test
