#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace voxwright {

using Path = std::filesystem::path;

struct FileCloser {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

/// A temporary file without a name, so it disappears however the process ends. Threads may access different parts of it
/// concurrently.
class ScratchFile {
public:
    explicit ScratchFile(const Path& folder);
    /// Creates the file in memory if `bytes` is small, and otherwise in `folder`.
    static ScratchFile for_bytes(const Path& folder, std::int64_t bytes);
    /// Like `for_bytes`, in the folder of an output.
    static ScratchFile beside(const Path& output, std::int64_t bytes);

    void write(std::int64_t offset, std::span<const std::byte> bytes) const;
    void read(std::int64_t offset, std::span<std::byte> bytes) const;

private:
    ScratchFile(Path folder, int descriptor);
    [[noreturn]] void fail() const;

    Path folder_;
    File file_;
};

/// TMPDIR, or else /var/tmp, since /tmp is often in memory.
Path usual_scratch_folder();
/// The folder of an output, or the usual scratch folder if the output is a pipe or a device.
Path scratch_folder_beside(const Path& output);

/// Throws unless the folder's disk has `bytes` free. `purpose` is a noun, such as "temporary files".
void check_room(const Path& folder, std::int64_t bytes, const std::string& purpose);

/// The text for `errno`, in lower case for use within a message.
std::string last_cause();

}  // namespace voxwright
