#pragma once

#include "core/scratch_file.hpp"

namespace voxwright {

/// The name of a file that is removed when this object ends, or when a signal ends the program.
class TemporaryFile {
public:
    explicit TemporaryFile(Path path);
    ~TemporaryFile();
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;

    [[nodiscard]] const Path& path() const { return path_; }

private:
    Path path_;
};

/// For `main`: makes Ctrl+C, a hang-up, a closed pipe and a request to end remove the temporary files first.
void remove_temporary_files_on_signals();

}  // namespace voxwright
