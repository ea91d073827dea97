#pragma once

#include <optional>
#include <vector>

#include "core/io/files/files.hpp"

namespace voxwright {

/// The device and the inode, which all links to a file share.
using FileId = std::pair<std::uint64_t, std::uint64_t>;

/// What tells one state of a file from another, without reading it.
struct FileStamp {
    FileId id;
    std::int64_t bytes = 0;
    std::int64_t modified_nanoseconds = 0;
    bool is_regular = false;

    /// Follows symbolic links. None if the file is not there.
    static std::optional<FileStamp> of(const Path& path);
    bool operator==(const FileStamp&) const = default;
};

/// Files as they were when this was made. Folders and pipes are left out.
class FileStamps {
public:
    explicit FileStamps(const std::vector<Path>& files);

    /// Throws a sentence that names the first file that was changed, replaced or removed since.
    void check_unchanged() const;

private:
    std::vector<std::pair<std::string, FileStamp>> stamps_;
};

}  // namespace voxwright
