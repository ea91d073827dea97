#pragma once

#include "core/atomic_file.hpp"
#include "core/ranks.hpp"

namespace voxwright {

/// Writes a folder atomically: all ranks fill a hidden folder beside the target, which then replaces the target. Errors
/// give only the cause, and the caller adds the path.
class AtomicFolder {
public:
    AtomicFolder(Path target, Ranks& ranks);
    /// Removes the unfinished folder or, after `commit`, the old folder that it replaced.
    ~AtomicFolder();
    AtomicFolder(const AtomicFolder&) = delete;
    AtomicFolder& operator=(const AtomicFolder&) = delete;

    [[nodiscard]] const Path& path() const { return path_; }
    /// Collective: all ranks must call it.
    void commit();

private:
    /// Throws if the target, or anything in it, is read-only.
    void check_target() const;
    void replace_target() const;

    Path target_;
    Ranks& ranks_;
    Path path_;
};

}  // namespace voxwright
