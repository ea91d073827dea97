#include "tests/support/particles.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright::test {

void for_each_neighbour(const Index3& voxel, const Index3& size, int connectivity,
                        const std::function<void(const Index3&)>& visit) {
    for_each_offset({1, 1, 1}, [&](const Index3& step) {
        const std::int64_t steps = 3 - std::ranges::count(step, 0);
        const Index3 to{voxel[0] + step[0], voxel[1] + step[1], voxel[2] + step[2]};
        const int most_steps = connectivity == 6 ? 1 : connectivity == 18 ? 2 : 3;
        if (steps > 0 && steps <= most_steps && nearest_voxel(voxel, step, size) == to) visit(to);
    });
}

Volume flooded(const Volume& volume, int connectivity, bool by_value) {
    Volume labels({.type = VoxelType::uint32, .kind = Kind::labels, .grid = volume.header().grid});
    int count = 0;
    for_each_voxel(volume.size(), [&](const Index3& seed) {
        const auto is_open = [&](const Index3& voxel) {
            return labels.at(voxel) == 0 &&
                   (by_value ? volume.at(voxel) == volume.at(seed) : std::abs(volume.at(voxel)) > 0);
        };
        if (!is_open(seed)) return;
        labels.set(seed, ++count);
        for (std::vector<Index3> front{seed}; !front.empty();) {
            const Index3 from = front.back();
            front.pop_back();
            for_each_neighbour(from, volume.size(), connectivity, [&](const Index3& to) {
                if (!is_open(to)) return;
                labels.set(to, count);
                front.push_back(to);
            });
        }
    });
    return labels;
}

bool is_on_border(const Index3& voxel, const Index3& size) {
    for (int axis = 0; axis < 3; ++axis) {
        if (size[axis] > 1 && (voxel[axis] == 0 || voxel[axis] == size[axis] - 1)) return true;
    }
    return false;
}

bool Ellipsoid::holds(const Vector3& position) const {
    Vector3 way = position - centre;
    for (const int first : {1, 0}) {
        const double a = way[first];
        const double b = way[first + 1];
        way[first] = a * std::cos(angle) + b * std::sin(angle);
        way[first + 1] = b * std::cos(angle) - a * std::sin(angle);
    }
    return glm::length(Vector3{way[0] / radii[0], way[1] / radii[1], way[2] / radii[2]}) <= 1;
}

Volume mask_of(const Grid& grid, const std::vector<Ellipsoid>& ellipsoids) {
    return make_volume({.kind = Kind::mask, .grid = grid}, [&](const Index3& voxel) {
        const Vector3 position = grid.position_of(centre_of(voxel));
        return std::ranges::any_of(ellipsoids, [&](const Ellipsoid& one) { return one.holds(position); }) ? 1 : 0;
    });
}

Volume grains() {
    const Grid grid{.size = {67, 49, 41}};
    const Volume mask = mask_of(
        grid,
        {{{18, 20, 20}, {12, 12, 12}}, {{36, 22, 20}, {8, 8, 8}}, {{54, 36, 20}, {5, 5, 5}}, {{64, 6, 36}, {7, 7, 7}}});
    const Volume first = noise(VoxelType::int8, grid.size, 1);
    const Volume second = noise(VoxelType::int8, grid.size, 2);
    return make_volume(VoxelType::uint8, grid.size, [&](const Index3& at) {
        return std::round(40 + 80 * mask.at(at) + (first.at(at) + second.at(at)) / 8);
    });
}

Volume with_kind(const Volume& volume, Kind kind) {
    Header header = volume.header();
    header.kind = kind;
    return make_volume(header, [&](const Index3& voxel) { return volume.at(voxel); });
}

Volume spiral(std::int64_t side) {
    Volume mask({.kind = Kind::mask, .grid = {.size = {side, side, side}}});
    Index3 at{};
    std::array<std::int64_t, 2> way{1, 0};
    for (std::int64_t arm = 0, length = side - 1; length > 0; ++arm) {
        for (std::int64_t i = 0; i < length; ++i, at = {at[0] + way[0], at[1] + way[1], 0}) {
            for (std::int64_t z = 0; z < side; z += 2) mask.set({at[0], at[1], z}, 1);
        }
        way = {-way[1], way[0]};
        if (arm > 0 && arm % 2 == 0) length -= 2;
    }
    // The layers are linked in turn at their inner and outer ends.
    for (std::int64_t z = 0; z < side; ++z) mask.set(z % 4 == 3 ? Index3{0, 0, z} : Index3{at[0], at[1], z}, 1);
    for (std::int64_t z = 0; z < side; z += 2) mask.set({at[0], at[1], z}, 1);
    return mask;
}

}  // namespace voxwright::test
