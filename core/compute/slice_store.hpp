#pragma once

#include <future>
#include <mutex>

#include "core/compute/block.hpp"
#include "core/compute/slice_file.hpp"
#include "core/ranks.hpp"

namespace voxwright {

/// Where the voxels of a volume lie that is not on the device: in a file that is read, in one that is written, or in a
/// scratch file that holds this rank's part. Slabs come and go on other threads, while the device computes.
class SliceStore {
public:
    using Source = std::function<void(std::int64_t first, std::span<std::byte> slices)>;
    /// Takes slices in order.
    using Sink = std::function<void(std::span<const std::byte> slices)>;

    /// Bytes on their way between a block and the store.
    struct Transfer {
        std::shared_ptr<std::byte> mapped;
        std::future<void> done;  // last, so that it ends first

        void wait();
    };

    SliceStore(const Header& header, const Path& scratch_folder);
    SliceStore(const Header& header, Source source, Sink sink);

    /// Whether each rank holds only a part.
    [[nodiscard]] bool is_scratch() const { return file_.has_value(); }
    void read(std::int64_t first, std::span<std::byte> slices);
    [[nodiscard]] Transfer start_reading(Device& device, const Block& block, const Slices& slices);
    /// Waits for the last write. The block may hold just some rows of each slice, if this is scratch.
    void start_writing(Device& device, const Block& block, const Slices& slices);
    void finish_writing() { writing_.wait(); }

    /// Copies between the ranks, so that each also holds the box that it needs. Boxes hold whole rows.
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
    Transfer writing_;  // last, since it uses the rest
};

}  // namespace voxwright
