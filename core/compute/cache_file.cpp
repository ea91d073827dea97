#include "core/compute/cache_file.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "core/atomic_file.hpp"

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
    std::error_code ignored;
    std::filesystem::create_directories(path.parent_path(), ignored);
    // Unlike an output, a cache entry is replaced even if it is read-only.
    std::filesystem::permissions(path, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write,
                                 std::filesystem::perm_options::add, ignored);
    try {
        AtomicFile file(path);
        file.write(std::to_string(std::hash<std::string>{}(content)) + '\n' + content);
        file.commit();
        return true;
    } catch (const std::runtime_error&) {
        return false;
    }
}

}  // namespace voxwright
