#include "classify/painted_voxels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace voxwright {

namespace {

Buffer upload_places(Device& device, const Painted& painted, const Index3& size) {
    std::vector<std::array<std::int32_t, 4>> places;
    places.reserve(painted.size());
    for (const auto& [offset, label] : painted) places.emplace_back(as_int4(voxel_at(offset, size))).back() = label;
    return device.upload(places);
}

Program places_program(const Block& scan) {
    return Program{{"painted.cl"}}.define("INPUT", scan.type);
}

}  // namespace

void paint_voxels(Device& device, const Painted& painted, const Index3& size, const Block& labels) {
    Painted within;
    for (const auto& [offset, label] : painted) {
        Index3 voxel = voxel_at(offset, size);
        bool is_held = true;
        for (int axis = 0; axis < 3; ++axis) {
            voxel[axis] -= labels.box.origin[axis];
            is_held &= voxel[axis] >= 0 && voxel[axis] < labels.size()[axis];
        }
        if (is_held) within.push_back({offset_of(voxel, labels.size()), label});
    }
    if (within.empty()) return;
    device.launch_each(
        places_program(labels), "paint_places", std::ssize(within),
        {labels.buffer, labels.shape(), upload_places(device, within, labels.size()), std::ssize(within)});
}

std::vector<float> gather_at(const Slabs& scan, const Painted& painted, std::int64_t overlap,
                             const std::function<std::vector<float>(const Block&, const Painted&)>& gather) {
    const std::int64_t slice = scan.size()[0] * scan.size()[1];
    const auto first_from = [&](std::int64_t z) {
        return std::ranges::lower_bound(painted, z * slice, {}, &PaintedVoxel::offset);
    };
    std::vector<Slab> slabs = scan.slabs();
    std::erase_if(slabs, [&](const Slab& slab) { return first_from(slab.first) == first_from(slab.end()); });
    std::vector<float> values;
    scan.visit(slabs, {overlap, overlap}, [&](const Slab& slab, const Block& block) {
        Painted own(first_from(slab.first), first_from(slab.end()));
        for (PaintedVoxel& voxel : own) voxel.offset -= block.box.origin[2] * slice;
        std::ranges::copy(gather(block, own), std::back_inserter(values));
    });
    return scan.ranks().share(std::move(values));
}

std::uint32_t checksum_at(const Slabs& scan, const Painted& painted) {
    const auto read_values = [&device = scan.device()](const Block& block, const Painted& own) {
        const std::int64_t count = std::ssize(own);
        const Buffer values = device.allocate(4 * count);
        device.launch_each(places_program(block), "read_places", count,
                           {block.buffer, block.shape(), upload_places(device, own, block.size()), count, values});
        return device.download<float>(values, count);
    };
    std::uint32_t checksum = 0;
    for (const float value : gather_at(scan, painted, 0, read_values)) {
        checksum = std::rotl(checksum, 5) * 16777619 + (std::isnan(value) ? 1 : std::bit_cast<std::uint32_t>(value));
    }
    return checksum;
}

}  // namespace voxwright
