#pragma once

#include <future>

#include "app/engine/project/scene_file.hpp"

namespace voxwright {

/// Keeps the autosaved copy of unsaved work in a folder that all running windows share. Each copy has a file lock,
/// which the system releases when its process ends, so an unlocked copy is that of a window that crashed.
class Recovery {
public:
    explicit Recovery(const Path& folder);
    /// Removes the copy.
    ~Recovery();
    Recovery(const Recovery&) = delete;
    Recovery& operator=(const Recovery&) = delete;

    /// Writes on a thread of its own.
    void keep(SavedScene scene);
    /// Whether that is still going on. Throws once if it has failed.
    bool is_busy();
    void discard();

    /// The newest copy that no running window has, if there is any.
    [[nodiscard]] std::optional<Path> find_abandoned() const;
    /// Once its work is open, it becomes this window's own copy.
    void adopt(const Path& abandoned);
    static void remove(const Path& copy);

private:
    Path path_;
    File lock_;
    std::future<void> writing_;
};

}  // namespace voxwright
