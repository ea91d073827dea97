#include "tests/support/two_contrasts.hpp"

#include <random>

namespace voxwright::test {

Grid contrast_grid() {
    return {.size = {37, 30, 26}, .oriented = true, .physical = true};
}

Grid oblique_contrast_grid() {
    Grid grid{.size = {44, 44, 25},
              .spacing = {1.2, 1.2, 1.3},
              .axes = {{0.8, 0.6, 0}, {-0.6, 0.8, 0}, {0, 0, 1}},
              .oriented = true,
              .physical = true};
    grid.origin = Vector3{18, 14.5, 12.5} - grid.position_of({21.5, 21.5, 12});
    return grid;
}

int true_class_at(const Vector3& position, double shift) {
    if (position[1] < 5.5) return 2;
    return glm::distance(position, Vector3{12 + shift, 18, 11}) < 7 ? 3 : 0;
}

Volume first_contrast(unsigned seed) {
    std::mt19937 random(seed);
    std::normal_distribution<double> normal;
    return make_volume({.type = VoxelType::int16, .grid = contrast_grid()}, [&](const Index3& at) {
        return (true_class_at(centre_of(at)) == 2 ? 900 : 500) + 20 * normal(random);
    });
}

Volume second_contrast(const Grid& grid, double shift, double factor) {
    std::mt19937 random(99);
    std::normal_distribution<double> normal;
    // The ball is dark, so a volume that counted as 0 beyond its edge would be taken for it there.
    return make_volume({.type = VoxelType::float32, .grid = grid}, [&](const Index3& at) {
        return factor * ((true_class_at(grid.position_of(centre_of(at)), shift) == 3 ? 3 : 8) + 0.3 * normal(random));
    });
}

Volume contrast_strokes(double shift) {
    return make_volume({.kind = Kind::labels, .grid = contrast_grid()}, [&](const Index3& at) {
        return at[0] % 2 == 0 && at[1] % 2 == 0 && at[2] % 4 == 1 ? std::max(true_class_at(centre_of(at), shift), 1)
                                                                  : 0;
    });
}

double dice_of_class(const Volume& labels, int label, double shift) {
    double common = 0;
    double total = 0;
    for_each_voxel(labels.size(), [&](const Index3& at) {
        const bool is_found = labels.at(at) == label;
        const bool is_true = true_class_at(labels.header().grid.position_of(centre_of(at)), shift) == label;
        common += is_found && is_true ? 1 : 0;
        total += (is_found ? 1 : 0) + (is_true ? 1 : 0);
    });
    return 2 * common / total;
}

}  // namespace voxwright::test
