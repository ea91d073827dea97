#pragma once

#include "core/atomic_file.hpp"
#include "core/ranks.hpp"

namespace voxwright {

/// A hidden folder beside its target, which all ranks fill, and which then takes the target's place. Its errors are
/// clauses.
class AtomicFolder {
public:
    AtomicFolder(Path target, Ranks& ranks);
    /// Removes what was written unless it was committed, and else what it replaced.
    ~AtomicFolder();
    AtomicFolder(const AtomicFolder&) = delete;
    AtomicFolder& operator=(const AtomicFolder&) = delete;

    [[nodiscard]] const Path& path() const { return path_; }
    /// All ranks call it.
    void commit();

private:
    /// Throws if it, or anything in it, is read-only.
    void check_target() const;
    void replace_target() const;

    Path target_;
    Ranks& ranks_;
    Path path_;
};

}  // namespace voxwright
