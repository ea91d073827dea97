#include "core/io/label_slices.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <type_traits>

namespace voxwright {

namespace {

template <typename T>
std::uint32_t checked_label(T stored) {
    if constexpr (!std::is_unsigned_v<T>) {
        const auto value = static_cast<double>(stored);
        if (value < 0 || value > UINT32_MAX || value != std::floor(value))
            throw Error("it holds the value {}, which cannot be a label", value);
    }
    return static_cast<std::uint32_t>(stored);  // NOLINT(*-signed-char-misuse,cert-str34-c): it is not negative
}

/// The end of the run that begins at `start`. Long runs are compared with themselves, shifted by one, in blocks.
template <typename T>
std::size_t end_of_run(std::span<const T> voxels, std::size_t start) {
    constexpr std::size_t block = 16;
    std::size_t end = start + 1;
    const auto bytes_at = [&](std::size_t first) { return std::as_bytes(voxels.subspan(first, block)).data(); };
    while (end + block <= voxels.size() && std::memcmp(bytes_at(end - 1), bytes_at(end), block * sizeof(T)) == 0)
        end += block;
    while (end < voxels.size() && voxels[end] == voxels[start]) ++end;
    return end;
}

}  // namespace

std::vector<LabelRun> LabelSlice::read_runs(Reader& reader, std::int64_t z) {
    stored_.resize(reader.header().slice_bytes());
    reader.read(z, stored_);
    std::vector<LabelRun> runs;
    with_type(reader.header().type, [&]<typename T>(T) {
        const std::span<const T> voxels = voxels_in<T>(stored_);
        for (std::size_t start = 0, end = 0; start < voxels.size(); start = end) {
            end = end_of_run(voxels, start);
            if (const std::uint32_t label = checked_label(voxels[start]); label != 0)
                runs.push_back({start, end, label});
        }
    });
    return runs;
}

void LabelSlice::read(Reader& reader, std::int64_t z) {
    const Header& header = reader.header();
    stored_.resize(header.slice_bytes());
    reader.read(z, stored_);
    labels.resize(header.grid.size[0] * header.grid.size[1]);
    with_type(header.type, [&]<typename T>(T) {
        std::ranges::transform(voxels_in<T>(stored_), labels.begin(), [](T stored) { return checked_label(stored); });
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
