#include "core/io/raw/seekable_gzip.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include <fmt/format.h>

#include "core/io/files/shared_while_open.hpp"
#include "core/io/raw/gzip.hpp"

namespace voxwright {

namespace {

/// A checkpoint takes about 85 KiB.
constexpr std::int64_t most_gzip_checkpoints = 256;
constexpr std::int64_t least_checkpoint_interval = 4 << 20;

/// Checkpoints by their offset in the unpacked data. None is ever changed or removed.
class GzipIndex {
public:
    using Entry = std::pair<const std::int64_t, GzipReader::Checkpoint>;

    /// The last at or before the offset, or null.
    [[nodiscard]] const Entry* before(std::int64_t offset) const {
        const std::scoped_lock lock(mutex_);
        const auto next = checkpoints_.upper_bound(offset);
        return next == checkpoints_.begin() ? nullptr : &*std::prev(next);
    }

    void add(std::int64_t offset, const GzipReader& gzip) {
        const std::scoped_lock lock(mutex_);
        if (!checkpoints_.contains(offset)) checkpoints_.emplace(offset, gzip.checkpoint());
    }

private:
    mutable std::mutex mutex_;
    std::map<std::int64_t, GzipReader::Checkpoint> checkpoints_;
};

class GzipBytes final : public ByteSource {
public:
    GzipBytes(File file, const StoredBytes& stored)
        : file_(std::move(file)),
          stored_(stored),
          interval_(std::max(least_checkpoint_interval, stored.count / most_gzip_checkpoints)) {
        static SharedWhileOpen<GzipIndex> open;
        index_ = open.find_or_make(
            fmt::format("{} {} {} {}", identity_of(file_.get()), stored.start, stored.skipped, stored.count),
            [] { return std::make_shared<GzipIndex>(); });
    }

    void read(std::int64_t offset, std::span<std::byte> bytes) override {
        // After an error the decoder's place is unknown, so it is kept only on success.
        std::unique_ptr<GzipReader> gzip = decoder_before(offset);
        const std::int64_t end = offset + std::ssize(bytes);
        while (unpacked_ < end) {
            const std::int64_t next_checkpoint = (std::max<std::int64_t>(unpacked_, 0) / interval_ + 1) * interval_;
            const std::int64_t stop = std::min(unpacked_ < offset ? offset : end, next_checkpoint);
            if (unpacked_ < offset) {
                gzip->skip(stop - unpacked_);
            } else {
                gzip->read(bytes.subspan(unpacked_ - offset, stop - unpacked_));
            }
            unpacked_ = stop;
            if (stop == next_checkpoint) index_->add(stop, *gzip);
        }
        if (unpacked_ == stored_.count) gzip->verify_end();
        gzip_ = std::move(gzip);
    }

private:
    /// The decoder that is nearest to the offset and not past it. Sets `unpacked_` to its place.
    std::unique_ptr<GzipReader> decoder_before(std::int64_t offset) {
        std::unique_ptr<GzipReader> current = std::move(gzip_);
        const GzipIndex::Entry* known = index_->before(offset);
        if (current && unpacked_ <= offset && (known == nullptr || known->first <= unpacked_)) return current;
        if (known != nullptr) {
            unpacked_ = known->first;
            return std::make_unique<GzipReader>(file_.get(), known->second);
        }
        fseeko(file_.get(), stored_.start, SEEK_SET);
        unpacked_ = -stored_.skipped;
        return std::make_unique<GzipReader>(file_.get());
    }

    File file_;
    StoredBytes stored_;
    std::int64_t interval_;
    std::shared_ptr<GzipIndex> index_;
    std::unique_ptr<GzipReader> gzip_;
    std::int64_t unpacked_ = 0;
};

}  // namespace

std::unique_ptr<ByteSource> bytes_in_gzip(File file, const StoredBytes& stored) {
    return std::make_unique<GzipBytes>(std::move(file), stored);
}

}  // namespace voxwright
