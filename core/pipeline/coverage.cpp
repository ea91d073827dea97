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

/// The same kernel regrids the values, so both agree on each voxel at the edge. It warns only of voxels that get none.
Plan plan_regridded_flags(VolumeSource source, const Header& input, bool lies_on_original) {
    source.reader = std::make_shared<FullSampleReader>(source.header.grid);
    source.header = source.reader->header();
    source.resident = {};
    source.layered = nullptr;
    return plan_regridding(std::make_shared<VolumeSource>(std::move(source)), input, lies_on_original);
}

}  // namespace

bool covers_input(const VolumeSource& source, const Header& input, bool lies_on_original) {
    return plan_regridded_flags(source, input, lies_on_original).warnings.empty();
}

Plan plan_coverage(const VolumeSource& source, const Header& input, bool lies_on_original) {
    Plan plan = plan_regridded_flags(source, input, lies_on_original);
    // As labels, the flags take the nearest voxel when they are resampled.
    plan.output.kind = Kind::labels;
    plan.output.region.reset();
    plan.warnings = {fmt::format(
        "'{}' does not cover the whole scan; beyond its edge, only the scan's own values count", source.name)};
    return plan;
}

}  // namespace voxwright
