#pragma once

#include <map>
#include <mutex>

#include "core/io/zarr/zarr_array.hpp"

namespace voxwright {

/// Reads and decodes the chunks of an array. Of a shard it reads only the index and the chunk that is asked for.
/// Threads may read concurrently.
class ZarrChunks {
public:
    explicit ZarrChunks(ZarrArray array) : array_(std::move(array)) {}

    /// `place` is the chunk's index along each axis. A chunk that is not stored holds the fill value.
    void read(const std::vector<std::int64_t>& place, std::span<std::byte> values);

private:
    struct Extent;
    struct Shard;
    /// The level of sharding, and the shard's index along each axis.
    using ShardKey = std::pair<std::size_t, std::vector<std::int64_t>>;

    /// The size of the shards of a level; past the last level, that of the chunks.
    [[nodiscard]] const std::vector<std::int64_t>& shape_on(std::size_t level) const;
    /// The index along each axis of the shard on `level` that holds the chunk at `place`.
    [[nodiscard]] std::vector<std::int64_t> place_on(std::size_t level, std::vector<std::int64_t> place) const;
    [[nodiscard]] std::shared_ptr<const Shard> load_shard(std::size_t level, Extent extent) const;
    std::shared_ptr<const Shard> cached_shard(const ShardKey& key, const Extent& extent);
    /// Narrows `extent` from a shard to its part that holds the chunk. Returns false if there is none.
    bool enter_shard(std::size_t level, const std::vector<std::int64_t>& place, Extent& extent);

    ZarrArray array_;
    std::mutex mutex_;
    std::map<ShardKey, std::shared_ptr<const Shard>> shards_;
    std::size_t cached_bytes_ = 0;
};

}  // namespace voxwright
