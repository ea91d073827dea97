#include "tests/support/volumes.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "app/engine/catalogue.hpp"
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

Volume read_volume(const Path& path, const OpenOptions& options) {
    return read_all(*open_volume(path, {}, options));
}

Volume cut_out(const Volume& volume, const Box& box) {
    return make_volume(volume.header().type, box.size, [&](const Index3& voxel) {
        return volume.at({voxel[0] + box.origin[0], voxel[1] + box.origin[1], voxel[2] + box.origin[2]});
    });
}

Volume phantom() {
    const Grid grid{.size = {57, 49, 41}, .spacing = {1, 1, 1.25}, .oriented = true, .physical = true};
    const Volume grain = noise(VoxelType::int8, grid.size);
    return make_volume({.type = VoxelType::int16, .grid = grid}, [&](const Index3& voxel) {
        const Vector3 position = grid.position_of(centre_of(voxel));
        const auto within = [&](const Vector3& centre, double radius) {
            return glm::distance(position, centre) < radius;
        };
        const double tissue = within({28, 24, 25}, 21) ? 40 : -1000;
        return (within({34, 24, 25}, 9) ? 900 : tissue) + std::round(grain.at(voxel) / 4);
    });
}

std::vector<Index3> awkward_sizes() {
    if (is_simulated()) return {{1, 1, 1}, {37, 5, 3}, {3, 11, 9}};
    return {{1, 1, 1}, {37, 21, 13}, {3, 71, 5}, {19, 7, 75}, {131, 9, 1}};
}

std::vector<Index3> small_sizes() {
    if (is_simulated()) return {{19, 3, 5}};
    return {{1, 1, 1}, {21, 11, 9}, {3, 5, 45}, {531, 3, 1}};
}

Volume run_steps(Device& device, const Volume& input, const std::vector<std::string>& steps) {
    return run_recipe(device, input, parse_steps(all_steps(), steps));
}

Volume run_recipe(Device& device, const Volume& input, const Recipe& recipe) {
    const Graph graph = compile_for(input, recipe);
    DeviceStorage storage(device);
    Executor executor(device, storage);
    executor.run({{graph.result().shown}, Task::of(graph).targets.reports});
    const Slabs result = executor.voxels(graph.result().shown);
    return download(device, {result.header, result.whole()});
}

Graph compile_for(const Volume& input, const Recipe& recipe) {
    return compile(recipe, {source_of(reader_in_memory(input))});
}

Graph compile_for(const Header& input, const Recipe& recipe) {
    return compile(recipe, {source_of(DeviceVolume{input})});
}

std::vector<StepReport> reports_of(Device& device, const Volume& input, const std::vector<std::string>& steps) {
    const Graph graph = compile_for(input, parse_steps(all_steps(), steps));
    const Reports reports = perform(device, Task::of(graph), {}).reports;
    std::vector<StepReport> ordered;
    for (const Stage& stage : graph.stages()) ordered.push_back(report_of(stage, reports).value_or(StepReport{}));
    return ordered;
}

Index3 nearest_voxel(const Index3& voxel, const Index3& offset, const Index3& size) {
    const auto along = [&](int axis) {
        return std::clamp<std::int64_t>(voxel[axis] + offset[axis], 0, size[axis] - 1);
    };
    return {along(0), along(1), along(2)};
}

void for_each_offset(const Index3& radius, const std::function<void(const Index3&)>& visit) {
    for_each_voxel({2 * radius[0] + 1, 2 * radius[1] + 1, 2 * radius[2] + 1}, [&](const Index3& voxel) {
        visit({voxel[0] - radius[0], voxel[1] - radius[1], voxel[2] - radius[2]});
    });
}

testing::AssertionResult close_to(const Volume& actual, const std::function<double(const Index3&)>& exact,
                                  double tolerance) {
    const VoxelType type = actual.header().type;
    if (type != VoxelType::float32) tolerance += 0.5;
    for (std::int64_t offset = 0; offset < voxel_count(actual.size()); ++offset) {
        const Index3 voxel = voxel_at(offset, actual.size());
        const double wanted = std::clamp(exact(voxel), lowest_value(type), highest_value(type));
        if (std::abs(actual.at(voxel) - wanted) <= tolerance) continue;
        return testing::AssertionFailure() << "got " << actual.at(voxel) << ", not " << wanted << ", at "
                                           << testing::PrintToString(voxel) << " of " << describe(actual.size());
    }
    return testing::AssertionSuccess();
}

double noise_amplitude(VoxelType type) {
    return type == VoxelType::float32 ? 1000 : highest_value(type);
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
