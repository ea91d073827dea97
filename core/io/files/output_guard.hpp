#pragma once

#include <set>

#include "core/io/files/file_stamps.hpp"

namespace voxwright {

/// Prevents an output from replacing an input, including through symbolic and hard links.
class OutputGuard {
public:
    OutputGuard() = default;
    /// Takes what `Reader::files` or `files_of_volume` gives, and single files such as a recipe.
    explicit OutputGuard(const std::vector<Path>& inputs) { protect(inputs); }

    /// Files that do not exist are ignored.
    void protect(const std::vector<Path>& inputs);

    /// Replacing a Zarr folder also replaces everything in it.
    [[nodiscard]] bool would_replace(const Path& output) const;
    /// Throws a `UsageError` that ends with `advice` if the output would replace an input, and an `Error` if it is
    /// read-only.
    void check(const Path& output, std::string_view advice = "choose another name") const;

private:
    [[nodiscard]] bool is_protected(const Path& path) const;

    std::set<FileId> inputs_;
};

}  // namespace voxwright
