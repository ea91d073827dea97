#include "core/io/files/output_guard.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace fs = std::filesystem;

void OutputGuard::protect(const std::vector<Path>& inputs) {
    for (const Path& input : inputs) {
        if (const auto stamp = FileStamp::of(input)) inputs_.insert(stamp->id);
    }
}

bool OutputGuard::is_protected(const Path& path) const {
    const auto stamp = FileStamp::of(path);
    return stamp && inputs_.contains(stamp->id);
}

bool OutputGuard::would_replace(const Path& output) const {
    std::error_code ignored;
    if (fs::is_regular_file(output, ignored)) return is_protected(output);
    if (!fs::is_directory(output, ignored) || !lower_case(name_of_source(output)).ends_with(".zarr")) return false;
    return is_protected(output) ||
           std::any_of(fs::recursive_directory_iterator(output, fs::directory_options::skip_permission_denied, ignored),
                       {}, [&](const fs::directory_entry& entry) { return is_protected(entry.path()); });
}

void OutputGuard::check(const Path& output, std::string_view advice) const {
    if (would_replace(output)) throw UsageError("'{}' is an input too, or part of one; {}.", output.string(), advice);
    check_not_read_only(output);
}

}  // namespace voxwright
