#include "core/io/zarr/zarr_chunks.hpp"

#include <algorithm>
#include <numeric>

#include "core/error.hpp"

namespace voxwright {

namespace {

/// Each entry of a shard's index is an offset and a length.
constexpr std::int64_t shard_entry_bytes = 16;
constexpr std::size_t most_cached_shard_bytes = 64 << 20;

std::int64_t product_of_sides(const std::vector<std::int64_t>& sides) {
    return std::accumulate(sides.begin(), sides.end(), std::int64_t{1}, std::multiplies{});
}

std::uint64_t shard_index_number(std::span<const std::byte> index, std::int64_t offset, bool is_big_endian) {
    std::uint64_t number = 0;
    for (int i = 0; i < 8; ++i)
        number = number << 8 | std::to_integer<std::uint64_t>(index[offset + (is_big_endian ? i : 7 - i)]);
    return number;
}

}  // namespace

/// A range of the bytes of a file, or of a shard that had to be decoded whole.
struct ZarrChunks::Extent {
    std::string key;
    Path file;
    std::shared_ptr<const std::vector<std::byte>> decoded;
    std::int64_t start = 0;
    std::int64_t count = 0;

    [[noreturn]] void fail() const { throw Error("its chunk '{}' is damaged or cut off", key); }

    [[nodiscard]] Extent part(std::uint64_t offset, std::uint64_t bytes) const {
        const auto whole = static_cast<std::uint64_t>(count);
        if (offset > whole || bytes > whole - offset) fail();
        return {key, file, decoded, start + static_cast<std::int64_t>(offset), static_cast<std::int64_t>(bytes)};
    }

    /// Returns the number of bytes of `target` that were filled.
    [[nodiscard]] std::size_t decode(std::span<const ZarrCodec> codecs, std::span<std::byte> target) const {
        if (count > most_encoded_bytes(std::ssize(target))) fail();
        std::vector<std::byte> encoded(count);
        if (decoded) {
            std::copy_n(decoded->begin() + start, count, encoded.begin());
        } else if (count > 0) {
            bytes_in_file(file, {start, count})->read(0, encoded);
        }
        const auto filled = decode_zarr_bytes(codecs, std::move(encoded), target);
        if (!filled) fail();
        return filled->size();
    }
};

struct ZarrChunks::Shard {
    Extent extent;
    std::vector<std::byte> index;
};

const std::vector<std::int64_t>& ZarrChunks::shape_on(std::size_t level) const {
    return level < array_.shardings.size() ? array_.shardings[level].shape : array_.chunks;
}

std::vector<std::int64_t> ZarrChunks::place_on(std::size_t level, std::vector<std::int64_t> place) const {
    for (std::size_t axis = 0; axis < place.size(); ++axis) place[axis] /= shape_on(level)[axis] / array_.chunks[axis];
    return place;
}

std::shared_ptr<const ZarrChunks::Shard> ZarrChunks::load_shard(std::size_t level, Extent extent) const {
    const ZarrSharding& sharding = array_.shardings[level];
    std::int64_t entries = 1;
    for (const int axis : sharding.order) entries *= sharding.shape[axis] / shape_on(level + 1)[axis];
    if (!sharding.codecs.empty()) {
        // Compressing data that does not compress adds a header to each chunk, and a little to its size.
        const std::int64_t values = product_of_sides(sharding.shape) * array_.type.bytes;
        auto decoded = std::make_shared<std::vector<std::byte>>(values + values / 8 + 128 * entries + 4096);
        decoded->resize(extent.decode(sharding.codecs, *decoded));
        extent = {extent.key, {}, decoded, 0, std::ssize(*decoded)};
    }
    const std::int64_t stored = entries * shard_entry_bytes + 4 * std::ssize(sharding.index_codecs);
    const Extent encoded = extent.part(sharding.is_index_first ? 0 : extent.count - stored, stored);
    std::vector<std::byte> index(entries * shard_entry_bytes);
    if (encoded.decode(sharding.index_codecs, index) != index.size()) extent.fail();
    return std::make_shared<Shard>(Shard{std::move(extent), std::move(index)});
}

std::shared_ptr<const ZarrChunks::Shard> ZarrChunks::cached_shard(const ShardKey& key, const Extent& extent) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = shards_.find(key); known != shards_.end()) return known->second;
    if (cached_bytes_ > most_cached_shard_bytes) {
        shards_.clear();
        cached_bytes_ = 0;
    }
    const auto shard = load_shard(key.first, extent);
    constexpr std::size_t overhead = 1024;
    cached_bytes_ += overhead + shard->index.size() + (shard->extent.decoded ? shard->extent.decoded->capacity() : 0);
    return shards_[key] = shard;
}

bool ZarrChunks::enter_shard(std::size_t level, const std::vector<std::int64_t>& place, Extent& extent) {
    const ZarrSharding& sharding = array_.shardings[level];
    const auto shard = cached_shard({level, place_on(level, place)}, extent);
    const std::vector<std::int64_t> inner = place_on(level + 1, place);
    std::int64_t entry = 0;
    for (const int axis : sharding.order) {
        const std::int64_t count = sharding.shape[axis] / shape_on(level + 1)[axis];
        entry = entry * count + inner[axis] % count;
    }
    const auto offset = shard_index_number(shard->index, entry * shard_entry_bytes, sharding.is_index_big_endian);
    const auto bytes = shard_index_number(shard->index, entry * shard_entry_bytes + 8, sharding.is_index_big_endian);
    if (offset == UINT64_MAX && bytes == UINT64_MAX) return false;
    extent = shard->extent.part(offset, bytes);
    return true;
}

void ZarrChunks::read(const std::vector<std::int64_t>& place, std::span<std::byte> values) {
    Extent extent{array_.key_of(place_on(0, place))};
    extent.file = array_.folder / extent.key;
    const auto status = std::filesystem::status(extent.file);
    if (!exists(status)) return array_.fill_chunk(values);
    if (!is_regular_file(status)) extent.fail();
    extent.count = static_cast<std::int64_t>(file_size(extent.file));
    for (std::size_t level = 0; level < array_.shardings.size(); ++level) {
        if (!enter_shard(level, place, extent)) return array_.fill_chunk(values);
    }
    if (extent.decode(array_.codecs, values) != values.size()) extent.fail();
}

}  // namespace voxwright
