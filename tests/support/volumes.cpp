#include "tests/support/volumes.hpp"

#include <cmath>
#include <random>

#include "app/document/catalogue.hpp"
#include "core/pipeline/runner.hpp"
#include "core/pipeline/step_text.hpp"

namespace voxwright::test {

void for_each_voxel(const Index3& size, const std::function<void(const Index3&)>& visit) {
    for (std::int64_t offset = 0; offset < voxel_count(size); ++offset) visit(voxel_at(offset, size));
}

Volume make_volume(const Header& header, const std::function<double(const Index3&)>& value) {
    Volume volume(header);
    for_each_voxel(volume.size(), [&](const Index3& voxel) { volume.set(voxel, value(voxel)); });
    return volume;
}

Volume make_volume(VoxelType type, const Index3& size, const std::function<double(const Index3&)>& value) {
    return make_volume({.type = type, .grid = {.size = size}}, value);
}

Volume noise(VoxelType type, const Index3& size, unsigned seed) {
    std::mt19937 random(seed);
    const bool real = type == VoxelType::float32;
    std::uniform_real_distribution<double> values(real ? -1000 : lowest_value(type),
                                                  real ? 1000 : highest_value(type) + 1);
    return make_volume(type, size, [&](const Index3&) { return real ? values(random) : std::floor(values(random)); });
}

Volume random_mask(VoxelType type, const Index3& size, double share, unsigned seed) {
    std::mt19937 random(seed);
    std::bernoulli_distribution is_set(share);
    // Any value but zero is foreground.
    const double odd_value = lowest_value(type) < 0 ? -3 : highest_value(type) / 2 + 0.5;
    return make_volume(type, size, [&](const Index3& voxel) {
        const double value = voxel[1] % 2 == 0 ? 1 : odd_value;
        return is_set(random) ? value : 0;
    });
}

Volume phantom() {
    const Grid grid{.size = {57, 49, 41}, .spacing = {1, 1, 1.25}, .oriented = true, .physical = true};
    const Volume grain = noise(VoxelType::int8, grid.size);
    return make_volume({.type = VoxelType::int16, .grid = grid}, [&](const Index3& voxel) {
        const Vector3 position = grid.position_of(centre_of(voxel));
        const auto within = [&](const Vector3& centre, double radius) {
            return length_of(difference(position, centre)) < radius;
        };
        const double tissue = within({28, 24, 25}, 21) ? 40 : -1000;
        return (within({34, 24, 25}, 9) ? 900 : tissue) + std::round(grain.at(voxel) / 4);
    });
}

std::vector<Index3> awkward_sizes() {
    if (is_simulated()) return {{1, 1, 1}, {37, 5, 3}, {3, 11, 9}};
    return {{1, 1, 1}, {37, 21, 13}, {3, 71, 5}, {19, 7, 75}, {131, 9, 1}};
}

Volume run_steps(Device& device, const Volume& input, const std::vector<std::string>& steps) {
    DeviceVolume volume = upload(device, input);
    for (const Plan& plan : plan_recipe(parse_steps(all_steps(), steps), input.header())) {
        volume = run_step(device, plan, std::move(volume)).volume;
    }
    return download(device, volume);
}

testing::AssertionResult same_voxels(const Volume& actual, const Volume& expected) {
    if (actual.header().type != expected.header().type || actual.size() != expected.size()) {
        return testing::AssertionFailure()
               << "got " << name_of(actual.header().type) << ' ' << describe(actual.size()) << ", not "
               << name_of(expected.header().type) << ' ' << describe(expected.size());
    }
    for (std::int64_t offset = 0; offset < voxel_count(actual.size()); ++offset) {
        const Index3 voxel = voxel_at(offset, actual.size());
        const double got = actual.at(voxel);
        const double wanted = expected.at(voxel);
        if (got != wanted && !(std::isnan(got) && std::isnan(wanted))) {
            return testing::AssertionFailure() << "got " << got << ", not " << wanted << ", at "
                                               << testing::PrintToString(voxel) << " of " << describe(actual.size());
        }
    }
    return testing::AssertionSuccess();
}

}  // namespace voxwright::test
