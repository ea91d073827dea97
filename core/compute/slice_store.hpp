#pragma once

#include <future>
#include <mutex>

#include "core/compute/block.hpp"
#include "core/compute/slice_file.hpp"
#include "core/ranks.hpp"

namespace voxwright {

/// Out-of-core storage for a volume: an input file, an output file, or a scratch file with this rank's part. Slabs are
/// read and written on other threads while the device computes.
class SliceStore {
public:
    using Source = std::function<void(std::int64_t first, std::span<std::byte> slices)>;
    /// Takes slices in order.
    using Sink = std::function<void(std::span<const std::byte> slices)>;

    /// A transfer in progress between a block and the store.
    struct Transfer {
        std::shared_ptr<std::byte> mapped;
        std::future<void> done;  // last member, so that it finishes before the others are destroyed

        void wait();
    };

    SliceStore(const Header& header, const Path& scratch_folder);
    SliceStore(const Header& header, Source source, Sink sink);

    /// Whether each rank holds only a part.
    [[nodiscard]] bool is_scratch() const { return file_.has_value(); }
    void read(std::int64_t first, std::span<std::byte> slices);
    [[nodiscard]] Transfer start_reading(Device& device, const Block& block, const Slices& slices);
    /// Waits for the previous write first. For a scratch store, the block may hold only some rows of each slice.
    void start_writing(Device& device, const Block& block, const Slices& slices);
    void finish_writing() { writing_.wait(); }

    /// Exchanges data between the ranks, so that each also holds the box that it needs. Boxes must span whole rows.
    void redistribute(Ranks& ranks, const Box& held, const Box& needed);

private:
    void write(const Box& box, std::span<const std::byte> bytes);
    [[nodiscard]] Ranks::Message read(const Box& box) const;

    std::int64_t row_bytes_;
    std::int64_t height_;
    std::optional<SliceFile> file_;
    std::mutex source_mutex_;
    Source source_;
    Sink sink_;
    Transfer writing_;  // last member, since it uses the others
};

}  // namespace voxwright
