#include "core/io/files/file_stamps.hpp"

#include <algorithm>

#include <sys/stat.h>

#include "core/error.hpp"

namespace voxwright {

std::optional<FileStamp> FileStamp::of(const Path& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) return std::nullopt;
    return FileStamp{{status.st_dev, status.st_ino},
                     status.st_size,
                     status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec,
                     S_ISREG(status.st_mode)};
}

FileStamps::FileStamps(const std::vector<Path>& files) {
    for (const Path& file : files) {
        if (const auto stamp = FileStamp::of(file); stamp && stamp->is_regular) stamps_.emplace_back(file, *stamp);
    }
}

bool FileStamps::are_unchanged() const {
    return std::ranges::all_of(stamps_, [](const auto& own) { return FileStamp::of(own.first) == own.second; });
}

void FileStamps::check_unchanged() const {
    for (const auto& [file, stamp] : stamps_) {
        if (FileStamp::of(file) != stamp)
            throw about_file(file,
                             Error("'{}' changed while it was in use; try again once nothing writes to it.", file));
    }
}

}  // namespace voxwright
