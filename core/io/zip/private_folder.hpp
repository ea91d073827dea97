#pragma once

#include <sys/types.h>

#include "core/scratch_file.hpp"

namespace voxwright {

/// A temporary folder that only the user can enter, on a disk if there is one. It is removed with this object or, if
/// the process is interrupted, killed or crashes, right after that.
class PrivateFolder {
public:
    PrivateFolder();
    ~PrivateFolder();
    PrivateFolder(const PrivateFolder&) = delete;
    PrivateFolder& operator=(const PrivateFolder&) = delete;

    /// Absolute.
    [[nodiscard]] const Path& path() const { return path_; }

private:
    void start_watchdog();

    Path path_;
    /// The process that made the folder. A forked copy of it leaves the folder alone.
    pid_t owner_;
    /// A process that removes the folder once this end of its pipe closes.
    pid_t watchdog_ = 0;
    File lifeline_;
};

}  // namespace voxwright
