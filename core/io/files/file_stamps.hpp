#pragma once

#include <optional>
#include <vector>

#include "core/io/files/files.hpp"

namespace voxwright {

/// The device and the inode, which all links to a file share.
using FileId = std::pair<std::uint64_t, std::uint64_t>;

/// Metadata that detects a change to a file without reading it.
struct FileStamp {
    FileId id;
    std::int64_t bytes = 0;
    std::int64_t modified_nanoseconds = 0;
    bool is_regular = false;

    /// Follows symbolic links. Returns nothing if the file does not exist.
    static std::optional<FileStamp> of(const Path& path);
    bool operator==(const FileStamp&) const = default;
};

/// A snapshot of the stamps of some files. Folders and pipes are ignored.
class FileStamps {
public:
    explicit FileStamps(const std::vector<Path>& files);

    /// Throws an error that names the first file that was changed, replaced or removed since the snapshot.
    void check_unchanged() const;
    [[nodiscard]] bool are_unchanged() const;

private:
    std::vector<std::pair<std::string, FileStamp>> stamps_;
};

}  // namespace voxwright
