#include "filters/convolution/noise_level.hpp"

#include <algorithm>
#include <cmath>

#include "core/compute/lattice.hpp"

namespace voxwright {

namespace {

constexpr std::int64_t noise_cubes = 1 << 14;

/// Each index is followed by the one two voxels further on, so that the lattice holds the corners of small cubes. A
/// scanner's noise is correlated between direct neighbours.
std::vector<std::int32_t> in_pairs(const std::vector<std::int32_t>& indices, std::int64_t length) {
    if (length < 3) return {0};
    std::vector<std::int32_t> pairs;
    for (const std::int32_t index : indices) {
        const std::int32_t first = std::min(index, narrow(length - 3));
        if (pairs.empty() || first > pairs.back()) pairs.insert(pairs.end(), {first, first + 2});
    }
    return pairs;
}

}  // namespace

// Donoho's estimate: the median magnitude of the finest diagonal Haar coefficients, which edges hardly reach.
double measure_noise(const Slabs& volume) {
    Lattice lattice = Lattice::of(volume.size(), noise_cubes);
    Index3 cube{};
    for (int axis = 0; axis < 3; ++axis) {
        lattice.indices.at(axis) = in_pairs(lattice.indices.at(axis), volume.size()[axis]);
        cube[axis] = std::min<std::int64_t>(lattice.size()[axis], 2);
    }
    const std::vector<float> values = lattice.values_in(volume);
    const Index3 size = lattice.size();
    const Index3 cubes{size[0] / cube[0], size[1] / cube[1], size[2] / cube[2]};
    const double lowest = quantile(values, 0);
    std::vector<float> details;
    for (std::int64_t i = 0; i < voxel_count(cubes); ++i) {
        const Index3 place = voxel_at(i, cubes);
        const std::int64_t first = offset_of({place[0] * cube[0], place[1] * cube[1], place[2] * cube[2]}, size);
        double detail = 0;
        bool is_flat = true;
        for (std::int64_t n = 0; n < voxel_count(cube); ++n) {
            const Index3 corner = voxel_at(n, cube);
            const float value = values[first + offset_of(corner, size)];
            detail += (corner[0] + corner[1] + corner[2]) % 2 == 0 ? value : -value;
            is_flat &= value == values[first];
        }
        // Padding and clipped air have no noise, and say nothing of the rest.
        if (!std::isnan(detail) && (!is_flat || values[first] != lowest))
            details.push_back(static_cast<float>(std::abs(detail)));
    }
    // Without noise, the coefficients that are not 0 are those of edges.
    if (10 * std::ranges::count(details, 0) > 3 * std::ssize(details)) return 0;
    constexpr double median_of_normal = 0.6745;
    const double noise = quantile(std::move(details), 0.5) / median_of_normal / std::sqrt(voxel_count(cube));
    return noise > 0 ? rounded_within(noise, {0, noise}) : 0;
}

std::int64_t noise_scratch_bytes(const Index3& size) {
    return Lattice::scratch_bytes(size, 8 * noise_cubes);
}

}  // namespace voxwright
