#pragma once

#include <set>

#include "filters/editing/retouch.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

/// Turned about all axes, with three different spacings.
Grid oblique_grid(const Index3& size);

/// A `retouch` step with these edits, which are made on `grid`.
Invocation editing_step(const Grid& grid, const std::vector<Edit>& edits);
/// Runs one on labels. `values` may be null.
Volume run_edits(Device& device, const Invocation& step, const Volume& labels, const Volume* values = nullptr);

/// By flooding from a seed that `is_inside`, across faces or also across edges and corners.
std::set<Index3> connected_to(const Index3& seed, const Index3& size, bool only_faces,
                              const std::function<bool(const Index3&)>& is_inside);

std::int64_t count_of(const Volume& volume, double label);

}  // namespace voxwright::test
