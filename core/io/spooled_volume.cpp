#include "core/io/spooled_volume.hpp"

#include <zstd.h>

namespace voxwright {

void SpooledVolume::read(std::int64_t first, std::span<std::byte> slices) {
    const std::size_t bytes = header_.slice_bytes();
    std::vector<std::byte> frame;
    for (; !slices.empty(); slices = slices.subspan(bytes), ++first) {
        frame.resize(offsets_.at(first + 1) - offsets_.at(first));
        file_.read(offsets_[first], frame);
        if (ZSTD_decompress(slices.data(), bytes, frame.data(), frame.size()) != bytes)
            throw Error("A temporary file is damaged.");
    }
}

void SpooledVolume::write(std::span<const std::byte> slices) {
    const std::size_t bytes = header_.slice_bytes();
    std::vector<std::byte> frame(ZSTD_compressBound(bytes));
    for (; !slices.empty(); slices = slices.subspan(bytes)) {
        const std::size_t size = ZSTD_compress(frame.data(), frame.size(), slices.data(), bytes, 1);
        if (ZSTD_isError(size) != 0) throw Error("Cannot compress the labels: {}.", ZSTD_getErrorName(size));
        file_.write(offsets_.back(), std::span(frame).first(size));
        offsets_.push_back(offsets_.back() + static_cast<std::int64_t>(size));
    }
}

}  // namespace voxwright
