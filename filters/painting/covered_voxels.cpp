#include "filters/painting/covered_voxels.hpp"

#include <algorithm>
#include <cmath>

#include "core/pipeline/regridding.hpp"

namespace voxwright {

namespace {

/// Adds the voxels of a cropped or resampled result whose centres lie within a voxel of the original.
void cover_placed(const Header& result, const Index3& original, std::vector<PaintedVoxel>& covered) {
    const Index3& size = result.grid.size;
    const auto first_beyond = [&](double shift) {
        const Vector3 index = result.placement.from_original(centre_of(original) + shift);
        Index3 voxel{};
        for (int axis = 0; axis < 3; ++axis)
            voxel[axis] = std::clamp<std::int64_t>(std::llround(std::ceil(index[axis])), 0, size[axis]);
        return voxel;
    };
    const Index3 first = first_beyond(-0.5);
    const Index3 end = first_beyond(0.5);
    const Index3 span{end[0] - first[0], end[1] - first[1], end[2] - first[2]};
    for (std::int64_t i = 0; i < voxel_count(span); ++i)
        covered.push_back({offset_of(first, size) + offset_of(voxel_at(i, span), size), 1});
}

/// The same for a resliced result, through patient space.
class TurnedCover {
public:
    TurnedCover(const Grid& original, const Grid& result)
        : size_(result.size),
          to_result_(glm::inverse(index_to_patient(result)) * index_to_patient(original)),
          to_original_(glm::inverse(to_result_)) {
        for (int axis = 0; axis < 3; ++axis) reach_ += glm::abs(Vector3(to_result_[axis])) / 2.0;
    }

    void add(const Index3& original, std::vector<PaintedVoxel>& covered) const {
        const Vector3 centre(to_result_ * glm::dvec4(centre_of(original), 1));
        const Vector3 first = glm::max(glm::ceil(centre - reach_), 0.0);
        const Vector3 sides = glm::max(glm::min(glm::floor(centre + reach_) + 1.0, centre_of(size_)) - first, 0.0);
        const Index3 span{std::llround(sides.x), std::llround(sides.y), std::llround(sides.z)};
        for (std::int64_t i = 0; i < voxel_count(span); ++i) {
            const Vector3 index = first + centre_of(voxel_at(i, span));
            if (glm::floor(Vector3(to_original_ * glm::dvec4(index, 1)) + 0.5) == centre_of(original))
                covered.push_back(
                    {offset_of({std::llround(index.x), std::llround(index.y), std::llround(index.z)}, size_), 1});
        }
    }

private:
    Index3 size_;
    glm::dmat4 to_result_;
    glm::dmat4 to_original_;
    /// Half the bounding box of an original voxel in the result, with room for rounding.
    Vector3 reach_{1e-6};
};

}  // namespace

Painted covered_voxels(const Painted& painted, const Index3& size, const Header& result) {
    Painted ordered;
    const bool is_turned = result.resliced_from.has_value();
    if (!is_turned && result.grid.size == size && result.placement == Placement{}) {
        for (const Painted::Run& run : painted.runs()) ordered.add_run(run.offset, run.length, 1);
        return ordered;
    }
    std::vector<PaintedVoxel> covered;
    const TurnedCover turned(result.resliced_from.value_or(result.grid), result.grid);
    for (const PaintedVoxel one : painted) {
        const Index3 voxel = voxel_at(one.offset, size);
        is_turned ? turned.add(voxel, covered) : cover_placed(result, voxel, covered);
    }
    ordered.add_unordered(std::move(covered));
    return ordered;
}

Box box_around(const Painted& painted, const Index3& size) {
    if (painted.empty()) return {};
    Index3 first = size;
    Index3 last{};
    for (const Painted::Run& run : painted.runs()) {
        const Index3 from = voxel_at(run.offset, size);
        const Index3 to = voxel_at(run.offset + run.length - 1, size);
        // A run that goes on into another row or slice passes both ends of the axes before.
        bool wraps = false;
        for (int axis = 2; axis >= 0; --axis) {
            first[axis] = std::min(first[axis], wraps ? 0 : from[axis]);
            last[axis] = std::max(last[axis], wraps ? size[axis] - 1 : to[axis]);
            wraps |= from[axis] != to[axis];
        }
    }
    return {first, {last[0] + 1 - first[0], last[1] + 1 - first[1], last[2] + 1 - first[2]}};
}

}  // namespace voxwright
