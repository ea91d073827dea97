#include "core/io/label_slices.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

namespace voxwright {

void LabelSlice::read(Reader& reader, std::int64_t z) {
    const Header& header = reader.header();
    stored_.resize(header.slice_bytes());
    reader.read(z, stored_);
    labels.resize(header.grid.size[0] * header.grid.size[1]);
    with_type(header.type, [&]<typename T>(T) {
        std::ranges::transform(voxels_in<T>(stored_), labels.begin(), [](T stored) {
            if constexpr (!std::is_unsigned_v<T>) {
                const auto value = static_cast<double>(stored);
                if (value < 0 || value > UINT32_MAX || value != std::floor(value))
                    throw Error("it holds the value {}, which cannot be a label", value);
            }
            return static_cast<std::uint32_t>(stored);  // NOLINT(*-signed-char-misuse,cert-str34-c): it is not negative
        });
    });
}

void store_labels(std::span<const std::uint32_t> labels, VoxelType type, std::span<std::byte> bytes,
                  std::size_t stride) {
    with_type(type, [&]<typename T>(T) {
        const std::span<T> voxels = writable_voxels_in<T>(bytes);
        for (std::size_t i = 0; i < labels.size(); ++i) voxels[i * stride] = static_cast<T>(labels[i]);
    });
}

}  // namespace voxwright
