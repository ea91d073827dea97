#pragma once

#include <functional>

#include "core/scratch_file.hpp"

namespace voxwright {

/// PoCL offers no device if it cannot make its cache folder, and aborts on a full disk or a damaged binary. This gives
/// it a folder that works: ours within its usual one, verified, or else a temporary one that goes with the process.
class PoclCache {
public:
    /// Calls `start_drivers` with POCL_CACHE_DIR set to that folder.
    explicit PoclCache(const std::function<void()>& start_drivers);
    /// Records the binaries that were compiled meanwhile.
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
    /// Shared by all processes that use the lasting folder.
    File lock_;
    /// A shell that removes the temporary folder when this pipe closes, so also after a signal or an abort.
    std::unique_ptr<std::FILE, PipeCloser> remover_;
};

}  // namespace voxwright
