#include "app/engine/project/whole_scan.hpp"

#include <algorithm>
#include <cmath>

#include "core/compute/reduce.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/input_kind.hpp"
#include "core/scratch_file.hpp"

namespace voxwright {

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

const GlobalStatistics* WholeScan::statistics_for(Device& device, const Graph& graph, const Node& node) const {
    if (!node.plan.uses_global_statistics || node.input->header().kind != Kind::intensity) return nullptr;
    const auto gives_input = [&](const ResultNodes& result) {
        return result.volume == node.input || result.shown == node.input;
    };
    Statistics wanted;
    for (std::size_t count = 0; !gives_input(graph.result(count)); ++count) {
        if (count == graph.stages().size()) return nullptr;
        const Stage& stage = graph.stages()[count];
        const auto is_drawn_on = [&](const auto& entry) { return stage.invocation.draws_on(entry.first); };
        if (std::ranges::any_of(graph.inputs().objects, is_drawn_on)) return nullptr;
        wanted.steps.push_back(stage.invocation);
        for (const NodeRef& own : stage.nodes) wanted.sources.push_back(own->key.source);
    }
    std::erase(wanted.sources, nullptr);
    for (const Statistics& known : *known_statistics) {
        if (known.steps == wanted.steps && known.sources == wanted.sources) return &known.values;
    }

    const Progress progress = device.progress();
    const Progress checks{.should_stop = progress.should_stop};
    Inputs inputs = graph.inputs();
    inputs.original = source_of(open_volume(path, checks, options), path);
    inputs.original = settle_kind(inputs, {}, wanted.steps, checks);
    const ResultNodes result = compile(wanted.steps, inputs, checks).result();
    const auto look = [&](const Executor& results) {
        const Slabs volume = results.voxels(result.volume, result.sample);
        const Slabs cut = volume.fitted(3 * bytes_per_voxel(volume.header.type), 0);
        wanted.values = {finite_range(cut), fine_histogram(cut)};
    };
    perform(device, {.targets = {{result.volume, result.sample}}, .use = look},
            {.scratch_folder = scratch_folder_beside({}), .progress = progress});
    if (known_statistics->size() > 32) known_statistics->pop_front();
    return &known_statistics->emplace_back(std::move(wanted)).values;
}

}  // namespace voxwright
