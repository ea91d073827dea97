#pragma once

#include "core/io/files/files.hpp"
#include "core/mesh.hpp"

namespace voxwright {

/// Throws a `UsageError` unless the name ends in .stl or .ply.
void check_mesh_name(const Path& path);

/// Whether the name holds {label} or {name}, so that each mesh gets a file of its own.
bool names_each_mesh(const Path& path);

/// The file that a label's mesh goes into.
Path mesh_path(const Path& path, const LabelName& label);

/// Writes binary STL, or binary PLY with a colour and a label for each vertex.
void write_meshes(const Path& path, std::span<const Mesh> meshes);

}  // namespace voxwright
