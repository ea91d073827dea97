#pragma once

#include "core/io/teem.hpp"
#include "core/volume.hpp"

namespace voxwright {

struct NrrdLayout {
    /// For a file of 64-bit values its type is float32.
    Header header;
    /// How many values lie between neighbours along x, y and z. A file may have further axes, such as time.
    Index3 strides{};
    /// Whether the file's values are just our voxels, in order and in a type that we have.
    bool is_plain = true;
};

NrrdLayout interpret_nrrd_header(const Nrrd& nrrd);

}  // namespace voxwright
