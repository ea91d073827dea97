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

/// Bytes that wait on disk. The file has no name, so it goes with the process, however that ends. Threads may use
/// different parts at once.
class ScratchFile {
public:
    explicit ScratchFile(const Path& folder);
    /// In memory if `bytes` are few, and else in `folder`.
    static ScratchFile for_bytes(const Path& folder, std::int64_t bytes);
    /// The same, in the folder of an output.
    static ScratchFile beside(const Path& output, std::int64_t bytes);

    void write(std::int64_t offset, std::span<const std::byte> bytes) const;
    void read(std::int64_t offset, std::span<std::byte> bytes) const;

private:
    ScratchFile(Path folder, int descriptor);
    [[noreturn]] void fail() const;

    Path folder_;
    File file_;
};

/// TMPDIR, or else /var/tmp, since /tmp often lies in memory.
Path usual_scratch_folder();
/// The folder of an output, unless that is a pipe or the like.
Path scratch_folder_beside(const Path& output);

/// Throws unless the folder's disk has so many bytes free. `purpose` is a noun, such as "temporary files".
void check_room(const Path& folder, std::int64_t bytes, const std::string& purpose);

/// Of the last call that failed, as a clause.
std::string last_cause();

}  // namespace voxwright
