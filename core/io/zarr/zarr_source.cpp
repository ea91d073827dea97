#include <algorithm>
#include <cstring>
#include <utility>

#include "core/error.hpp"
#include "core/io/zarr/zarr_chunks.hpp"
#include "core/parallel.hpp"

namespace voxwright {

namespace {

/// Caches one layer of decompressed chunks in a scratch file, since a layer of a wide scan takes gigabytes.
class ZarrSource : public ByteSource {
public:
    ZarrSource(ZarrArray array, const std::array<int, 3>& axes, std::vector<std::int64_t> fixed, Path scratch_folder)
        : array_(std::move(array)),
          chunks_(array_),
          scratch_folder_(std::move(scratch_folder)),
          axes_(axes),
          place_(std::move(fixed)),
          width_(array_.type.bytes) {
        const int count = static_cast<int>(array_.shape.size());
        std::int64_t stride = 1;
        for (int i = 0; i < count; ++i) {
            const int own = array_.order.empty() ? count - 1 - i : array_.order[count - 1 - i];
            if (const auto axis = std::ranges::find(axes, own) - axes.begin(); axis < 3) {
                size_[axis] = array_.shape[own];
                chunk_[axis] = std::min(array_.chunks[own], size_[axis]);
                strides_[axis] = stride;
            } else {
                first_ += place_[own] % array_.chunks[own] * stride;
                place_[own] /= array_.chunks[own];
            }
            stride *= array_.chunks[own];
        }
        across_ = divide_up(size_[0], chunk_[0]);
        const std::int64_t chunks = across_ * divide_up(size_[1], chunk_[1]);
        if (size_[0] * size_[1] > 1 << 30 || chunks > 1 << 22)
            throw Error("its slices would have more than 2³⁰ voxels or 2²² chunks");
        is_unpacked_.resize(chunks);
    }

    void read(std::int64_t offset, std::span<std::byte> bytes) override {
        while (!bytes.empty()) {
            const Index3 start = voxel_at(offset / width_, size_);
            const std::int64_t wanted = std::ssize(bytes) / width_;
            const std::int64_t columns = std::min(wanted, size_[0] - start[0]);
            const std::int64_t rows = columns == size_[0] ? std::min(wanted / columns, size_[1] - start[1]) : 1;
            read_rectangle({start, {columns, rows, 1}}, bytes.data());
            offset += columns * rows * width_;
            bytes = bytes.subspan(columns * rows * width_);
        }
    }

private:
    [[nodiscard]] std::int64_t chunk_bytes() const { return voxel_count(chunk_) * width_; }

    void read_rectangle(const Box& box, std::byte* target) {
        std::vector<std::int64_t> chunks;
        for (std::int64_t row = box.origin[1] / chunk_[1]; row * chunk_[1] < box.origin[1] + box.size[1]; ++row) {
            for (std::int64_t column = box.origin[0] / chunk_[0]; column * chunk_[0] < box.origin[0] + box.size[0];
                 ++column)
                chunks.push_back(row * across_ + column);
        }
        const ScratchFile& file = unpacked(box.origin[2] / chunk_[2], chunks);
        for (const std::int64_t chunk : chunks) {
            const Index3 corner{chunk % across_ * chunk_[0], chunk / across_ * chunk_[1], layer_ * chunk_[2]};
            const Slices columns = Slices{corner[0], chunk_[0]}.within({box.origin[0], box.size[0]});
            const Slices rows = Slices{corner[1], chunk_[1]}.within({box.origin[1], box.size[1]});
            rows_.resize(rows.count * chunk_[0] * width_);
            file.read(chunk * chunk_bytes() +
                          offset_of({0, rows.first - corner[1], box.origin[2] - corner[2]}, chunk_) * width_,
                      rows_);
            for (std::int64_t y = 0; y < rows.count; ++y) {
                std::memcpy(
                    target + offset_of({columns.first - box.origin[0], rows.first + y - box.origin[1], 0}, box.size) *
                                 width_,
                    &rows_[(y * chunk_[0] + columns.first - corner[0]) * width_], columns.count * width_);
            }
        }
    }

    const ScratchFile& unpacked(std::int64_t layer, std::vector<std::int64_t> chunks) {
        if (!file_) file_ = ScratchFile::for_bytes(scratch_folder_, std::ssize(is_unpacked_) * chunk_bytes());
        const ScratchFile& file = *file_;
        if (std::exchange(layer_, layer) != layer) is_unpacked_.assign(is_unpacked_.size(), false);
        std::erase_if(chunks, [&](std::int64_t chunk) { return is_unpacked_[chunk]; });
        if (chunks.empty()) return file;
        const auto unpack = [&, stored = std::vector<std::byte>(), place = place_](std::int64_t i) mutable {
            const Index3 numbers{chunks[i] % across_, chunks[i] / across_, layer};
            for (int axis = 0; axis < 3; ++axis) {
                if (axes_[axis] >= 0) place[axes_[axis]] = numbers[axis];
            }
            stored.resize(array_.chunk_bytes());
            chunks_.read(place, stored);
            const bool is_in_order =
                std::ssize(stored) == chunk_bytes() && strides_ == Index3{1, chunk_[0], chunk_[0] * chunk_[1]};
            is_in_order ? file.write(chunks[i] * chunk_bytes(), stored)
                        : file.write(chunks[i] * chunk_bytes(), in_order(stored));
        };
        constexpr std::int64_t most_bytes_at_once = 64 << 20;
        for_each_in_parallel(std::ssize(chunks), unpack,
                             divide_up(std::ssize(chunks) * array_.chunk_bytes(), most_bytes_at_once));
        for (const std::int64_t chunk : chunks) is_unpacked_[chunk] = true;
        return file;
    }

    [[nodiscard]] std::vector<std::byte> in_order(const std::vector<std::byte>& stored) const {
        std::vector<std::byte> values(chunk_bytes());
        const std::int64_t run = strides_[0] == 1 ? chunk_[0] : 1;
        for (std::int64_t i = 0; i < voxel_count(chunk_); i += run) {
            const auto [x, y, z] = voxel_at(i, chunk_);
            std::memcpy(&values[i * width_],
                        &stored[(first_ + x * strides_[0] + y * strides_[1] + z * strides_[2]) * width_], run * width_);
        }
        return values;
    }

    ZarrArray array_;
    ZarrChunks chunks_;
    Path scratch_folder_;
    std::array<int, 3> axes_;
    /// The chunk's index along the other axes, and the offset of the selected values within it.
    std::vector<std::int64_t> place_;
    std::int64_t first_ = 0;
    std::int64_t width_;
    Index3 size_{1, 1, 1};
    Index3 chunk_{1, 1, 1};
    Index3 strides_{};
    std::int64_t across_ = 1;

    std::optional<ScratchFile> file_;
    std::int64_t layer_ = -1;
    std::vector<bool> is_unpacked_;
    std::vector<std::byte> rows_;
};

}  // namespace

std::unique_ptr<ByteSource> bytes_in_zarr(ZarrArray array, const std::array<int, 3>& axes,
                                          std::vector<std::int64_t> fixed, Path scratch_folder) {
    return std::make_unique<ZarrSource>(std::move(array), axes, std::move(fixed), std::move(scratch_folder));
}

}  // namespace voxwright
