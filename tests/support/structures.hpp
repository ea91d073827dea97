#pragma once

#include "core/table.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

/// The voxels at whose positions `holds` is true.
Volume mask_where(const Grid& grid, const std::function<bool(const Vector3&)>& holds);

/// Overlapping balls of radii from 1 up to `largest`, at random places.
Volume random_balls(const Grid& grid, int count, double largest, unsigned seed = 1);

/// Whether a position lies within `radius` of the segment between two points.
bool is_near_segment(const Vector3& position, const Vector3& from, const Vector3& to, double radius);

/// Seeded Gaussian noise is added, and the result rounded to the header's type.
Volume noisy_volume(const Header& header, double deviation, const std::function<double(const Index3&)>& value);

/// What the last of some steps gives.
Table table_after(const Volume& input, const std::vector<std::string>& steps, Device& on = device());
/// A cell of the row of a label.
double cell_of(const Table& table, const std::string& column, std::uint32_t label = 1);

/// The mean over the voxels for which `counts` is true.
double mean_where(const Volume& volume, const std::function<bool(const Index3&)>& counts);

/// The base of tests that run for each kernel style.
class StyleTest : public testing::TestWithParam<KernelStyle> {
public:
    static auto cases() { return testing::Values(KernelStyle::cpu, KernelStyle::gpu); }
    static std::string case_name(const testing::TestParamInfo<KernelStyle>& info) {
        return info.param == KernelStyle::cpu ? "cpu" : "gpu";
    }

protected:
    static Device& styled_device() { return device(GetParam()); }
};

}  // namespace voxwright::test
