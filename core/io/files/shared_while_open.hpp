#pragma once

#include <cstdio>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "core/io/files/files.hpp"

namespace voxwright {

/// A text that is the same for all links to a file, and that changes when the file is written or replaced.
std::string identity_of(const Path& path);
std::string identity_of(std::FILE* file);

/// Lets the readers of one source share what is slow to make, such as an unpacked zip, since each channel and time
/// point is opened by itself. Nothing is kept once its last reader has gone.
template <typename T>
class SharedWhileOpen {
public:
    /// `make` returns a `std::shared_ptr<T>`. It runs without the lock, so two threads may each make their own.
    template <typename Make>
    std::shared_ptr<T> find_or_make(const std::string& key, Make make) {
        {
            const std::scoped_lock lock(mutex_);
            std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
            if (std::shared_ptr<T> known = entries_[key].lock()) return known;
        }
        std::shared_ptr<T> made = make();
        const std::scoped_lock lock(mutex_);
        entries_[key] = made;
        return made;
    }

private:
    std::mutex mutex_;
    std::map<std::string, std::weak_ptr<T>> entries_;
};

}  // namespace voxwright
