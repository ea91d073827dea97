#pragma once

#include <map>
#include <mutex>

#include "core/io/files/files.hpp"

namespace voxwright {

/// Remembers text files as they were last read or written, to tell when another program has changed one. Any thread
/// may use it.
class KnownFiles {
public:
    void note(const Path& path, const std::string& text);
    /// False for a file that is not known, or is gone.
    [[nodiscard]] bool has_changed(const Path& path) const;

private:
    mutable std::mutex mutex_;
    std::map<Path, std::size_t> hashes_;
};

}  // namespace voxwright
