#include "core/statistics.hpp"

#include <algorithm>
#include <cmath>

#include "core/volume.hpp"

namespace voxwright {

namespace {

template <typename T>
void add_each(Statistics& statistics, std::span<const T> voxels) {
    Statistics running = statistics;  // a local stays in registers
    for (const T voxel : voxels) {
        const auto value = static_cast<double>(voxel);
        if (std::isnan(value)) continue;
        running.min = std::min(running.min, value);
        running.max = std::max(running.max, value);
        running.sum += value;
    }
    statistics = running;
}

/// The compiler vectorises a loop of fixed length. Returns the remaining voxels.
template <typename T>
std::span<const T> add_in_pieces(Statistics& statistics, std::span<const T> voxels) {
    constexpr std::size_t piece = 4096;
    for (; voxels.size() >= piece; voxels = voxels.subspan(piece)) {
        T low = voxels.front();
        T high = low;
        std::conditional_t<sizeof(T) < 4, std::int32_t, std::int64_t> sum = 0;
        for (std::size_t i = 0; i < piece; ++i) {
            const T voxel = voxels[i];
            low = voxel < low ? voxel : low;
            high = voxel > high ? voxel : high;
            sum += voxel;
        }
        statistics = {std::min<double>(statistics.min, low), std::max<double>(statistics.max, high),
                      statistics.sum + sum};
    }
    return voxels;
}

}  // namespace

void Statistics::add(VoxelType type, std::span<const std::byte> bytes) {
    with_type(type, [&]<typename T>(T) {
        std::span<const T> voxels = voxels_in<T>(bytes);
        if constexpr (std::is_integral_v<T>) voxels = add_in_pieces(*this, voxels);
        add_each(*this, voxels);
    });
}

}  // namespace voxwright
