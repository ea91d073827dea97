#pragma once

#include <set>

#include "core/io/files/file_stamps.hpp"

namespace voxwright {

/// Knows the files that some work reads, under all their symbolic and hard links, so that no output replaces one.
class OutputGuard {
public:
    OutputGuard() = default;
    /// Takes what `Reader::files` or `files_of_volume` gives, and single files such as a recipe.
    explicit OutputGuard(const std::vector<Path>& inputs) { protect(inputs); }

    /// Files that are not there are passed over.
    void protect(const std::vector<Path>& inputs);

    /// A Zarr folder is replaced with all that it holds.
    [[nodiscard]] bool would_replace(const Path& output) const;
    /// Throws a `UsageError` that ends with `advice` if it would, and an `Error` if the output is read-only.
    void check(const Path& output, std::string_view advice = "choose another name") const;

private:
    [[nodiscard]] bool is_protected(const Path& path) const;

    std::set<FileId> inputs_;
};

}  // namespace voxwright
