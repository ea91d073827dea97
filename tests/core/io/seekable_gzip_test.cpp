#include <algorithm>
#include <random>
#include <span>
#include <vector>

#include "core/io/raw/byte_source.hpp"
#include "core/io/raw/gzip.hpp"
#include "tests/support/environment.hpp"

namespace voxwright::test {
namespace {

class SeekableGzip : public testing::Test {
protected:
    static constexpr std::int64_t mebibyte = 1 << 20;
    static constexpr std::int64_t skipped = 352;

    /// Two members, of runs that repeat, so that the data after any place refers back across it.
    SeekableGzip() : bytes_(skipped + 13 * mebibyte) {
        std::vector<std::byte> words(5000);
        std::minstd_rand random(static_cast<unsigned>(words.size()));
        for (std::byte& byte : words) byte = static_cast<std::byte>(random());
        for (std::size_t at = 0; at < bytes_.size(); at += 100)
            std::copy_n(&words[random() % 4900], std::min<std::size_t>(100, bytes_.size() - at), &bytes_[at]);
        const std::span<const std::byte> all = bytes_;
        write_text(path_, packed(all.first(skipped + 8 * mebibyte)) + packed(all.subspan(skipped + 8 * mebibyte)));
    }

    [[nodiscard]] std::string packed(std::span<const std::byte> bytes) const {
        ByteWriter writer(path_);
        writer.start_packing();
        writer.write(bytes);
        writer.finish();
        return read_text(path_);
    }

    [[nodiscard]] std::unique_ptr<ByteSource> open() const {
        return bytes_in_file(path_, {0, 13 * mebibyte, true, skipped});
    }

    [[nodiscard]] bool reads_right(ByteSource& source, std::int64_t offset) const {
        std::vector<std::byte> found(mebibyte);
        source.read(offset, found);
        return std::equal(found.begin(), found.end(), bytes_.begin() + skipped + offset);
    }

    TemporaryFolder folder_;
    Path path_ = folder_ / "a.gz";
    std::vector<std::byte> bytes_;
};

TEST_F(SeekableGzip, AnyPlaceIsReadRightInAnyOrderAndByAnySource) {
    const auto first = open();
    for (const std::int64_t offset : {12 * mebibyte, 4 * mebibyte - 5, 8 * mebibyte, std::int64_t{0}, 9 * mebibyte + 1,
                                      4 * mebibyte, 12 * mebibyte}) {
        EXPECT_TRUE(reads_right(*first, offset)) << offset;
        EXPECT_TRUE(reads_right(*open(), offset)) << offset;
    }
}

TEST_F(SeekableGzip, TheChecksumIsVerifiedAfterACheckpointToo) {
    std::string damaged = read_text(path_);
    damaged[damaged.size() - 6] ^= 1;
    write_text(path_, damaged);
    const auto first = open();
    EXPECT_THAT(error_of([&] { static_cast<void>(reads_right(*first, 12 * mebibyte)); }),
                testing::HasSubstr("damaged"));
    EXPECT_THAT(error_of([&] { static_cast<void>(reads_right(*open(), 12 * mebibyte)); }),
                testing::HasSubstr("damaged"));
    EXPECT_TRUE(reads_right(*first, 11 * mebibyte));
}

TEST_F(SeekableGzip, AReplacedFileDoesNotUseTheCheckpointsOfTheOld) {
    const auto first = open();
    EXPECT_TRUE(reads_right(*first, 5 * mebibyte));
    std::rotate(bytes_.begin(), bytes_.begin() + 777, bytes_.end());
    write_text(path_, packed(bytes_));
    EXPECT_TRUE(reads_right(*open(), 5 * mebibyte));
}

}  // namespace
}  // namespace voxwright::test
