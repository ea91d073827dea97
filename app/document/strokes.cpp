#include "app/document/strokes.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

Painted flatten(const Strokes& strokes, const Index3& size) {
    Painted painted;
    for (const auto& stroke : strokes) {
        for (const auto& [x, y, z] : stroke->voxels) painted.push_back({offset_of({x, y, z}, size), stroke->label});
    }
    // Of the entries for one voxel, the first is kept.
    std::ranges::reverse(painted);
    std::ranges::stable_sort(painted, {}, &PaintedVoxel::offset);
    painted.erase(std::ranges::unique(painted, {}, &PaintedVoxel::offset).begin(), painted.end());
    std::erase_if(painted, [](const PaintedVoxel& voxel) { return voxel.label == 0; });
    return painted;
}

std::vector<std::uint8_t> strokes_in_slice(const Strokes& strokes, const Index3& size, const SliceAxes& axes,
                                           std::int64_t slice) {
    std::vector<std::uint8_t> classes(strokes.empty() ? 0 : size[axes.across] * size[axes.down]);
    for (const auto& stroke : strokes) {
        for (const auto& voxel : stroke->voxels) {
            if (voxel[axes.through] != slice) continue;
            classes[voxel[axes.across] + size[axes.across] * voxel[axes.down]] = stroke->label;
        }
    }
    return classes;
}

Brush::Brush(const Grid& grid, const SliceAxes& axes, double radius, std::uint8_t label)
    : grid_(grid), axes_(axes), radius_(radius), stroke_(std::make_shared<Stroke>(Stroke{.label = label})) {}

void Brush::move_to(const Vector3& index) {
    const Vector3 from = last_ && (*last_)[axes_.through] == index[axes_.through] ? *last_ : index;
    last_ = index;
    const auto physical = [&](const Vector3& offset) {
        return Vector3{offset[0] * grid_.spacing[0], offset[1] * grid_.spacing[1], offset[2] * grid_.spacing[2]};
    };
    const Vector3 path = physical(difference(index, from));

    Index3 first{};
    Index3 last{};
    for (int axis = 0; axis < 3; ++axis) {
        const double reach = axis == axes_.through ? 0 : radius_ / grid_.spacing[axis];
        first[axis] = std::max<std::int64_t>(std::llround(std::min(from[axis], index[axis]) - reach), 0);
        last[axis] =
            std::min<std::int64_t>(std::llround(std::max(from[axis], index[axis]) + reach), grid_.size[axis] - 1);
    }
    Index3 voxel = first;
    for (voxel[axes_.down] = first[axes_.down]; voxel[axes_.down] <= last[axes_.down]; ++voxel[axes_.down]) {
        for (voxel[axes_.across] = first[axes_.across]; voxel[axes_.across] <= last[axes_.across];
             ++voxel[axes_.across]) {
            const Vector3 offset = physical(difference(centre_of(voxel), from));
            const double along = dot(path, path) > 0 ? std::clamp(dot(offset, path) / dot(path, path), 0.0, 1.0) : 0;
            const Vector3 aside = difference(offset, scaled(path, along));
            // A brush thinner than a voxel still paints the voxels that it passes through.
            const auto passes = [&](int axis) { return std::abs(aside[axis]) <= grid_.spacing[axis] / 2; };
            if (length_of(aside) <= radius_ || (passes(axes_.across) && passes(axes_.down))) cover(voxel);
        }
    }
}

void Brush::cover(const Index3& voxel) {
    if (!covered_.insert(offset_of(voxel, grid_.size)).second) return;
    const auto narrow = [&](int axis) { return static_cast<std::int32_t>(voxel[axis]); };
    stroke_->voxels.push_back({narrow(0), narrow(1), narrow(2)});
}

}  // namespace voxwright
