#include "core/volume.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <glm/gtx/transform.hpp>

namespace voxwright {

std::string_view name_of(Kind kind) {
    constexpr std::array names{"intensity", "mask", "labels"};
    return names.at(static_cast<std::size_t>(kind));
}

std::optional<Kind> kind_named(std::string_view name) {
    for (const Kind kind : {Kind::intensity, Kind::mask, Kind::labels}) {
        if (name_of(kind) == name) return kind;
    }
    return std::nullopt;
}

Header Header::regridded(const Index3& size, const Placement& within) const {
    Header header = *this;
    header.dropped = {};
    header.grid.size = size;
    header.grid.origin = grid.position_of(within.offset);
    header.placement.offset = placement.to_original(within.offset);
    for (int axis = 0; axis < 3; ++axis) {
        header.grid.spacing[axis] *= within.scale[axis];
        header.placement.scale[axis] *= within.scale[axis];
    }
    header.original_size = original_size.value_or(grid.size);
    header.sample.regrid(glm::translate(within.offset) * glm::scale(within.scale));
    for (int axis = 0; axis < 3 && header.numbering; ++axis) {
        auto& [whole_size, whole] = *header.numbering;
        whole_size[axis] =
            std::max<std::int64_t>(std::llround(static_cast<double>(whole_size[axis]) / within.scale[axis]), 1);
        whole.offset[axis] += whole.scale[axis] * (within.scale[axis] - 1) / 2;
        whole.scale[axis] *= within.scale[axis];
    }
    return header;
}

Header Header::numbered() const {
    Header whole = *this;
    if (!numbering) return whole;
    whole.grid.size = numbering->size;
    whole.placement = numbering->placement;
    whole.numbering.reset();
    return whole;
}

Region Header::region_of(const Box& box, bool is_cylinder) const {
    const Vector3 low = centre_of(box.origin) - 0.5;
    const Vector3 high = low + centre_of(box.size);
    return {placement.to_original(low), placement.to_original(high), is_cylinder};
}

std::vector<SampleBound> Header::bounds_with_region() const {
    std::vector<SampleBound> bounds = sample.bounds;
    if (!region) return bounds;
    const Vector3 low = placement.from_original(region->low);
    bounds.push_back({region->is_cylinder ? SampleBound::Shape::cylinder : SampleBound::Shape::box,
                      glm::translate(-0.5 - low), placement.from_original(region->high) - low});
    return bounds;
}

Grid Header::original_grid() const {
    Grid original = grid;
    original.size = original_size.value_or(grid.size);
    original.origin = grid.position_of(placement.from_original({}));
    for (int axis = 0; axis < 3; ++axis) original.spacing[axis] /= placement.scale[axis];
    return original;
}

Volume::Volume(Header header) : header_(std::move(header)), bytes_(header_.bytes()) {}

double Volume::at(const Index3& voxel) const {
    return with_type(header_.type, [&]<typename T>(T) {
        return static_cast<double>(voxels_in<T>(bytes_)[offset_of(voxel, size())]);
    });
}

void Volume::set(const Index3& voxel, double value) {
    with_type(header_.type,
              [&]<typename T>(T) { writable_voxels_in<T>(bytes_)[offset_of(voxel, size())] = static_cast<T>(value); });
}

}  // namespace voxwright
