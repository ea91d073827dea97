#pragma once

#include <memory>
#include <vector>

#include <teem/nrrd.h>

#include "core/io/files/files.hpp"

namespace voxwright {

struct TeemDeleter {
    void operator()(Nrrd* nrrd) const { nrrdNuke(nrrd); }
    void operator()(NrrdIoState* state) const { nrrdIoStateNix(state); }
};

/// What Teem has read of a NRRD file.
struct TeemFile {
    std::unique_ptr<Nrrd, TeemDeleter> nrrd;
    std::unique_ptr<NrrdIoState, TeemDeleter> state;
    /// After `read_teem_header`: the single data file, positioned at the start of the data. Null if there are several.
    File data;
};

/// Rejects headers that would crash Teem, or that refer to files outside their folder.
TeemFile read_teem_header(const Path& path, bool allows_outside);

/// The data file names as a detached header spells them, with any pattern expanded.
std::vector<std::string> data_file_names(const NrrdIoState& state);

/// Loads everything. Teem allocates whatever the header claims, so check the header first.
TeemFile read_teem_whole(const Path& path);

}  // namespace voxwright
