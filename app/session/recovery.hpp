#pragma once

#include <future>

#include "app/engine/project/scene_file.hpp"

namespace voxwright {

/// Keeps a copy of unsaved work in a folder that all running windows share. A lock, which the system drops when a
/// process ends, tells the copies of those that have crashed.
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
