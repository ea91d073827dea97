#include "app/session/output_check.hpp"

#include "core/io/files/output_guard.hpp"

namespace voxwright {

OutputCheck output_check(const Source& source, const Project& project) {
    return [source, project](const std::vector<Path>& outputs) {
        const OutputGuard guard(files_of_project(source, project));
        for (const Path& output : outputs) guard.check(output);
    };
}

}  // namespace voxwright
