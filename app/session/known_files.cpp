#include "app/session/known_files.hpp"

namespace voxwright {

void KnownFiles::note(const Path& path, const std::string& text) {
    const std::scoped_lock lock(mutex_);
    hashes_[std::filesystem::weakly_canonical(std::filesystem::absolute(path))] = std::hash<std::string>{}(text);
}

bool KnownFiles::has_changed(const Path& path) const {
    const std::scoped_lock lock(mutex_);
    const auto known = hashes_.find(std::filesystem::weakly_canonical(std::filesystem::absolute(path)));
    return known != hashes_.end() && std::filesystem::exists(path) &&
           std::hash<std::string>{}(read_text(path)) != known->second;
}

}  // namespace voxwright
