#include "app/engine/project/source.hpp"

#include <algorithm>
#include <cmath>

#include "app/engine/catalogue.hpp"
#include "app/engine/project/project.hpp"
#include "core/compute/reduce.hpp"
#include "core/io/checksum.hpp"
#include "core/io/subvolume.hpp"
#include "core/pipeline/volume_loading.hpp"

namespace voxwright {

namespace {

/// Of a result whose recorded background is read as 0, since scenes hold the checksum of what the file stores.
std::uint32_t checksum_as_stored(const Source& source) {
    OpenOptions options = source.options;
    options.is_strokes = true;
    std::shared_ptr<Reader> reader = open_volume(source.path, {}, options);
    if (source.subvolume) reader = subvolume_of(reader, *source.subvolume);
    ChecksumReader summing(*reader);
    for_each_slab(reader->header(), {},
                  [&](std::int64_t first, std::span<std::byte> slices) { summing.read(first, slices); });
    return summing.checksum();
}

}  // namespace

std::shared_ptr<const DeviceVolume> load_source(Device& device, std::shared_ptr<Reader> reader, Source& source,
                                                const Progress& progress) {
    const Index3 whole = reader->header().grid.size;
    if (const Index3 known = std::exchange(source.whole_size, whole);
        source.subvolume && known != Index3{} && known != whole)
        throw Error("'{}' has {} voxels, but the region is one of a scan of {}.", source.path.string(), describe(whole),
                    describe(known));
    if (source.subvolume) reader = subvolume_of(reader, *source.subvolume);
    const Header header = inspected_header(*reader, {.should_stop = progress.should_stop});
    ChecksumReader summing(*reader);
    auto volume =
        std::make_shared<const DeviceVolume>(DeviceVolume{header, load_volume(device, summing, progress).block});
    reader->check_unchanged();
    source.size = reader->header().grid.size;
    source.checksum = reader->former_background() != 0 ? checksum_as_stored(source) : summing.checksum();
    return volume;
}

std::vector<Path> files_of_work(const Source& source, const Project& work) {
    Recipe steps;
    steps.reserve(work.stack.size());
    for (const StackEntry& entry : work.stack) steps.push_back(entry.invocation);
    std::vector<Path> files = files_of_steps(steps);
    std::ranges::move(files_of_volume(source.path, source.options), std::back_inserter(files));
    return files;
}

bool fits_for_work(const Device& device, const Header& header) {
    return is_countable(header.grid.size) &&
           device_bytes(header) <= std::min(device.memory().budget / 4, device.memory().largest_buffer);
}

std::int64_t voxels_to_work_on(const Device& device) {
    constexpr std::int64_t bytes_per_voxel = 48;
    return std::min<std::int64_t>(device.memory().budget / bytes_per_voxel, device.info().is_gpu ? 1 << 27 : 1 << 24);
}

Subvolume overview_of(const Device& device, const Grid& grid) {
    return Subvolume::of(grid, {.size = grid.size}, std::min<std::int64_t>(voxels_to_work_on(device), 1 << 25));
}

std::shared_ptr<WholeScan> WholeScan::of(const Source& source, const Header& header) {
    return source.subvolume
               ? std::make_shared<WholeScan>(WholeScan{source.path, source.options, header, *source.subvolume})
               : nullptr;
}

Box WholeScan::box_within(const Vector3& low, const Vector3& high) const {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t side = subvolume.box.size[axis];
        const std::int64_t first =
            std::min<std::int64_t>(std::llround(low[axis] * static_cast<double>(side)), side - 1);
        box.origin[axis] = subvolume.box.origin[axis] + first;
        box.size[axis] = std::max<std::int64_t>(std::llround(high[axis] * static_cast<double>(side)) - first, 1);
    }
    return box;
}

Box WholeScan::box_around(const Index3& voxel, std::int64_t most_voxels) const {
    const Index3& size = header.grid.size;
    const auto cube = [&](std::int64_t side) {
        return Index3{std::min(side, size[0]), std::min(side, size[1]), std::min(side, size[2])};
    };
    std::int64_t side = std::ranges::max(size);
    while (side > 1 && voxel_count(cube(side)) > most_voxels) --side;
    Box box{.size = cube(side)};
    for (int axis = 0; axis < 3; ++axis)
        box.origin[axis] =
            std::clamp<std::int64_t>(subvolume.source(axis, voxel[axis]) - side / 2, 0, size[axis] - box.size[axis]);
    return box;
}

void WholeScan::perform(Device& device, Task task, ResultUse use, const Progress& progress) const {
    const Progress checks{.should_stop = progress.should_stop};
    task.reader = settle_kind(open_volume(path, checks, options), {}, task.recipe, use, checks);
    task.header = task.reader->header();
    voxwright::perform(device, task, {.scratch_folder = scratch_folder_beside(task.output), .progress = progress});
}

const GlobalStatistics& WholeScan::global_statistics(Device& device, const Recipe& recipe,
                                                     const Progress& progress) const {
    const auto known = std::ranges::find(*known_statistics, recipe, &std::pair<Recipe, GlobalStatistics>::first);
    if (known != known_statistics->end()) return known->second;
    if (known_statistics->size() > 32) known_statistics->pop_front();
    GlobalStatistics found;
    const auto look = [&](const Slabs& volume, const Slabs*) {
        const Slabs cut = volume.fitted(3 * bytes_per_voxel(volume.header.type), 0);
        found = {finite_range(cut), fine_histogram(cut)};
    };
    perform(device, {.recipe = recipe, .use = look, .fills_outside_region = false, .resources_of_use = {.passes = 3}},
            ResultUse::anything, progress);
    return known_statistics->emplace_back(recipe, std::move(found)).second;
}

}  // namespace voxwright
