#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/io/files/files.hpp"
#include "core/volume.hpp"

namespace voxwright::test {

/// A NRRD file with a fourth axis of this kind: "time", or "vector" for channels. The volumes are float32 or uint8, and
/// share one grid.
void write_4d_nrrd(const Path& path, const std::vector<Volume>& volumes, const std::string& kind);

/// A grid in patient space with its middle at the origin, turned about an axis.
Grid centred_grid(const Index3& size, const Vector3& spacing, double degrees = 0, const Vector3& axis = {0, 0, 1});
/// Float32 values that depend on the position.
Volume field_on(const Grid& grid, const std::function<double(const Vector3&)>& value);

}  // namespace voxwright::test
