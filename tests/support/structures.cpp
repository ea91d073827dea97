#include "tests/support/structures.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace voxwright::test {

Volume mask_where(const Grid& grid, const std::function<bool(const Vector3&)>& holds) {
    return make_volume({VoxelType::uint8, Kind::mask, grid},
                       [&](const Index3& at) { return holds(grid.position_of(centre_of(at))) ? 1 : 0; });
}

Volume random_balls(const Grid& grid, int count, double largest, unsigned seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<double> share;
    std::vector<std::pair<Vector3, double>> balls(count);
    for (auto& [centre, radius] : balls) {
        centre = grid.position_of(Vector3{share(random), share(random), share(random)} * centre_of(grid.size));
        radius = std::lerp(1.0, largest, share(random));
    }
    return mask_where(grid, [&](const Vector3& position) {
        return std::ranges::any_of(balls,
                                   [&](const auto& ball) { return glm::distance(position, ball.first) < ball.second; });
    });
}

bool is_near_segment(const Vector3& position, const Vector3& from, const Vector3& to, double radius) {
    const double share = std::clamp(glm::dot(position - from, to - from) / glm::dot(to - from, to - from), 0.0, 1.0);
    return glm::distance(position, glm::mix(from, to, share)) < radius;
}

Volume noisy_volume(const Header& header, double deviation, const std::function<double(const Index3&)>& value) {
    std::mt19937 random(7);
    std::normal_distribution<double> normal;
    return make_volume(header, [&](const Index3& at) {
        const double own = value(at) + deviation * normal(random);
        return header.type == VoxelType::float32
                   ? own
                   : std::clamp(std::round(own), lowest_value(header.type), highest_value(header.type));
    });
}

Table table_after(const Volume& input, const std::vector<std::string>& steps, Device& on) {
    return *reports_of(on, input, steps).back().result.as<Table>();
}

double cell_of(const Table& table, const std::string& column, std::uint32_t label) {
    return table.values(column).at(table.row_of(label).value_or(SIZE_MAX));
}

double mean_where(const Volume& volume, const std::function<bool(const Index3&)>& counts) {
    double sum = 0;
    double count = 0;
    for_each_voxel(volume.size(), [&](const Index3& at) {
        if (!counts(at)) return;
        sum += volume.at(at);
        ++count;
    });
    return sum / count;
}

}  // namespace voxwright::test
