#pragma once

#include <functional>

#include "core/scratch_file.hpp"

namespace voxwright {

/// Gives PoCL a working cache folder: a verified subfolder of its usual one, or else a temporary folder that is removed
/// when the process ends. PoCL offers no device if it cannot create its folder, and aborts on a full disk or a corrupt
/// binary.
class PoclCache {
public:
    /// Calls `start_drivers` with POCL_CACHE_DIR set to that folder.
    explicit PoclCache(const std::function<void()>& start_drivers);
    /// Adds the newly compiled binaries to the index.
    ~PoclCache();
    PoclCache(const PoclCache&) = delete;
    PoclCache& operator=(const PoclCache&) = delete;

private:
    struct PipeCloser {
        void operator()(std::FILE* pipe) const { pclose(pipe); }
    };

    bool use_lasting(const Path& folder);
    bool use_temporary(const Path& parent);

    Path folder_;
    /// A shared lock, held by all processes that use the persistent folder.
    File lock_;
    /// A shell that removes the temporary folder when this pipe closes, which also happens after a signal or an abort.
    std::unique_ptr<std::FILE, PipeCloser> remover_;
};

}  // namespace voxwright
