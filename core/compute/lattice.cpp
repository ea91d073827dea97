#include "core/compute/lattice.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/compute/region_rows.hpp"

namespace voxwright {

Lattice Lattice::of(const Index3& size, std::int64_t most_voxels) {
    Index3 counts = size;
    for (std::int64_t percent = 105; voxel_count(counts) > most_voxels; percent += percent / 20) {
        for (int axis = 0; axis < 3; ++axis) counts[axis] = divide_up(100 * size[axis], percent);
    }
    Lattice lattice;
    for (int axis = 0; axis < 3; ++axis) {
        for (std::int64_t i = 0; i < counts[axis]; ++i) {
            const double jitter = std::fmod(0.5 + static_cast<double>(i) * std::numbers::phi, 1);
            const auto within = static_cast<std::int64_t>(jitter * static_cast<double>(size[axis]));
            lattice.indices.at(axis).push_back(narrow((i * size[axis] + within) / counts[axis]));
        }
    }
    return lattice;
}

std::vector<float> Lattice::values_in(const Slabs& volume) const {
    Device& device = volume.device();
    const std::optional<Slabs> sample = volume.sample();
    std::vector<float> values;
    volume.visit_with(sample.value_or(volume), {}, [&](const Slab& slab, const Block& block, const Block& flags) {
        std::vector<std::int32_t> listed = indices[0];
        listed.insert(listed.end(), indices[1].begin(), indices[1].end());
        Index3 own{size()[0], size()[1], 0};
        for (const std::int32_t z : indices[2]) {
            if (z < slab.first || z >= slab.end()) continue;
            listed.push_back(narrow(z - slab.first));
            ++own[2];
        }
        const std::int64_t count = voxel_count(own);
        if (count == 0) return;
        const Buffer found = device.allocate(4 * count);
        device.launch_each(
            Program{{"common/sample.cl", "common/region_rows.cl", "common/lattice.cl"}}.define("INPUT", block.type),
            "gather_lattice", count,
            {block.buffer, flags.buffer, sample ? 1 : 0, block.shape(),
             RegionRows(volume.header, block.box).upload(device), device.upload(listed), as_int4(own), found});
        std::ranges::copy(device.download<float>(found, count), std::back_inserter(values));
    });
    return volume.ranks().share(std::move(values));
}

std::int64_t Lattice::scratch_bytes(const Index3& size, std::int64_t most_voxels) {
    constexpr std::int64_t rounding = 512;
    return 4 * (std::min(voxel_count(size), most_voxels) + size[0] + size[1] + size[2]) + RegionRows::bytes(size) +
           rounding;
}

double quantile(std::vector<float> values, double share) {
    std::erase_if(values, [](float value) { return std::isnan(value); });
    if (values.empty()) return NAN;
    const auto ranked = values.begin() + std::llround(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, ranked);
    return *ranked;
}

}  // namespace voxwright
