#include "core/compute/cache_file.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include <fcntl.h>
#include <unistd.h>

namespace voxwright {

Path user_cache_folder() {
    if (const char* cache = secure_getenv("XDG_CACHE_HOME"); cache != nullptr && *cache != '\0') return cache;
    const char* home = secure_getenv("HOME");
    return home != nullptr && *home != '\0' ? Path(home) / ".cache" : Path();
}

std::optional<std::string> read_cache_file(const Path& path) {
    std::ifstream file(path, std::ios::binary);
    std::size_t checksum = 0;
    if (!(file >> checksum) || file.get() != '\n') return std::nullopt;
    std::ostringstream content;
    content << file.rdbuf();
    if (std::hash<std::string_view>{}(content.view()) != checksum) return std::nullopt;
    return std::move(content).str();
}

bool write_cache_file(const Path& path, const std::string& content) {
    std::error_code failure;
    std::filesystem::create_directories(path.parent_path(), failure);
    std::string partial = path.string() + ".XXXXXX";
    const int descriptor = mkostemp(partial.data(), O_CLOEXEC);
    if (descriptor < 0) return false;
    const std::string bytes = std::to_string(std::hash<std::string>{}(content)) + '\n' + content;
    const bool is_whole = write(descriptor, bytes.data(), bytes.size()) == std::ssize(bytes);
    if (close(descriptor) == 0 && is_whole && std::rename(partial.c_str(), path.c_str()) == 0) return true;
    unlink(partial.c_str());
    return false;
}

}  // namespace voxwright
