#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/scratch_file.hpp"

namespace voxwright {

/// The last part of a path, also of a folder that ends in a slash.
std::string name_of_source(const Path& path);

/// A file next to `source`, with its name but `ending` for its extension.
Path beside(const Path& source, const std::string& ending);

/// The first `most_bytes` of a file, or all of it if it is shorter.
std::string read_start(const Path& path, std::size_t most_bytes);

inline constexpr std::size_t most_text_bytes = 64 << 20;

/// A whole file of text, such as a model.
std::string read_text(const Path& path);

/// Throws if `path` is there and nobody has permission to write it. Renaming, and root, would replace it all the same.
void check_not_read_only(const Path& path);

/// Writes beside its target and renames at the end, so that a failed save leaves the old file whole. It replaces no
/// read-only file.
class AtomicFile {
public:
    explicit AtomicFile(Path target);
    /// Removes what was written, unless it was committed.
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    void write(std::span<const std::byte> bytes);
    void write(std::string_view text);
    /// Throws at once if the disk has no room for so many bytes.
    void reserve(std::int64_t bytes);
    /// For a program or library that writes the file itself, by its name.
    [[nodiscard]] Path working_path() const;
    void commit();
    /// After `commit`, adds to the end of the file: all of the text, or on failure nothing.
    void append(std::string_view text);

private:
    [[noreturn]] void fail() const;

    Path target_;
    Path partial_;  // empty once committed, and for a target such as a pipe, which is written directly
    File file_;
    /// Where the file system can, the file has no name until it is whole, so that a kill leaves nothing behind.
    bool is_nameless_ = false;
};

/// A hidden name beside `target`, for what is still being written.
Path partial_path_for(const Path& target);

void write_text(const Path& path, std::string_view text);

}  // namespace voxwright
