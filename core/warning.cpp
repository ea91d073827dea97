#include "core/warning.hpp"

#include <fmt/format.h>

namespace voxwright {

std::string Warning::sentence() const {
    if (!file.empty()) return fmt::format("'{}': {}", file, text);
    return step.empty() ? text : fmt::format("In step {}, {}.", step, text);
}

std::vector<std::string> sentences_of(const Warnings& warnings) {
    return {warnings.begin(), warnings.end()};
}

std::string paragraph_of(const Warnings& warnings) {
    return fmt::format("{}", fmt::join(sentences_of(warnings), " "));
}

}  // namespace voxwright
