#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/scratch_file.hpp"
#include "core/temporary_file.hpp"

namespace voxwright {

/// Writes a temporary file in the target's folder and renames it over the target on `commit`, so a failed write leaves
/// the old file intact. It keeps the old file's permissions, follows a symbolic link, and refuses a read-only file.
/// A pipe or a device cannot be replaced, so it is written directly.
class AtomicFile {
public:
    explicit AtomicFile(Path target);
    void write(std::span<const std::byte> bytes);
    void write(std::string_view text);
    /// Preallocates disk space, and throws at once if there is not enough.
    void reserve(std::int64_t bytes);
    /// A path to the open file, for a program or library that writes by file name.
    [[nodiscard]] Path working_path() const;
    void commit();
    /// Appends to the file after `commit`. On failure, none of the text is kept.
    void append(std::string_view text);

private:
    [[noreturn]] void fail() const;

    Path target_;
    /// What is renamed to the target. None after `commit`, and for a pipe or a device.
    std::optional<TemporaryFile> partial_;
    File file_;
};

/// A unique hidden name in the folder of `target`, for an output that is still being written.
Path partial_path_for(const Path& target);

/// Throws if `path` exists and has no write permission at all. A rename, or root, would otherwise replace it.
void check_not_read_only(const Path& path);

}  // namespace voxwright
