#include "app/engine/project/strokes.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace voxwright {

void Stroke::add(const Index3& voxel) {
    voxels.push_back({static_cast<std::int32_t>(voxel[0]), static_cast<std::int32_t>(voxel[1]),
                      static_cast<std::int32_t>(voxel[2])});
    for (int axis = 0; axis < 3; ++axis) {
        first[axis] = std::min(first[axis], voxel[axis]);
        last[axis] = std::max(last[axis], voxel[axis]);
    }
}

Painted flatten(const Strokes& strokes, const Index3& size) {
    std::vector<PaintedVoxel> voxels;
    // The last stroke comes first, and so counts.
    std::for_each(strokes.rbegin(), strokes.rend(), [&](const auto& stroke) {
        for (const auto& [x, y, z] : stroke->voxels) voxels.push_back({offset_of({x, y, z}, size), stroke->label});
    });
    Painted all;
    all.add_unordered(std::move(voxels));
    Painted painted;
    for (const auto& [offset, length, label] : all.runs()) {
        if (label != 0) painted.add_run(offset, length, label);
    }
    return painted;
}

Strokes as_strokes(const Painted& painted, const Index3& size) {
    std::map<std::uint8_t, Stroke> by_class;
    for (const auto [offset, label] : painted)
        by_class.try_emplace(label, Stroke{label}).first->second.add(voxel_at(offset, size));
    Strokes strokes;
    for (auto& [label, stroke] : by_class) strokes.push_back(std::make_shared<Stroke>(std::move(stroke)));
    return strokes;
}

std::vector<std::uint8_t> strokes_in_slice(const Strokes& strokes, const Index3& size, const SliceAxes& axes,
                                           const SlicePlane& plane) {
    // An oblique plane meets up to four voxels in a row.
    const std::int64_t arrays = plane.normal == SlicePlane::across(axes.through, 0).normal ? 1 : 4;
    const Index3 extent{size[axes.across], size[axes.down], arrays};
    std::vector<std::uint8_t> classes(strokes.empty() ? 0 : voxel_count(extent));
    for (const auto& stroke : strokes) {
        const Vector3 half_box = (centre_of(stroke->last) - centre_of(stroke->first)) * 0.5;
        const double distance = std::abs(plane.distance_of(centre_of(stroke->first) + half_box));
        if (distance > dot(glm::abs(plane.normal), half_box + 0.51)) continue;
        for (const auto& [x, y, z] : stroke->voxels) {
            const Index3 voxel{x, y, z};
            if (plane.meets(voxel))
                classes[offset_of({voxel[axes.across], voxel[axes.down], voxel[axes.through] % arrays}, extent)] =
                    stroke->label;
        }
    }
    return classes;
}

}  // namespace voxwright
