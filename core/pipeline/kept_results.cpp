#include "core/pipeline/kept_results.hpp"

namespace voxwright {

void pass_on_warnings(const std::string& name, const Header& file, std::vector<std::string>& warnings) {
    for (const std::string& warning : file.warnings) warnings.push_back(fmt::format("'{}': {}", name, warning));
}

std::unique_ptr<Reader> open_other(const Invocation& invocation, const std::string& name) {
    std::error_code ignored;
    if (name.find_first_of("./") == std::string::npos && !std::filesystem::exists(name, ignored)) {
        throw UsageError("In step {}, '{}' is neither a kept result nor a file.", invocation.step().name, name);
    }
    return open_volume(name);
}

void check_other(const Invocation& invocation, const std::string& name, const Header& other, const Header& input) {
    check_same_grid(other.grid, input.grid,
                    fmt::format("In step {}, the voxels of '{}'", invocation.step().name, name));
}

}  // namespace voxwright
