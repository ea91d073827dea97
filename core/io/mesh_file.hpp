#pragma once

#include "core/io/files.hpp"
#include "core/mesh.hpp"

namespace voxwright {

/// Throws a `UsageError` unless the name ends in .stl or .ply.
void check_mesh_name(const Path& path);

/// Binary STL, or binary PLY with each vertex's colour and label. With {label} in the name, each mesh gets
/// a file of its own.
void write_meshes(const Path& path, std::span<const Mesh> meshes);

}  // namespace voxwright
