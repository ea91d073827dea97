#include "core/pipeline/coverage.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/pipeline/regridding.hpp"
#include "core/pipeline/sample.hpp"

namespace voxwright {
namespace {

/// A volume in which all flags are set.
class FullSampleReader : public Reader {
public:
    explicit FullSampleReader(const Grid& grid) : header_{.grid = grid, .states_kind = true} {}

    [[nodiscard]] const Header& header() const override { return header_; }
    void read(std::int64_t /*first*/, std::span<std::byte> slices) override {
        std::ranges::fill(slices, std::byte{SampleFlags::all});
    }

private:
    Header header_;
};

}  // namespace

bool covers_grid(const Grid& file, const Grid& grid) {
    if (!file.oriented || !grid.oriented) return true;
    return std::ranges::all_of(corner_voxels({.size = grid.size}), [&](const Index3& voxel) {
        return file.voxel_nearest(file.index_of(grid.position_of(centre_of(voxel)))).has_value();
    });
}

Plan plan_coverage(const VolumeSource& source, const Header& input, bool lies_on_original) {
    VolumeSource flags = *source_of(std::make_shared<FullSampleReader>(source.header.grid), source.name);
    flags.motion = source.motion;
    // The same kernel regrids the values, so both agree on each voxel at the edge.
    Plan plan = plan_regridding(std::make_shared<VolumeSource>(std::move(flags)), input, lies_on_original);
    // As labels, the flags take the nearest voxel when they are resampled.
    plan.output.kind = Kind::labels;
    plan.output.region.reset();
    plan.warnings = {fmt::format(
        "'{}' does not cover the whole scan; beyond its edge, only the scan's own values count", source.name)};
    return plan;
}

}  // namespace voxwright
