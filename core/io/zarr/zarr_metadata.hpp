#pragma once

#include "core/io/zarr/zarr_array.hpp"

namespace voxwright {

// These hide the differences between Zarr versions 2 and 3. A missing or mistyped field throws a `Json::exception`.

/// Whether the folder is a group or an array.
bool is_zarr_node(const Path& folder);
bool is_zarr_array(const Path& folder);

/// The attributes of a group or an array. Those that OME-Zarr 0.5 keeps under "ome" are at the top, as in 0.4.
Json zarr_attributes(const Path& folder);

ZarrArray read_zarr_array(const Path& folder);

}  // namespace voxwright
