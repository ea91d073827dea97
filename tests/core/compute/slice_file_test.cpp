#include <random>

#include "core/compute/slice_file.hpp"
#include "tests/support/environment.hpp"

namespace voxwright::test {
namespace {

TEST(SliceFile, GivesBackWhatWasWrittenInWholeOrInPart) {
    const TemporaryFolder folder;
    std::mt19937 random(5);
    for (const std::size_t size : {1, 3, 4, 31, 32, 1001, 1002, 1003, 4096}) {
        SliceFile file(folder.path(), static_cast<std::int64_t>(size), 2);
        std::array slices{std::vector<std::byte>(size), std::vector<std::byte>(size)};
        for (int turn = 0; turn < 200; ++turn) {
            const std::size_t start = turn < 2 || random() % 2 == 0 ? 0 : random() % size;
            const std::span<std::byte> part = std::span(slices.at(turn % 2)).subspan(start);
            const std::size_t usual_run = 1 + random() % 3 * 300;
            for (std::byte value{}; std::byte & own : part)
                own = value = random() % usual_run == 0 ? static_cast<std::byte>(random() % 3) : value;
            file.write(turn % 2, static_cast<std::int64_t>(start), part);

            const std::size_t from = random() % 2 * (random() % size);
            std::vector back(size - from, std::byte{9});
            file.read(turn % 2, static_cast<std::int64_t>(from), back);
            ASSERT_TRUE(std::ranges::equal(back, std::span(slices.at(turn % 2)).subspan(from))) << size << ' ' << turn;
        }
    }
}

}  // namespace
}  // namespace voxwright::test
