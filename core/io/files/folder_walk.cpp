#include "core/io/files/folder_walk.hpp"

#include <algorithm>
#include <filesystem>

namespace voxwright {

std::vector<Path> files_under(const Path& folder, const Progress& progress) {
    namespace fs = std::filesystem;
    std::vector<Path> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
        progress.check();
        if (std::error_code ignored; entry.is_regular_file(ignored)) files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

}  // namespace voxwright
