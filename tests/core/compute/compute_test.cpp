#include <cmath>
#include <numeric>

#include "core/compute/reduce.hpp"
#include "core/compute/scan.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;

using Reduce = KernelTest;

TEST_P(Reduce, RangeAndHistogramLeaveThePaddingOut) {
    for (const Index3& size : awkward_sizes()) {
        // The buffer comes back from the pool with its padding full of other values.
        upload(styled_device(),
               make_volume(type(), {round_up(size[0], 16), size[1], size[2]}, [](const Index3&) { return 127; }));
        const Volume input =
            make_volume(type(), size, [&](const Index3& voxel) { return 5 + offset_of(voxel, size) % 90; });
        const DeviceVolume volume = upload(styled_device(), input);
        const double highest = 4 + static_cast<double>(std::min<std::int64_t>(voxel_count(size), 90));
        EXPECT_EQ(finite_range(styled_device(), volume.block), (ValueRange{5, highest}));

        const Histogram histogram = display_histogram(styled_device(), volume);
        EXPECT_EQ(std::accumulate(histogram.counts.begin(), histogram.counts.end(), 0.0), voxel_count(size));
        if (voxel_count(size) > 1) {
            EXPECT_EQ(histogram.counts.front(), divide_up(voxel_count(size), 90));
            EXPECT_EQ(histogram.counts.back(), voxel_count(size) / 90);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Reduce, KernelTest::cases(), KernelTest::case_name);

TEST(Device, ProgramsThatTheLastWorkDidNotUseAreReleased) {
    Device own(device().info());
    const auto use = [&](VoxelType type) { finite_range(own, upload(own, noise(type, {9, 5, 3})).block); };
    use(VoxelType::uint8);
    const int for_one_type = own.built_programs();
    use(VoxelType::int16);
    own.release_idle_memory();
    EXPECT_GT(own.built_programs(), for_one_type);
    use(VoxelType::uint8);
    own.release_idle_memory();
    EXPECT_EQ(own.built_programs(), for_one_type);
}

TEST(Histogram, OneHotVoxelAndNanDoNotSpoilItsRange) {
    Volume input = noise(VoxelType::float32, {37, 21, 13});
    input.set({1, 1, 1}, 1e30);
    input.set({2, 1, 1}, std::nan(""));
    input.set({3, 1, 1}, -std::numeric_limits<double>::infinity());
    const ValueRange range = display_histogram(device(), upload(device(), input)).range;
    EXPECT_NEAR(range.low, -1000, 10);
    EXPECT_GT(range.high, 990);
    EXPECT_LT(range.high, 16000);
}

TEST(Histogram, AFewBrightVoxelsInEmptySpaceAreKept) {
    for (const VoxelType type : {VoxelType::int16, VoxelType::float32}) {
        Volume input({.type = type, .grid = {.size = {37, 21, 13}}});
        input.set({1, 1, 1}, 3000);
        const Histogram histogram = display_histogram(device(), upload(device(), input));
        EXPECT_GE(histogram.range.high, 3000);
        EXPECT_NEAR(histogram.split(), 1500, 10);
    }
}

TEST(ScanKernels, EqualsARunningSum) {
    for (const KernelStyle style : {KernelStyle::cpu, KernelStyle::gpu}) {
        for (const std::int64_t count : {1, 2048, 2049, is_simulated() ? 5000 : 2048 * 2048 + 5}) {
            std::vector<std::uint32_t> numbers(count);
            for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<std::uint32_t>(1 + i * 7 % 13);
            const Buffer buffer = device(style).upload(numbers);
            EXPECT_EQ(exclusive_scan(device(style), buffer, count),
                      std::accumulate(numbers.begin(), numbers.end(), 0U));
            std::exclusive_scan(numbers.begin(), numbers.end(), numbers.begin(), 0U);
            EXPECT_TRUE(device(style).download<std::uint32_t>(buffer, count) == numbers);
        }
    }
}

TEST(DeviceMemory, StaysWithinItsBudgetAndReusesBuffers) {
    Device small(device().info(), {.memory_budget = 4096});
    Buffer first = small.allocate(3072);
    EXPECT_THAT(error_of([&] { small.allocate(2048); }), HasSubstr("only 4.0 KiB may be used"));
    first = {};
    EXPECT_EQ(small.memory().in_use, 0);
    // The idle buffer must make way.
    first = small.allocate(2048);
    EXPECT_EQ(small.memory().peak, 3072);
}

TEST(DeviceChoice, AWrongChoiceSaysWhatToDo) {
    EXPECT_THROW(choose_devices("fast"), UsageError);
    EXPECT_THAT(error_of([] { choose_devices("99"); }), HasSubstr("voxwright-cli devices"));
}

}  // namespace
}  // namespace voxwright::test
