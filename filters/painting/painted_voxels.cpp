#include "filters/painting/painted_voxels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace voxwright {

namespace {

/// Hands the voxels that a block holds to `launch`, as `places` of painted.cl, so many at a time that they take little
/// memory. They lie on a grid of `size`.
void in_batches(Device& device, const Painted& painted, const Index3& size, const Block& block,
                const std::function<void(const Buffer& places, std::int64_t count)>& launch) {
    std::vector<std::array<std::int32_t, 4>> places;
    const auto flush = [&] {
        if (!places.empty()) launch(device.upload(places), std::ssize(places));
        places.clear();
    };
    const std::int64_t slice = size[0] * size[1];
    for (const auto [offset, label] : painted.between(block.slices().first * slice, block.slices().end() * slice)) {
        Index3 voxel = voxel_at(offset, size);
        bool is_held = true;
        for (int axis = 0; axis < 3; ++axis) {
            voxel[axis] -= block.box.origin[axis];
            is_held &= voxel[axis] >= 0 && voxel[axis] < block.size()[axis];
        }
        if (is_held) places.emplace_back(as_int4(voxel)).back() = label;
        if (std::ssize(places) == painted_per_batch) flush();
    }
    flush();
}

/// Those of this rank that hold any of the voxels.
std::vector<Slab> painted_slabs(const Slabs& scan, const Painted& painted) {
    const std::int64_t slice = scan.size()[0] * scan.size()[1];
    std::vector<Slab> slabs = scan.slabs();
    std::erase_if(slabs,
                  [&](const Slab& slab) { return painted.between(slab.first * slice, slab.end() * slice).empty(); });
    return slabs;
}

Program places_program(const Block& scan) {
    return Program{{"labels/painted.cl"}}.define("INPUT", scan.type);
}

std::vector<float> values_at_places(Device& device, const Block& block, const Buffer& places, std::int64_t count) {
    const Buffer values = device.allocate(4 * count);
    device.launch_each(places_program(block), "read_places", count,
                       {block.buffer, block.shape(), places, count, values});
    return device.download<float>(values, count);
}

}  // namespace

void paint_voxels(Device& device, const Painted& painted, const Index3& size, const Block& labels) {
    in_batches(device, painted, size, labels, [&](const Buffer& places, std::int64_t count) {
        device.launch_each(places_program(labels), "paint_places", count,
                           {labels.buffer, labels.shape(), places, count});
    });
}

std::vector<float> gather_at(const Slabs& scan, std::span<const Slabs> others, const Painted& painted,
                             std::int64_t overlap, const Gatherer& gather) {
    const std::int64_t slice = scan.size()[0] * scan.size()[1];

    std::vector<float> values;
    scan.visit_with(others, painted_slabs(scan, painted), {overlap, overlap},
                    [&](const Slab& slab, const Block& block, std::span<const Block> beside) {
                        const Painted own =
                            painted.between(slab.first * slice, slab.end() * slice, block.box.origin[2] * slice);
                        std::ranges::copy(gather(block, beside, own), std::back_inserter(values));
                    });
    return scan.ranks().share(std::move(values));
}

Painted painted_within(const Slabs& mask, const Painted& painted) {
    std::vector<float> values;
    mask.visit(painted_slabs(mask, painted), {}, [&](const Slab&, const Block& block) {
        in_batches(mask.device(), painted, mask.size(), block, [&](const Buffer& places, std::int64_t count) {
            std::ranges::copy(values_at_places(mask.device(), block, places, count), std::back_inserter(values));
        });
    });
    values = mask.ranks().share(std::move(values));
    Painted within;
    for (std::size_t i = 0; const PaintedVoxel voxel : painted) {
        if (values.at(i++) != 0) within.push_back(voxel);
    }
    return within;
}

std::uint32_t checksum_at(const Slabs& scan, const Painted& painted) {
    Device& device = scan.device();
    std::uint32_t checksum = 0;
    const auto add = [&](const std::vector<float>& values) {
        for (const float value : values)
            checksum =
                std::rotl(checksum, 5) * 16777619 + (std::isnan(value) ? 1 : std::bit_cast<std::uint32_t>(value));
    };
    // The sum depends on the order, so the values of later ranks wait for those of earlier ones.
    std::vector<float> waiting;
    scan.visit(painted_slabs(scan, painted), {}, [&](const Slab&, const Block& block) {
        in_batches(device, painted, scan.size(), block, [&](const Buffer& places, std::int64_t count) {
            std::ranges::copy(values_at_places(device, block, places, count), std::back_inserter(waiting));
            if (scan.ranks().own() == 0) add(std::exchange(waiting, {}));
        });
    });
    for (int rank = 0; rank < scan.ranks().count(); ++rank) {
        if (rank == scan.ranks().own()) add(waiting);
        checksum = scan.ranks().share(std::vector{checksum}).at(rank);
    }
    return checksum;
}

}  // namespace voxwright
